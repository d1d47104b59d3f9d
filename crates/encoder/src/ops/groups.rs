//! The innermost loops on bytes: the dot products of a span's two groups, for several rows at once.

use std::array::from_fn;

use bytemuck::cast;

use super::quantize::RowSpan;
use crate::matrix::{STEPS, Span};
use crate::simd::{ByteVector, QuadVector, Quads};

const HALF: usize = STEPS / 2;

/// One way to multiply a span.
pub trait GroupDots<V> {
    /// The weights in the order that [`Self::dots`] reads.
    fn arrange<'a>(span: &'a Span, buffer: &'a mut Span) -> &'a Span;

    /// For each row, both groups' dot products as a pair in each lane.
    fn dots<const ROWS: usize>(inputs: &[RowSpan; ROWS], span: &Span) -> [V; ROWS];
}

/// Sums two bytes at a time, so each step serves both groups, as it is stored.
pub struct InPairs;

impl<V: ByteVector> GroupDots<V> for InPairs {
    #[inline(always)]
    fn arrange<'a>(span: &'a Span, _: &'a mut Span) -> &'a Span {
        span
    }

    #[inline(always)]
    fn dots<const ROWS: usize>(inputs: &[RowSpan; ROWS], span: &Span) -> [V; ROWS] {
        let mut tile = [V::splat(0.0); ROWS];
        for (sums, input) in tile.iter_mut().zip(inputs) {
            *sums = V::splat_pair(input.corrections);
        }
        for (step, weights) in span.steps.iter().enumerate() {
            let weights = V::load_quads(weights);
            for (sums, input) in tile.iter_mut().zip(inputs) {
                *sums = sums.add_byte_dots(V::splat_pair(cast(input.steps[step])), weights);
            }
        }
        tile
    }
}

/// Sums four bytes at a time, so the first group is moved into the first half of the steps, and the other after it.
pub struct InQuads;

impl InQuads {
    #[inline(always)]
    pub fn arrange_input(input: &mut RowSpan) {
        let steps: [[u16; 2]; STEPS] = cast(input.steps);
        let arranged: [[u16; 2]; STEPS] =
            from_fn(|at| [steps[at % HALF][at / HALF], steps[HALF + at % HALF][at / HALF]]);
        input.steps = cast(arranged);
    }

    /// The dot products of one group, in the low half of each lane.
    #[inline(always)]
    fn group<V: QuadVector, const ROWS: usize>(inputs: &[RowSpan; ROWS], span: &Span, group: usize) -> [V; ROWS] {
        let mut tile = [V::splat(0.0); ROWS];
        for step in group * HALF..(group + 1) * HALF {
            let weights = V::load_quads(&span.steps[step]);
            for (sums, input) in tile.iter_mut().zip(inputs) {
                *sums = sums.add_quad_dots(V::splat_pair(cast(input.steps[step])), weights);
            }
        }
        tile
    }
}

impl<V: QuadVector> GroupDots<V> for InQuads {
    #[inline(always)]
    fn arrange<'a>(span: &'a Span, buffer: &'a mut Span) -> &'a Span {
        buffer.multipliers = span.multipliers;
        for step in 0..HALF {
            let [first, second] =
                V::load_quads(&span.steps[step]).trade_halves(V::load_quads(&span.steps[HALF + step]));
            (buffer.steps[step], buffer.steps[HALF + step]) = (Quads(cast(first.store())), Quads(cast(second.store())));
        }
        buffer
    }

    #[inline(always)]
    fn dots<const ROWS: usize>(inputs: &[RowSpan; ROWS], span: &Span) -> [V; ROWS] {
        let (mut tile, second) = (Self::group::<V, ROWS>(inputs, span, 0), Self::group::<V, ROWS>(inputs, span, 1));
        for row in 0..ROWS {
            tile[row] = tile[row].trade_halves(second[row])[0].add_pairs(V::splat_pair(inputs[row].corrections));
        }
        tile
    }
}
