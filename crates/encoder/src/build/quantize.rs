//! Rounds float matrices to seven bits or to four.

use std::array::from_fn;

use half::bf16;

use super::calibrate::InputStatistics;
use crate::matrix::{Linear, Matrix, PackedSpan, SPAN, Span, Weights, code_position};
use crate::ops::{ByteRows, RoundToBytes};
use crate::simd::{
    Block, CODEBOOK, LANES, Pairs, Quads, ROUNDER, WEIGHT_OFFSET, floats, floats_mut, ones, run, zeroed,
};

/// How many weights share a multiplier.
const GROUP: usize = SPAN / 2;

/// The Euclidean length that a packed row's integers aim for: under 2^16 with room for the rounding error.
const PACKED_LENGTH: f32 = 56_000.0;

/// The multipliers tried for a group, relative to the one that maps its largest weight to the largest code.
const MULTIPLIER_TRIALS: [f32; 6] = [1.0, 0.94, 1.06, 0.88, 1.14, -1.1];

/// Rounds panels of sixteen rows to seven bits. Taking one at a time keeps the floats in the cache.
pub fn round_to_bytes(panels: impl Iterator<Item = Vec<Block>>, rows: usize, columns: usize) -> Matrix {
    let unscaled = ones(columns);
    let (mut scales, mut spans) = (Vec::new(), Vec::with_capacity(rows.div_ceil(LANES) * columns / SPAN));
    let mut rounded = ByteRows::default();
    for panel in panels {
        run(RoundToBytes { input: &panel, column_scales: &unscaled, largest: WEIGHT_OFFSET - 1, output: &mut rounded });
        scales.push(Block(from_fn(|lane| rounded.scales[lane])));
        spans.extend(rounded.spans.as_chunks::<LANES>().0.iter().map(|lanes| Span {
            multipliers: Pairs(from_fn(|lane| lanes[lane].multipliers)),
            steps: from_fn(|step| Quads(from_fn(|lane| lanes[lane].steps[step].map(|weight| weight + WEIGHT_OFFSET)))),
        }));
    }
    Matrix { columns, scales, weights: Weights::Bytes(spans) }
}

/// Rounds a table's rows to 4 bits, each on its own.
pub fn pack_table(rows: &[Block], columns: usize) -> Matrix {
    pack(floats(rows), &vec![1.0; columns])
}

/// Rounds a linear layer to 4 bits, so as to disturb its output least for inputs like the ones measured.
///
/// Columns whose inputs vary most are scaled up first, which gives them finer steps. The error that remains has a
/// constant part, from the inputs' means, which is taken off the bias.
pub fn pack_linear(weights: &[Block], mut bias: Vec<Block>, inputs: &InputStatistics) -> Linear {
    let (weights, columns) = (floats(weights), inputs.means.len());
    let mut squares = vec![0.0; columns];
    for row in weights.chunks_exact(columns) {
        for (square, weight) in squares.iter_mut().zip(row) {
            *square += weight * weight;
        }
    }
    let (variances, squares) = (with_floor(&inputs.variances), with_floor(&squares));
    let mut input_scales = zeroed(columns);
    let scales = floats_mut(&mut input_scales);
    for (column, scale) in scales.iter_mut().enumerate() {
        *scale = storable((squares[column] / variances[column]).sqrt().sqrt());
    }
    let importance: Vec<f32> =
        variances.iter().zip(&*scales).map(|(variance, scale)| variance * scale * scale).collect();
    let scaled: Vec<f32> = weights
        .chunks_exact(columns)
        .flat_map(|row| row.iter().zip(&*scales).map(|(weight, scale)| weight / scale))
        .collect();
    let matrix = pack(&scaled, &importance);

    let mut rounded = zeroed(columns);
    for (index, (row, bias)) in scaled.chunks_exact(columns).zip(floats_mut(&mut bias)).enumerate() {
        matrix.read_row(index, &mut rounded);
        let errors = row.iter().zip(floats(&rounded)).map(|(exact, rounded)| exact - rounded);
        *bias +=
            errors.zip(&*scales).zip(&inputs.means).map(|((error, scale), mean)| error * scale * mean).sum::<f32>();
    }
    Linear { input_scales, matrix, bias }
}

/// Lifts each value by a share of the mean, since a column that was quiet in the sample may not always be.
fn with_floor(values: &[f32]) -> Vec<f32> {
    let floor = (0.05 * values.iter().sum::<f32>() / values.len() as f32).max(1e-12);
    values.iter().map(|value| value + floor).collect()
}

/// Scales are rounded to their stored precision before use, so that storing them adds no error.
fn storable(scale: f32) -> f32 {
    bf16::from_f32(scale).to_f32()
}

/// `importance` weighs the squared error in each column.
fn pack(values: &[f32], importance: &[f32]) -> Matrix {
    let columns = importance.len();
    let nearest = NearestCodes::new();
    let mut scales = zeroed(values.len() / columns);
    let mut spans = vec![[0; size_of::<PackedSpan>()]; values.len() / (LANES * SPAN)];
    for (index, (row, scale)) in values.chunks_exact(columns).zip(floats_mut(&mut scales)).enumerate() {
        let length = row.iter().map(|value| value * value).sum::<f32>().sqrt();
        // The second bound leaves the largest weight a multiplier that fits in a byte.
        *scale =
            storable((length / PACKED_LENGTH).max((extreme(row) / f32::from(CODEBOOK[0])).abs() / 110.0).max(1e-20));
        let (lane, panel) = (index % LANES, &mut spans[index / LANES * columns / SPAN..]);
        for ((values, importance), span) in row.chunks_exact(SPAN).zip(importance.chunks_exact(SPAN)).zip(panel) {
            for group in 0..2 {
                let members: [usize; GROUP] = from_fn(|member| member / 2 * 4 + 2 * group + member % 2);
                let values = members.map(|column| values[column] / *scale);
                let (multiplier, codes) = nearest.best_fit(&values, &members.map(|column| importance[column]));
                span[2 * lane + group] = multiplier as u8;
                for (column, code) in members.into_iter().zip(codes) {
                    let (byte, shift) = code_position(lane, column);
                    span[byte] |= code << shift;
                }
            }
        }
    }
    Matrix { columns, scales, weights: Weights::Packed(spans) }
}

/// The value furthest from zero.
fn extreme(values: &[f32]) -> f32 {
    values.iter().fold(0.0, |extreme: f32, &value| if value.abs() > extreme.abs() { value } else { extreme })
}

/// For each number of quarters that fits in an `i8`, by its bits, the nearest code and that code's weight.
struct NearestCodes {
    codes: [u8; 256],
    weights: [f32; 256],
}

impl NearestCodes {
    fn new() -> Self {
        let codes: [u8; 256] = from_fn(|bits| {
            // Each entry stands for the quarter above it.
            let eighths = 2 * i16::from(bits as i8) + 1;
            (0..16).min_by_key(|&code| eighths.abs_diff(8 * i16::from(CODEBOOK[usize::from(code)]))).unwrap_or_default()
        });
        Self { codes, weights: codes.map(|code| f32::from(CODEBOOK[usize::from(code)])) }
    }

    /// The multiplier and codes, among those tried, that come closest to `values`.
    fn best_fit(&self, values: &[f32; GROUP], importance: &[f32; GROUP]) -> (i8, [u8; GROUP]) {
        let natural = extreme(values) / f32::from(CODEBOOK[0]);
        let mut best = (f32::INFINITY, 0.0, [0; GROUP]);
        for trial in MULTIPLIER_TRIALS {
            let multiplier = ((natural * trial).abs().clamp(1.0, 127.0) + ROUNDER - ROUNDER).copysign(natural * trial);
            let inverse = 4.0 / multiplier;
            let levels = values.map(|value| ((value * inverse - 0.5).clamp(-128.0, 127.0) + ROUNDER).to_bits() as u8);
            // Separate sums let the compiler use vector instructions without changing the result.
            let mut errors = [0.0; 4];
            for (column, &level) in levels.iter().enumerate() {
                let error = values[column] - self.weights[usize::from(level)] * multiplier;
                errors[column % 4] += error * error * importance[column];
            }
            let error = errors.iter().sum();
            if error < best.0 {
                best = (error, multiplier, levels);
            }
        }
        (best.1 as i8, best.2.map(|level| self.codes[usize::from(level)]))
    }
}
