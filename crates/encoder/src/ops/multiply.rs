//! Matrix products in integers, which is where most of the time goes.
//!
//! A processor that multiplies bytes sums each group in 16 bits, and applies the multipliers afterwards. Any other
//! applies them first and multiplies in 16 bits, with twice the instructions. Both reach the same integers.

use std::convert::identity;
use std::mem::take;

use super::groups::{GroupDots, InPairs, InQuads};
use super::quantize::{ByteRows, RowSpan};
use super::tile::Products;
use crate::matrix::{Linear, SPAN, STEPS, Span};
use crate::simd::{Block, ByteJob, ByteVector, Job, LANES, Pairs, QuadVector, Quads, Vector, WEIGHT_OFFSET, zeroed};

/// Applies a linear layer to rows that were rounded with its input scales.
pub struct Multiply<'a> {
    pub input: &'a ByteRows,
    pub linear: &'a Linear,
    pub output: &'a mut [Block],
}

impl Multiply<'_> {
    /// Writes each row's dot products with one panel, and clears their `totals`.
    #[inline(always)]
    fn finish<V: Vector>(&mut self, panel: usize, totals: &mut [Block], to_floats: impl Fn(V) -> V) {
        let Linear { matrix, bias, .. } = self.linear;
        let (rows, scales, bias) =
            (self.output.chunks_exact_mut(bias.len()), V::load(&matrix.scales[panel]), V::load(&bias[panel]));
        for ((row, total), &scale) in rows.zip(totals).zip(&self.input.scales) {
            row[panel] = to_floats(V::load(&take(total))).mul(scales.mul(V::splat(scale))).add(bias).store();
        }
    }

    /// Multiplies bytes. `row_spans` are the input's, in the order that `D` reads.
    #[inline(always)]
    fn on_bytes<V: ByteVector, D: GroupDots<V>, const ROWS: usize>(mut self, row_spans: &[RowSpan]) {
        let Linear { matrix, bias, .. } = self.linear;
        let (rows, spans) = (self.input.scales.len(), matrix.columns / SPAN);
        let (mut totals, mut unpacked, mut arranged) = (zeroed(rows * LANES), Span::default(), Span::default());
        for panel in 0..bias.len() {
            for (index, inputs) in row_spans.chunks_exact(rows).enumerate() {
                let span = D::arrange(matrix.weights.span::<V>(panel * spans + index, &mut unpacked), &mut arranged);
                let (inputs, totals) = add_tiles::<V, D, ROWS>(inputs, span, &mut totals);
                add_tiles::<V, D, 1>(inputs, span, totals);
            }
            self.finish(panel, &mut totals, V::integers_to_floats);
        }
    }
}

impl ByteJob for Multiply<'_> {
    #[inline(always)]
    fn run<V: ByteVector, const ROWS: usize>(self) {
        let input = self.input;
        self.on_bytes::<V, InPairs, ROWS>(&input.spans);
    }

    #[inline(always)]
    fn run_on_quads<V: QuadVector, const ROWS: usize>(self) {
        let mut arranged = self.input.spans.clone();
        for span in &mut arranged {
            InQuads::arrange_input(span);
        }
        self.on_bytes::<V, InQuads, ROWS>(&arranged);
    }
}

/// Adds a span's products to the integers in `totals`, `ROWS` rows at a time. Returns the rows left over.
#[inline(always)]
fn add_tiles<'a, V: ByteVector, D: GroupDots<V>, const ROWS: usize>(
    inputs: &'a [RowSpan],
    span: &Span,
    totals: &'a mut [Block],
) -> (&'a [RowSpan], &'a mut [Block]) {
    let ((inputs, inputs_left), (totals, totals_left)) = (inputs.as_chunks::<ROWS>(), totals.as_chunks_mut::<ROWS>());
    for (inputs, totals) in inputs.iter().zip(totals) {
        let sums = D::dots(inputs, span);
        // With zipped iterators here, the compiler keeps the loop and its state in memory, and spills the sums.
        for row in 0..ROWS {
            let multipliers = V::load_pairs(&span.multipliers).multiply_pairs(V::splat_pair(inputs[row].multipliers));
            totals[row] = V::load(&totals[row]).add_dots(sums[row], multipliers).store();
        }
    }
    (inputs_left, totals_left)
}

impl Job for Multiply<'_> {
    #[inline(always)]
    fn run<V: Vector, const ROWS: usize>(mut self) {
        let (input, Linear { matrix, bias, .. }) = (self.input, self.linear);
        let (rows, spans) = (input.scales.len(), matrix.columns / SPAN);
        let mut inputs = vec![Pairs::default(); 2 * input.spans.len()];
        for (index, wide) in inputs.as_chunks_mut().0.iter_mut().enumerate() {
            let span = &input.spans[index % spans * rows + index / spans];
            *wide = V::load_quads(&Quads(span.steps)).widen(0, V::splat_pair(span.multipliers));
        }

        let mut totals = zeroed(rows * LANES);
        let (mut wide, mut buffer) = (vec![Pairs::default(); 2 * STEPS * spans], Span::default());
        for panel in 0..bias.len() {
            for (index, wide) in wide.as_chunks_mut::<{ 2 * STEPS }>().0.iter_mut().enumerate() {
                let span = matrix.weights.span::<V>(panel * spans + index, &mut buffer);
                let multipliers = V::load_pairs(&span.multipliers);
                // As in the inputs, a span's even columns come before its odd ones.
                for (step, weights) in span.steps.iter().enumerate() {
                    [wide[step], wide[STEPS + step]] = V::load_quads(weights).widen(WEIGHT_OFFSET, multipliers);
                }
            }
            V::run(Products { inputs: bytemuck::cast_slice(&inputs), panel: &wide, output: &mut totals });
            self.finish::<V>(panel, &mut totals, identity);
        }
    }
}
