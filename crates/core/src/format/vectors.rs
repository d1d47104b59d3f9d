//! Passage vectors at four bits a dimension, and their cosine to a question's.
//!
//! The payload is the width, then for each passage a little-endian `f32` scale and its codes. A code `c` stands for
//! `(c - 7.5) * scale`. Each run of 16 bytes holds 32 dimensions: the first 16 in its low halves, the rest in its high.

use super::codec::{ByteReader, ByteWriter};
use askbook_protocol::IndexError;

const RUN: usize = 16;
const SCALE_BYTES: usize = 4;
const WIDEST: usize = 8192;
/// The step between codes, in standard deviations, that loses least on normally distributed values.
const STEP: f32 = 0.335;
/// Keeps the sum of products within an `i32` at the greatest width.
const QUERY_PEAK: f32 = 8191.0;

fn row_bytes(dimensions: usize) -> usize {
    SCALE_BYTES + dimensions.div_ceil(2 * RUN) * RUN
}

fn norm(values: &[f32]) -> f32 {
    values.iter().map(|value| value * value).sum::<f32>().sqrt()
}

/// Whether `query` has a direction, and the width of the passages' vectors.
pub(crate) fn is_comparable(query: &[f32], dimensions: usize) -> bool {
    query.len() == dimensions && norm(query).is_normal()
}

/// A passage's vector as an index stores it.
#[derive(Clone, Debug, PartialEq)]
pub struct QuantizedVector {
    dimensions: usize,
    row: Vec<u8>,
}

impl QuantizedVector {
    /// Quantizes the direction of `values`; their length does not matter.
    pub fn new(values: &[f32]) -> Result<Self, IndexError> {
        let (dimensions, length) = (values.len(), norm(values));
        if dimensions > WIDEST || !length.is_normal() {
            return Err(IndexError::invalid(format!(
                "A vector must hold from 1 to {WIDEST} finite numbers, not all zero. Check the embedding model."
            )));
        }
        let step = STEP * length / (dimensions as f32).sqrt();
        let mut row = vec![0; row_bytes(dimensions)];
        let mut along = 0.0;
        for (at, value) in values.iter().enumerate() {
            let code = (value / step + 8.0).clamp(0.0, 15.0) as u8;
            row[SCALE_BYTES + at / (2 * RUN) * RUN + at % RUN] |= code << (at / RUN % 2 * 4);
            along += (f32::from(code) - 7.5) * value / length;
        }
        // This scale gives the vector a cosine of 1 to its own original, so estimates are not biased low.
        row[..SCALE_BYTES].copy_from_slice(&(1.0 / along).to_le_bytes());
        Ok(Self { dimensions, row })
    }

    /// The width of the vector.
    pub fn dimensions(&self) -> usize {
        self.dimensions
    }

    pub(super) fn write(&self, writer: &mut ByteWriter) {
        writer.count(self.dimensions).bytes(&self.row);
    }

    pub(super) fn read(reader: &mut ByteReader) -> Option<Self> {
        let (dimensions, row) = (read_width(reader)?, reader.bytes()?.to_vec());
        (row.len() == row_bytes(dimensions)).then_some(Self { dimensions, row })
    }
}

fn read_width(reader: &mut ByteReader) -> Option<usize> {
    reader.number().filter(|width| (1..=WIDEST).contains(width))
}

/// The payload for vectors of one width.
pub(crate) fn write(dimensions: usize, vectors: &[&QuantizedVector]) -> Vec<u8> {
    let mut writer = ByteWriter::default();
    writer.count(dimensions);
    vectors.iter().for_each(|vector| writer.0.extend_from_slice(&vector.row));
    writer.0
}

/// The vectors of an index, read in place.
#[derive(Debug)]
pub(crate) struct Vectors {
    pub dimensions: usize,
    payload: Vec<u8>,
    rows_start: usize,
}

impl Vectors {
    pub(crate) fn read(payload: Vec<u8>, passage_count: usize) -> Option<Self> {
        let mut reader = ByteReader(&payload);
        let dimensions = read_width(&mut reader)?;
        let rows_start = payload.len() - reader.0.len();
        (Some(reader.0.len()) == passage_count.checked_mul(row_bytes(dimensions))).then_some(Self {
            dimensions,
            payload,
            rows_start,
        })
    }

    /// A passage's vector, at a scale that makes it whole numbers.
    pub(crate) fn direction(&self, passage: usize) -> Vec<i8> {
        let codes = &self.payload[self.rows_start + passage * row_bytes(self.dimensions) + SCALE_BYTES..];
        let code = |at: usize| codes[at / (2 * RUN) * RUN + at % RUN] >> (at / RUN % 2 * 4) & 15;
        (0..self.dimensions).map(|at| 2 * code(at) as i8 - 15).collect()
    }

    /// The cosine of every passage to `query`, if it [`is_comparable`].
    ///
    /// At book size a full scan takes less time than embedding the question, and needs no graph to download.
    pub(crate) fn cosines(&self, query: &[f32]) -> Option<Vec<f32>> {
        if !is_comparable(query, self.dimensions) {
            return None;
        }
        let length = norm(query);
        // Integer products add up to the same sum on every machine.
        let gain = QUERY_PEAK / query.iter().fold(0.0f32, |peak, value| peak.max(value.abs()));
        let mut integers: Vec<i16> = query.iter().map(|value| (value * gain) as i16).collect();
        integers.resize(self.dimensions.next_multiple_of(2 * RUN), 0);
        let offset = 7.5 * integers.iter().map(|&value| i32::from(value)).sum::<i32>() as f32;
        let rows = self.payload[self.rows_start..].chunks_exact(row_bytes(self.dimensions));
        let cosine = |row: &[u8]| {
            let scale = f32::from_le_bytes([row[0], row[1], row[2], row[3]]);
            let cosine = (dot(&row[SCALE_BYTES..], &integers) as f32 - offset) * scale / (gain * length);
            if cosine.is_nan() { 0.0 } else { cosine.clamp(-1.0, 1.0) }
        };
        Some(rows.map(cosine).collect())
    }
}

#[cfg(not(target_feature = "simd128"))]
use portable_dot as dot;

#[cfg(any(test, not(target_feature = "simd128")))]
fn portable_dot(codes: &[u8], query: &[i16]) -> i32 {
    let mut sum = 0;
    for (codes, query) in codes.as_chunks::<RUN>().0.iter().zip(query.as_chunks::<{ 2 * RUN }>().0) {
        for at in 0..RUN {
            sum += i32::from(codes[at] & 15) * i32::from(query[at])
                + i32::from(codes[at] >> 4) * i32::from(query[at + RUN]);
        }
    }
    sum
}

#[cfg(target_feature = "simd128")]
fn dot(codes: &[u8], query: &[i16]) -> i32 {
    use std::arch::wasm32::*;
    let runs = (codes.len() / RUN).min(query.len() / (2 * RUN));
    let (codes, query) = (codes.as_ptr().cast::<v128>(), query.as_ptr().cast::<v128>());
    let mut sums = i32x4_splat(0);
    for run in 0..runs {
        // SAFETY: both slices hold at least `runs` runs, and these reads need no alignment.
        let (packed, [a, b, c, d]) =
            unsafe { (codes.add(run).read_unaligned(), query.add(4 * run).cast::<[v128; 4]>().read_unaligned()) };
        let (low, high) = (v128_and(packed, u8x16_splat(15)), u8x16_shr(packed, 4));
        sums = i32x4_add(sums, i32x4_dot_i16x8(u16x8_extend_low_u8x16(low), a));
        sums = i32x4_add(sums, i32x4_dot_i16x8(u16x8_extend_high_u8x16(low), b));
        sums = i32x4_add(sums, i32x4_dot_i16x8(u16x8_extend_low_u8x16(high), c));
        sums = i32x4_add(sums, i32x4_dot_i16x8(u16x8_extend_high_u8x16(high), d));
    }
    i32x4_extract_lane::<0>(sums)
        + i32x4_extract_lane::<1>(sums)
        + i32x4_extract_lane::<2>(sums)
        + i32x4_extract_lane::<3>(sums)
}

#[cfg(test)]
mod tests {
    use super::*;
    #[cfg(target_arch = "wasm32")]
    use wasm_bindgen_test::wasm_bindgen_test as test;

    /// Roughly normal values from a fixed seed.
    fn random_vector(seed: usize, width: usize) -> Vec<f32> {
        let bytes = |at: usize| crate::content_hash(format!("{seed} {at}").as_bytes()).to_le_bytes();
        (0..width).map(|at| bytes(at).iter().map(|&byte| f32::from(byte) - 127.5).sum()).collect()
    }

    #[test]
    fn cosines_are_close_to_exact_and_kernels_agree() {
        for (seed, width) in (0..60).zip([100, 384, 385, 768].into_iter().cycle()) {
            let passage = random_vector(seed, width);
            let query: Vec<f32> = random_vector(seed + 1000, width).iter().zip(&passage).map(|(a, b)| a + b).collect();
            let exact = query.iter().zip(&passage).map(|(a, b)| a * b).sum::<f32>() / (norm(&query) * norm(&passage));
            let quantized = QuantizedVector::new(&passage).unwrap();
            let vectors = Vectors::read(write(width, &[&quantized]), 1).unwrap();
            assert!((vectors.cosines(&query).unwrap()[0] - exact).abs() < 0.03);
            let direction: Vec<f32> = vectors.direction(0).into_iter().map(f32::from).collect();
            assert!(vectors.cosines(&direction).unwrap()[0] > 0.99);

            let codes = &quantized.row[SCALE_BYTES..];
            let integers: Vec<i16> = random_vector(seed, 2 * codes.len()).iter().map(|&x| x as i16 * 8).collect();
            let by_definition: i32 = (0..integers.len())
                .map(|at| i32::from(codes[at / 32 * 16 + at % 16] >> (at / 16 % 2 * 4) & 15) * i32::from(integers[at]))
                .sum();
            assert_eq!([dot(codes, &integers), portable_dot(codes, &integers)], [by_definition; 2]);
        }
    }

    #[test]
    fn a_384_wide_vector_takes_196_bytes_and_unusable_ones_are_refused() {
        assert_eq!(QuantizedVector::new(&random_vector(1, 384)).unwrap().row.len(), 196);
        for values in [&[][..], &[0.0; 8], &[f32::NAN, 1.0], &[f32::INFINITY], &[1.0; WIDEST + 1]] {
            assert_eq!(QuantizedVector::new(values).unwrap_err().code(), "invalid_input");
        }
    }
}
