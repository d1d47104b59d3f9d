//! The values that parts are made of, each with its reader and writer. Everything is little-endian.
//!
//! | Value | Bytes |
//! | --- | --- |
//! | number | `u32` |
//! | text | its length as a number, then UTF-8 |
//! | ids | their count as a number, then a number each |
//! | floats | the upper 16 bits of each `f32` (bfloat16); the count is known from the shape |
//! | matrix | a float for each row, then [`PackedSpan`]s, panel by panel |

use crate::matrix::{Matrix, PackedSpan, SPAN, Weights};
use crate::simd::{Block, LANES, floats_mut, zeroed};

/// Reads from the front of untrusted bytes. It allocates only in proportion to bytes that it has seen.
pub struct ByteReader<'a>(&'a [u8]);

impl<'a> ByteReader<'a> {
    /// The result of `read`, if it succeeds and leaves no bytes over.
    pub fn whole<T>(bytes: &'a [u8], read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut reader = Self(bytes);
        let value = read(&mut reader)?;
        reader.0.is_empty().then_some(value)
    }

    pub fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    pub fn number(&mut self) -> Option<usize> {
        Some(u32::from_le_bytes(*self.take(4)?.first_chunk()?) as usize)
    }

    pub fn text(&mut self) -> Option<&'a str> {
        let length = self.number()?;
        str::from_utf8(self.take(length)?).ok()
    }

    /// At most `most` ids, each less than `limit`.
    pub fn ids(&mut self, most: usize, limit: usize) -> Option<Vec<u32>> {
        let mut ids = Vec::new();
        for _ in 0..self.number().filter(|&count| count <= most)? {
            ids.push(self.number().filter(|&id| id < limit)? as u32);
        }
        Some(ids)
    }

    /// `count` finite floats.
    pub fn floats(&mut self, count: usize) -> Option<Vec<Block>> {
        let bytes = self.take(count.checked_mul(2)?)?;
        let mut blocks = zeroed(count);
        for (value, &bytes) in floats_mut(&mut blocks).iter_mut().zip(bytes.as_chunks().0) {
            *value =
                Some(f32::from_bits(u32::from(u16::from_le_bytes(bytes)) << 16)).filter(|value| value.is_finite())?;
        }
        Some(blocks)
    }

    /// A matrix of `rows` rows, padded to whole panels.
    pub fn matrix(&mut self, rows: usize, columns: usize) -> Option<Matrix> {
        let panels = rows.div_ceil(LANES);
        let scales = self.floats(panels * LANES)?;
        let spans = self.take(panels.checked_mul(columns / SPAN * size_of::<PackedSpan>())?)?;
        Some(Matrix { columns, scales, weights: Weights::Packed(spans.as_chunks().0.to_vec()) })
    }
}

/// Appends what [`ByteReader`] reads.
#[cfg(feature = "build")]
#[derive(Default)]
pub struct ByteWriter(pub Vec<u8>);

#[cfg(feature = "build")]
impl ByteWriter {
    pub fn number(&mut self, number: usize) {
        self.0.extend((number as u32).to_le_bytes());
    }

    pub fn text(&mut self, text: &str) {
        self.number(text.len());
        self.0.extend(text.as_bytes());
    }

    pub fn ids(&mut self, ids: &[u32]) {
        self.number(ids.len());
        self.0.extend(ids.iter().flat_map(|id| id.to_le_bytes()));
    }

    pub fn floats(&mut self, blocks: &[Block]) {
        let values = crate::simd::floats(blocks).iter();
        self.0.extend(values.flat_map(|&value| half::bf16::from_f32(value).to_le_bytes()));
    }

    pub fn matrix(&mut self, matrix: &Matrix) {
        let Weights::Packed(spans) = &matrix.weights else { unreachable!("only packed matrices are stored") };
        self.floats(&matrix.scales);
        self.0.extend(spans.as_flattened());
    }
}
