//! The kernel for x86-64 processors with AVX-512: one register to a vector.

use std::arch::x86_64::*;

use bytemuck::cast;

use super::{Block, ByteJob, ByteVector, Job, LANES, OFFSET_CODEBOOK, Pairs, QuadVector, Quads, Vector};

/// Of the 32 registers, these hold sums. Each group has its own where four bytes are summed at once.
const ROWS: usize = 8;

/// Whether this processor can run [`run`] and [`run_on_bytes`].
pub fn is_available() -> bool {
    is_x86_feature_detected!("avx512bw")
}

/// Whether it can also run [`run_on_quads`].
pub fn has_vnni() -> bool {
    is_available() && is_x86_feature_detected!("avx512vnni")
}

#[target_feature(enable = "avx512bw")]
pub fn run(job: impl Job) {
    job.run::<Avx512, ROWS>();
}

#[target_feature(enable = "avx512bw")]
pub fn run_on_bytes(job: impl ByteJob) {
    ByteJob::run::<Avx512, ROWS>(job);
}

#[target_feature(enable = "avx512bw,avx512vnni")]
pub fn run_on_quads(job: impl ByteJob) {
    job.run_on_quads::<Avx512, ROWS>();
}

/// Private, so that only the functions above can make one.
#[derive(Clone, Copy)]
struct Avx512(__m512);

/// Applies an intrinsic, whatever kind of lanes it takes and gives.
macro_rules! whole {
    ($intrinsic:expr, $($operand:expr),+) => {
        // SAFETY: each trait is used only where the processor has its instructions, none of which touches memory.
        Avx512(cast(unsafe { $intrinsic($(cast($operand.0)),+) }))
    };
}

impl Avx512 {
    /// Narrows 32-bit integers to 16 bits.
    #[inline(always)]
    fn narrow(self) -> [i16; LANES] {
        // SAFETY: as for `whole!`.
        cast(unsafe { _mm512_cvtsepi32_epi16(cast(self.0)) })
    }
}

impl Vector for Avx512 {
    #[inline(always)]
    fn run(job: impl Job) {
        // SAFETY: this is reached only from another job on this kernel.
        unsafe { run(job) };
    }
    #[inline(always)]
    fn splat(value: f32) -> Self {
        // SAFETY: as for `whole!`.
        Self(unsafe { _mm512_set1_ps(value) })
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
        whole!(_mm512_add_ps, self, other)
    }
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        whole!(_mm512_sub_ps, self, other)
    }
    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        whole!(_mm512_mul_ps, self, other)
    }
    #[inline(always)]
    fn min(self, other: Self) -> Self {
        // The instruction returns its second operand on a tie.
        whole!(_mm512_min_ps, other, self)
    }
    #[inline(always)]
    fn max(self, other: Self) -> Self {
        whole!(_mm512_max_ps, other, self)
    }
    #[inline(always)]
    fn shift_to_exponent(self) -> Self {
        whole!(_mm512_slli_epi32::<23>, self)
    }
    #[inline(always)]
    fn round(self) -> [i16; LANES] {
        whole!(_mm512_cvtps_epi32, self).narrow()
    }
    #[inline(always)]
    fn round_with(self, second: Self) -> Pairs {
        let (first, second) = (whole!(_mm512_cvtps_epi32, self), whole!(_mm512_cvtps_epi32, second));
        cast(first.trade_halves(second)[0].0)
    }
    #[inline(always)]
    fn splat_pair(pair: [i16; 2]) -> Self {
        // SAFETY: as for `whole!`.
        Self(cast(unsafe { _mm512_set1_epi32(cast(pair)) }))
    }
    #[inline(always)]
    fn load_pairs(pairs: &Pairs) -> Self {
        Self(cast(*pairs))
    }
    #[inline(always)]
    fn add_dots(self, left: Self, right: Self) -> Self {
        let dots = whole!(_mm512_madd_epi16, left, right);
        whole!(_mm512_add_epi32, self, dots)
    }
    #[inline(always)]
    fn integers_to_floats(self) -> Self {
        whole!(_mm512_cvtepi32_ps, self)
    }
    #[inline(always)]
    fn decode(codes: &[u8; 2 * LANES]) -> Quads {
        let codes = Self(cast([codes.map(|code| code & 15), codes.map(|code| code >> 4)]));
        Quads(cast(whole!(_mm512_shuffle_epi8, Self(cast([OFFSET_CODEBOOK; 4])), codes).0))
    }
    #[inline(always)]
    fn widen(self, offset: i8, multipliers: Self) -> [Pairs; 2] {
        let odd = whole!(_mm512_sub_epi8, self, Self(cast([offset; 64])));
        let even = whole!(_mm512_slli_epi16::<8>, odd);
        let (even, odd) = (whole!(_mm512_srai_epi16::<8>, even), whole!(_mm512_srai_epi16::<8>, odd));
        cast([even.multiply_pairs(multipliers).0, odd.multiply_pairs(multipliers).0])
    }
}

impl ByteVector for Avx512 {
    #[inline(always)]
    fn add_byte_dots(self, signed: Self, small: Self) -> Self {
        let dots = whole!(_mm512_maddubs_epi16, small, signed);
        whole!(_mm512_add_epi16, self, dots)
    }
    #[inline(always)]
    fn multiply_pairs(self, other: Self) -> Self {
        whole!(_mm512_mullo_epi16, self, other)
    }
}

impl QuadVector for Avx512 {
    #[inline(always)]
    fn add_quad_dots(self, signed: Self, small: Self) -> Self {
        whole!(_mm512_dpbusd_epi32, self, small, signed)
    }
    #[inline(always)]
    fn add_pairs(self, other: Self) -> Self {
        whole!(_mm512_add_epi16, self, other)
    }
    #[inline(always)]
    fn trade_halves(self, other: Self) -> [Self; 2] {
        /// The truth table that takes the second operand's bits where the first has ones, and else the third's.
        const SELECT: i32 = 0xca;
        let low = Self::splat_pair([-1, 0]);
        let (raised, lowered) = (whole!(_mm512_slli_epi32::<16>, other), whole!(_mm512_srli_epi32::<16>, self));
        [
            whole!(_mm512_ternarylogic_epi32::<SELECT>, low, self, raised),
            whole!(_mm512_ternarylogic_epi32::<SELECT>, low, lowered, other),
        ]
    }
}
