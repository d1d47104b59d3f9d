//! Rounds rows of floats to integers: 16 bits for attention, and 8 bits for linear layers.

use std::array::from_fn;

use crate::matrix::{SPAN, group_of};
use crate::simd::{Block, Job, LANES, ROUNDER, Vector, WEIGHT_OFFSET};

/// The Euclidean length of a row of integers: under 2^15 with room for rounding, so every value fits in 16 bits too.
const ROW_LENGTH: f32 = 31_500.0;

/// The Euclidean length of a group's bytes: under 181 with room for rounding.
const GROUP_LENGTH: f32 = 178.0;

/// Under 181, so that the product of two multipliers fits in 16 bits.
const LARGEST_MULTIPLIER: f32 = 179.0;

/// Keeps a row of zeros from dividing by zero.
const SHORTEST_ROW: f32 = 1e-15;

/// Rows of 16-bit integers, each with the scale that turns it back into floats.
#[derive(Default, Debug, PartialEq)]
pub struct WideRows {
    pub values: Vec<[i16; LANES]>,
    pub scales: Vec<f32>,
}

impl WideRows {
    /// The values, as the kernels take them.
    pub fn pairs(&self) -> &[[i16; 2]] {
        self.values.as_flattened().as_chunks().0
    }
}

/// Rounds each row of `input`, which is `width` blocks long, to 16 bits.
pub struct RoundWide<'a> {
    pub input: &'a [Block],
    pub width: usize,
    pub output: &'a mut WideRows,
}

impl Job for RoundWide<'_> {
    #[inline(always)]
    fn run<V: Vector, const ROWS: usize>(self) {
        let Self { input, width, output: WideRows { values, scales } } = self;
        values.resize(input.len(), [0; LANES]);
        scales.clear();
        for (row, values) in input.chunks_exact(width).zip(values.chunks_exact_mut(width)) {
            let mut squares = V::splat(0.0);
            for block in row {
                squares = squares.add(V::load(block).mul(V::load(block)));
            }
            let length = squares.sum().sqrt().max(SHORTEST_ROW);
            let factor = V::splat(ROW_LENGTH / length);
            for (block, values) in row.iter().zip(values) {
                *values = V::load(block).mul(factor).round();
            }
            scales.push(length / ROW_LENGTH);
        }
    }
}

/// One row's part of a span, as [`crate::matrix`] describes it.
#[derive(Clone, Copy, Default, Debug, PartialEq)]
#[repr(C, align(4))]
pub struct RowSpan {
    pub steps: [[i8; 4]; LANES],
    pub multipliers: [i16; 2],
    /// What to add to each group's dot product, to undo the weights' [`WEIGHT_OFFSET`].
    pub corrections: [i16; 2],
}

/// Rows of bytes, each with the scale that turns it back into floats.
#[derive(Default, Debug, PartialEq)]
pub struct ByteRows {
    /// The first span of every row, then the second, and so on.
    pub spans: Vec<RowSpan>,
    pub scales: Vec<f32>,
}

/// Multiplies each row of `input` by `column_scales` and rounds it to bytes within `largest` of zero.
pub struct RoundToBytes<'a> {
    pub input: &'a [Block],
    pub column_scales: &'a [Block],
    pub largest: i8,
    pub output: &'a mut ByteRows,
}

impl Job for RoundToBytes<'_> {
    #[inline(always)]
    fn run<V: Vector, const ROWS: usize>(self) {
        const BLOCKS: usize = SPAN / LANES;
        let Self { input, column_scales, largest, output: ByteRows { spans, scales } } = self;
        let (input, column_scales) = (input.as_chunks::<BLOCKS>().0, column_scales.as_chunks::<BLOCKS>().0);
        let (rows, inverse_largest) = (input.len() / column_scales.len(), f32::from(largest).recip());
        spans.resize(input.len(), RowSpan::default());
        scales.clear();
        // For each group, the finest step that keeps its bytes within both limits.
        let mut finest = vec![[0.0; 2]; column_scales.len()];
        for (index, row) in input.chunks_exact(column_scales.len()).enumerate() {
            let (mut total, mut coarsest) = (0.0, SHORTEST_ROW);
            for ((blocks, column_scales), finest) in row.iter().zip(column_scales).zip(&mut finest) {
                let (mut squares, mut peaks) = (V::splat(0.0), V::splat(0.0));
                for (block, scale) in blocks.iter().zip(column_scales) {
                    let scaled = V::load(block).mul(V::load(scale));
                    (squares, peaks) = (squares.add(scaled.mul(scaled)), peaks.max(scaled.mul(scaled)));
                }
                let (squares, peaks) = (by_group(squares, |a, b| a + b), by_group(peaks, larger));
                *finest = from_fn(|group| {
                    larger(squares[group].sqrt() * GROUP_LENGTH.recip(), peaks[group].sqrt() * inverse_largest)
                });
                total += squares[0] + squares[1];
                coarsest = larger(coarsest, larger(finest[0], finest[1]));
            }

            let scale = larger(total.sqrt() / ROW_LENGTH, coarsest / LARGEST_MULTIPLIER);
            let inverse = scale.recip();
            for (place, ((blocks, column_scales), finest)) in row.iter().zip(column_scales).zip(&finest).enumerate() {
                let span = &mut spans[place * rows + index];
                // At least one, and no less than the step needs.
                let multipliers = finest.map(|step| step * inverse + 0.51 + ROUNDER - ROUNDER);
                let factors = multipliers.map(|multiplier| inverse / multiplier);
                let factors = V::load(&Block(from_fn(|lane| factors[group_of(lane)])));
                let mut sums = V::splat(0.0);
                let bytes = span.steps.as_flattened_mut().as_chunks_mut().0;
                for ((block, scale), bytes) in blocks.iter().zip(column_scales).zip(bytes) {
                    let value = V::load(block).mul(V::load(scale)).mul(factors);
                    *bytes = value.round().map(|value| value as i8);
                    sums = sums.add(value.add(V::splat(ROUNDER)).sub(V::splat(ROUNDER)));
                }
                span.multipliers = multipliers.map(low_bits);
                span.corrections = by_group(sums, |a, b| a + b).map(|sum| low_bits(sum * -f32::from(WEIGHT_OFFSET)));
            }
            scales.push(scale);
        }
    }
}

/// Combines the lanes of each group, in a fixed order.
#[inline(always)]
fn by_group<V: Vector>(lanes: V, combine: impl Fn(f32, f32) -> f32) -> [f32; 2] {
    let [a, b, c, d] = lanes.fold_to_four(&combine);
    [combine(a, b), combine(c, d)]
}

/// For numbers that are not negative, whose bits have the same order. Wasm engines compare floats with a branch.
#[inline(always)]
fn larger(a: f32, b: f32) -> f32 {
    f32::from_bits(a.to_bits().max(b.to_bits()))
}

/// A whole number, wrapped to 16 bits.
#[inline(always)]
fn low_bits(whole: f32) -> i16 {
    (whole + ROUNDER).to_bits() as i16
}
