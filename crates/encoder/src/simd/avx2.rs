//! The kernel for x86-64 processors with AVX2: two 256-bit registers to a vector.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{Block, ByteJob, ByteVector, Job, LANES, OFFSET_CODEBOOK, Pairs, Quads, Vector};

/// Whether this processor can run the functions below.
pub fn is_available() -> bool {
    is_x86_feature_detected!("avx2")
}

/// Runs `job`.
#[target_feature(enable = "avx2")]
pub fn run(job: impl Job) {
    // Twelve registers of sums, two of weights, one input and one product fill all sixteen.
    job.run::<Avx2, 6>();
}

/// Runs `job`, multiplying bytes.
#[target_feature(enable = "avx2")]
pub fn run_on_bytes(job: impl ByteJob) {
    ByteJob::run::<Avx2, 6>(job);
}

/// Private, so that only the functions above can make one.
#[derive(Clone, Copy)]
struct Avx2([__m256; 2]);

macro_rules! avx2 {
    ($body:expr) => {
        // SAFETY: methods of `Avx2` are reached only where the processor has it, and no intrinsic touches memory.
        unsafe { $body }
    };
}

/// Applies an intrinsic to both halves of its operands, whatever kind of lanes it takes.
macro_rules! halves {
    ($intrinsic:expr, $($operand:expr),+) => {
        avx2!(Avx2([cast($intrinsic($(cast($operand.0[0])),+)), cast($intrinsic($(cast($operand.0[1])),+))]))
    };
}

impl Vector for Avx2 {
    #[inline(always)]
    fn run(job: impl Job) {
        avx2!(run(job));
    }
    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self([avx2!(_mm256_set1_ps(value)); 2])
    }
    #[inline(always)]
    fn load(block: &Block) -> Self {
        Self(cast(*block))
    }
    #[inline(always)]
    fn store(self) -> Block {
        cast(self.0)
    }
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        halves!(_mm256_add_ps, self, other)
    }
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        halves!(_mm256_sub_ps, self, other)
    }
    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        halves!(_mm256_mul_ps, self, other)
    }
    #[inline(always)]
    fn min(self, other: Self) -> Self {
        // The instruction returns its second operand on a tie.
        halves!(_mm256_min_ps, other, self)
    }
    #[inline(always)]
    fn max(self, other: Self) -> Self {
        halves!(_mm256_max_ps, other, self)
    }
    #[inline(always)]
    fn shift_to_exponent(self) -> Self {
        halves!(_mm256_slli_epi32::<23>, self)
    }
    #[inline(always)]
    fn round(self) -> [i16; LANES] {
        let [low, high] = halves!(_mm256_cvtps_epi32, self).0;
        // Packing interleaves 64-bit quarters, which the permutation puts back in order.
        cast(avx2!(_mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packs_epi32(cast(low), cast(high)))))
    }
    #[inline(always)]
    fn round_with(self, second: Self) -> Pairs {
        let (first, second) = (halves!(_mm256_cvtps_epi32, self), halves!(_mm256_cvtps_epi32, second));
        let second = halves!(_mm256_slli_epi32::<16>, second);
        Pairs(cast(halves!(_mm256_or_si256, first, second).0))
    }
    #[inline(always)]
    fn splat_pair(pair: [i16; 2]) -> Self {
        Self([cast(avx2!(_mm256_set1_epi32(cast(pair)))); 2])
    }
    #[inline(always)]
    fn load_pairs(pairs: &Pairs) -> Self {
        Self(cast(pairs.0))
    }
    #[inline(always)]
    fn add_dots(self, left: Self, right: Self) -> Self {
        let dots = halves!(_mm256_madd_epi16, left, right);
        halves!(_mm256_add_epi32, self, dots)
    }
    #[inline(always)]
    fn integers_to_floats(self) -> Self {
        halves!(_mm256_cvtepi32_ps, self)
    }
    #[inline(always)]
    fn decode(codes: &[u8; 2 * LANES]) -> Quads {
        let (book, mask) = (Self(cast([OFFSET_CODEBOOK; 4])), Self(cast([15_u8; 64])));
        let codes = Self([cast(*codes), cast(avx2!(_mm256_srli_epi16::<4>(cast(*codes))))]);
        let codes = halves!(_mm256_and_si256, codes, mask);
        Quads(cast(halves!(_mm256_shuffle_epi8, book, codes).0))
    }
    #[inline(always)]
    fn widen(self, offset: i8, multipliers: Self) -> [Pairs; 2] {
        let odd = halves!(_mm256_sub_epi8, self, Self(cast([offset; 64])));
        let even = halves!(_mm256_slli_epi16::<8>, odd);
        let (even, odd) = (halves!(_mm256_srai_epi16::<8>, even), halves!(_mm256_srai_epi16::<8>, odd));
        cast([even.multiply_pairs(multipliers).0, odd.multiply_pairs(multipliers).0])
    }
}

impl ByteVector for Avx2 {
    #[inline(always)]
    fn add_byte_dots(self, signed: Self, small: Self) -> Self {
        let dots = halves!(_mm256_maddubs_epi16, small, signed);
        halves!(_mm256_add_epi16, self, dots)
    }
    #[inline(always)]
    fn multiply_pairs(self, other: Self) -> Self {
        halves!(_mm256_mullo_epi16, self, other)
    }
}
