//! Byte products for WebAssembly engines with relaxed SIMD. With one side from 0 to 127, all of them agree.

use std::arch::wasm32::*;
use std::array::from_fn;

use super::simd128::Simd128;
use super::{ByteJob, ByteVector};

/// Runs `job`, multiplying bytes.
#[inline(never)]
#[target_feature(enable = "relaxed-simd")]
pub fn run_on_bytes(job: impl ByteJob) {
    ByteJob::run::<Simd128, 2>(job);
}

impl ByteVector for Simd128 {
    #[inline(always)]
    fn add_byte_dots(mut self, signed: Self, small: Self) -> Self {
        for (sums, (signed, small)) in self.0.iter_mut().zip(signed.0.into_iter().zip(small.0)) {
            *sums = i16x8_add(*sums, i16x8_relaxed_dot_i8x16_i7x16(signed, small));
        }
        self
    }
    #[inline(always)]
    fn multiply_pairs(self, other: Self) -> Self {
        Self(from_fn(|quarter| i16x8_mul(self.0[quarter], other.0[quarter])))
    }
}
