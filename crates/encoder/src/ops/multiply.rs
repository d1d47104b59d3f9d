//! Matrix products in integers, which is where nearly all the time goes.

use super::tile::products;
use crate::matrix::{GROUP, Linear, PackedGroup, Weights};
use crate::simd::{Block, Job, LANES, Pairs, Vector};

/// The Euclidean length of a quantized row: under 2^15 with room for rounding, so every value fits in 16 bits too.
const ROW_LENGTH: f32 = 32_000.0;

/// Rows of 16-bit integers, each with the scale that turns it back into floats.
#[derive(Default, Debug, PartialEq)]
pub struct QuantizedRows {
    pub values: Vec<[i16; LANES]>,
    pub scales: Vec<f32>,
}

impl QuantizedRows {
    /// The values, as the kernels take them.
    pub fn pairs(&self) -> &[[i16; 2]] {
        self.values.as_flattened().as_chunks().0
    }
}

/// Multiplies each row of `input` by `column_scales` and rounds it to integers.
pub struct Quantize<'a> {
    pub input: &'a [Block],
    pub column_scales: &'a [Block],
    pub output: &'a mut QuantizedRows,
}

impl Job for Quantize<'_> {
    #[inline(always)]
    fn run<V: Vector, const ROWS: usize>(self) {
        let Self { input, column_scales, output: QuantizedRows { values, scales } } = self;
        let width = column_scales.len();
        values.resize(input.len(), [0; LANES]);
        scales.clear();
        for (row, values) in input.chunks_exact(width).zip(values.chunks_exact_mut(width)) {
            let mut squares = V::splat(0.0);
            for (block, scale) in row.iter().zip(column_scales) {
                let scaled = V::load(block).mul(V::load(scale));
                squares = squares.add(scaled.mul(scaled));
            }
            // The floor keeps a row of zeros from dividing by zero.
            let length = squares.sum().sqrt().max(1e-15);
            let factor = V::splat(ROW_LENGTH / length);
            for ((block, scale), values) in row.iter().zip(column_scales).zip(values) {
                *values = V::load(block).mul(V::load(scale)).mul(factor).round();
            }
            scales.push(length / ROW_LENGTH);
        }
    }
}

/// Applies a linear layer to rows that [`Quantize`] made with its input scales.
pub struct Multiply<'a> {
    pub input: &'a QuantizedRows,
    pub linear: &'a Linear,
    pub output: &'a mut [Block],
}

impl Job for Multiply<'_> {
    #[inline(always)]
    fn run<V: Vector, const ROWS: usize>(self) {
        let Self { input, linear: Linear { matrix, bias, .. }, output } = self;
        let (depth, groups_per_panel) = (matrix.columns / 2, matrix.columns / GROUP);
        let mut unpacked = Vec::new();
        for (index, (scales, panel_bias)) in matrix.scales.iter().zip(bias).enumerate() {
            let panel = match &matrix.weights {
                Weights::Packed(groups) => {
                    unpacked.resize(depth, Pairs::default());
                    unpack::<V>(&groups[index * groups_per_panel..][..groups_per_panel], &mut unpacked);
                    &unpacked[..]
                }
                #[cfg(feature = "build")]
                Weights::Wide(pairs) => &pairs[index * depth..][..depth],
            };
            products::<V, ROWS>(
                input.pairs(),
                panel,
                #[inline(always)]
                |row, sums| {
                    let scale = V::load(scales).mul(V::splat(input.scales[row]));
                    output[row * bias.len() + index] = sums.mul(scale).add(V::load(panel_bias)).store();
                },
            );
        }
    }
}

/// Widens one panel, which then stays in the cache for all the rows. The matrix itself stays packed.
#[inline(always)]
fn unpack<V: Vector>(groups: &[PackedGroup], panel: &mut [Pairs]) {
    for (group, steps) in groups.iter().zip(panel.as_chunks_mut::<{ GROUP / 2 }>().0) {
        let multipliers = V::load_pairs(&Pairs(std::array::from_fn(|lane| [i16::from(group[lane] as i8); 2])));
        for (codes, steps) in group[LANES..].as_chunks().0.iter().zip(steps.as_chunks_mut().0) {
            *steps = multipliers.decode(codes);
        }
    }
}
