//! Quantized matrices, laid out as the kernels read them.
//!
//! Rows are stored sixteen at a time, as a panel, and a panel 64 columns at a time, as a span. In each row, a span's
//! columns go by turns, two at a time, to two groups. A weight is a small integer, times its group's multiplier, times
//! its row's scale. Inputs are rounded in the same way.
//!
//! Two limits on Euclidean length keep sums exact, by Cauchy-Schwarz. No group's small integers are longer than 181, or
//! about 2^7.5, so a group's dot product fits in an `i16`. With their multipliers, no row of weights is longer than
//! 2^16 and no row of inputs longer than 2^15, so a whole dot product fits in an `i32`.

use std::array::from_fn;

use crate::simd::{Block, CODEBOOK, LANES, Pairs, Quads, Vector, floats, floats_mut};

/// How many neighbouring columns hold two groups.
pub const SPAN: usize = 64;

/// A span is multiplied four columns at a time.
pub const STEPS: usize = SPAN / 4;

/// Which of a span's two groups a column is in.
pub fn group_of(column: usize) -> usize {
    column / 2 % 2
}

/// A span with a byte for each weight.
#[derive(Clone, Default)]
pub struct Span {
    pub multipliers: Pairs,
    /// Each is [`WEIGHT_OFFSET`](crate::simd::WEIGHT_OFFSET) more than the weight's small integer.
    pub steps: [Quads; STEPS],
}

/// Starts to bring a span into the cache. Spans are read in bursts that are too short for the processor to foresee.
#[cfg(all(feature = "build", target_arch = "x86_64"))]
#[inline(always)]
fn prefetch(span: *const Span) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    for line in (0..size_of::<Span>()).step_by(size_of::<Block>()) {
        // SAFETY: every x86-64 processor has this instruction, which is harmless at any address.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(span.cast::<i8>().wrapping_add(line)) };
    }
}

/// A span with four bits for each weight: two multipliers for each row, then the codes of each step.
pub type PackedSpan = [u8; 2 * LANES * (1 + STEPS)];

/// Where in a [`PackedSpan`] the code for a row and column is: the byte, and the shift within it.
pub fn code_position(lane: usize, column: usize) -> (usize, usize) {
    (2 * LANES * (1 + column / 4) + lane % 8 * 4 + column % 4, lane / 8 * 4)
}

/// A matrix's spans, panel after panel.
pub enum Weights {
    /// 4.25 bits a weight, for download.
    Packed(Vec<PackedSpan>),
    /// Seven bits a weight, for passages.
    #[cfg(feature = "build")]
    Bytes(Vec<Span>),
}

impl Weights {
    /// One span, unpacked into `buffer` if need be. There it stays in the cache for all the tokens.
    #[inline(always)]
    pub fn span<'a, V: Vector>(&'a self, index: usize, buffer: &'a mut Span) -> &'a Span {
        match self {
            Self::Packed(spans) => {
                let (multipliers, codes) = spans[index].split_at(2 * LANES);
                for (wide, &narrow) in buffer.multipliers.0.as_flattened_mut().iter_mut().zip(multipliers) {
                    *wide = i16::from(narrow as i8);
                }
                for (step, codes) in buffer.steps.iter_mut().zip(codes.as_chunks().0) {
                    *step = V::decode(codes);
                }
                buffer
            }
            #[cfg(feature = "build")]
            Self::Bytes(spans) => {
                #[cfg(target_arch = "x86_64")]
                prefetch(spans.as_ptr().wrapping_add(index + 1));
                &spans[index]
            }
        }
    }

    /// One row's weights in a span, less the row's scale.
    fn integers(&self, index: usize, lane: usize) -> [i16; SPAN] {
        match self {
            Self::Packed(spans) => from_fn(|column| {
                let (span, (byte, shift)) = (&spans[index], code_position(lane, column));
                let multiplier = span[2 * lane + group_of(column)] as i8;
                i16::from(CODEBOOK[usize::from(span[byte] >> shift & 15)]) * i16::from(multiplier)
            }),
            #[cfg(feature = "build")]
            Self::Bytes(spans) => {
                let Span { multipliers, steps } = &spans[index];
                let weights: [i8; SPAN] = bytemuck::cast(steps.each_ref().map(|step| step.0[lane]));
                from_fn(|column| {
                    i16::from(weights[column] - crate::simd::WEIGHT_OFFSET) * multipliers.0[lane][group_of(column)]
                })
            }
        }
    }
}

/// A matrix whose row count is a multiple of [`LANES`] and whose column count is a multiple of [`SPAN`].
pub struct Matrix {
    pub columns: usize,
    /// One for each row.
    pub scales: Vec<Block>,
    pub weights: Weights,
}

impl Matrix {
    /// Writes one row as floats.
    pub fn read_row(&self, row: usize, output: &mut [Block]) {
        let (first, lane, scale) = (row / LANES * self.columns / SPAN, row % LANES, floats(&self.scales)[row]);
        for (index, values) in floats_mut(output).as_chunks_mut().0.iter_mut().enumerate() {
            *values = self.weights.integers(first + index, lane).map(|weight| f32::from(weight) * scale);
        }
    }
}

/// `output = matrix * (input * input_scales) + bias`.
pub struct Linear {
    /// One for each column. They move precision to the columns whose inputs vary most.
    pub input_scales: Vec<Block>,
    pub matrix: Matrix,
    /// One for each row.
    pub bias: Vec<Block>,
}
