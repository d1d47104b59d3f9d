//! Quantized matrices, laid out as the kernels read them.
//!
//! Rows are stored sixteen at a time, as a panel. A weight is an integer times its row's scale. No row's integers are
//! longer than 2^16 (Euclidean), and no input row's longer than 2^15, so by Cauchy-Schwarz a whole dot product fits in
//! an `i32` and needs no floating point until its end.

use crate::simd::{Block, CODEBOOK, LANES, floats, floats_mut};

/// How many neighbouring 4-bit weights of a row share an 8-bit multiplier.
pub const GROUP: usize = 32;

/// One group from each row of a panel: sixteen multipliers, then eight runs of codes, four columns to a run.
pub type PackedGroup = [u8; LANES + LANES * GROUP / 2];

/// Where in a [`PackedGroup`] the code for a row and column is: the byte, and the shift within it.
pub fn code_position(lane: usize, column: usize) -> (usize, usize) {
    (LANES + column / 4 * 2 * LANES + 2 * lane + column % 2, (column & 2) * 2)
}

/// A matrix's integers, panel after panel.
pub enum Weights {
    /// 4.25 bits a weight, for download.
    Packed(Vec<PackedGroup>),
    /// 16 bits a weight, for passages.
    #[cfg(feature = "build")]
    Wide(Vec<crate::simd::Pairs>),
}

/// A matrix whose row count is a multiple of [`LANES`] and whose column count is a multiple of [`GROUP`].
pub struct Matrix {
    pub columns: usize,
    /// One for each row.
    pub scales: Vec<Block>,
    pub weights: Weights,
}

impl Matrix {
    /// Writes one row as floats.
    pub fn read_row(&self, row: usize, output: &mut [Block]) {
        let (panel, lane, scale) = (row / LANES, row % LANES, floats(&self.scales)[row]);
        let output = floats_mut(output);
        match &self.weights {
            Weights::Packed(groups) => {
                for (values, group) in output.chunks_exact_mut(GROUP).zip(&groups[panel * self.columns / GROUP..]) {
                    let step = f32::from(group[lane] as i8) * scale;
                    for (column, value) in values.iter_mut().enumerate() {
                        let (byte, shift) = code_position(lane, column);
                        *value = f32::from(CODEBOOK[usize::from(group[byte] >> shift & 15)]) * step;
                    }
                }
            }
            #[cfg(feature = "build")]
            Weights::Wide(pairs) => {
                for (values, pairs) in output.as_chunks_mut().0.iter_mut().zip(&pairs[panel * self.columns / 2..]) {
                    *values = pairs.0[lane].map(|weight| f32::from(weight) * scale);
                }
            }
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
