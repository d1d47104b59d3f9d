//! The kernel for x86-64 processors with AVX2: two 256-bit registers to a vector.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{Block, CODEBOOK, Job, LANES, Pairs, Vector};

/// Runs `job`, or hands it back if the processor lacks AVX2.
pub fn run<J: Job>(job: J) -> Result<(), J> {
    #[target_feature(enable = "avx2")]
    fn with_avx2(job: impl Job) {
        // Twelve registers of sums, two of weights, one input and one product fill all sixteen.
        job.run::<Avx2, 6>();
    }

    if !is_x86_feature_detected!("avx2") {
        return Err(job);
    }
    // SAFETY: the processor has AVX2.
    unsafe { with_avx2(job) };
    Ok(())
}

/// Private, so that only [`run`] can make one, after it has checked the processor.
#[derive(Clone, Copy)]
struct Avx2([__m256; 2]);

macro_rules! avx2 {
    ($body:expr) => {
        // SAFETY: methods of `Avx2` are only reached through `run`, and no intrinsic here touches memory.
        unsafe { $body }
    };
}

/// Applies an intrinsic to both halves of its operands, whatever kind of lanes it takes.
macro_rules! halves {
    ($intrinsic:expr, $($operand:expr),+) => {
        avx2!(Avx2([cast($intrinsic($(cast($operand.0[0])),+)), cast($intrinsic($(cast($operand.0[1])),+))]))
    };
}

#[inline(always)]
fn look_up(codes: __m256i) -> Avx2 {
    avx2!({
        let book = _mm256_broadcastsi128_si256(cast(CODEBOOK));
        let [low, high]: [__m128i; 2] = cast(_mm256_shuffle_epi8(book, _mm256_and_si256(codes, _mm256_set1_epi8(15))));
        Avx2(cast([_mm256_cvtepi8_epi16(low), _mm256_cvtepi8_epi16(high)]))
    })
}

impl Vector for Avx2 {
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
    fn decode(self, codes: &[u8; 2 * LANES]) -> [Pairs; 2] {
        let low = look_up(cast(*codes));
        let high = look_up(avx2!(_mm256_srli_epi16::<4>(cast(*codes))));
        [Pairs(cast(halves!(_mm256_mullo_epi16, low, self).0)), Pairs(cast(halves!(_mm256_mullo_epi16, high, self).0))]
    }
}
