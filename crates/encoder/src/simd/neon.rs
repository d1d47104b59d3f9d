//! The kernel for 64-bit ARM processors, Apple's among them: four 128-bit registers to a vector.

use std::arch::aarch64::*;
use std::arch::{asm, is_aarch64_feature_detected};

use bytemuck::cast;

use super::{Block, ByteJob, ByteVector, Job, LANES, OFFSET_CODEBOOK, Pairs, QuadVector, Quads, Vector};

/// Sixteen of the 32 registers hold sums.
const ROWS: usize = 4;

/// Whether this processor can run [`run_on_quads`]. All of them can run the rest.
pub fn has_dot_product() -> bool {
    is_aarch64_feature_detected!("dotprod")
}

pub fn run(job: impl Job) {
    job.run::<Neon, ROWS>();
}

pub fn run_on_bytes(job: impl ByteJob) {
    ByteJob::run::<Neon, ROWS>(job);
}

#[target_feature(enable = "dotprod")]
pub fn run_on_quads(job: impl ByteJob) {
    job.run_on_quads::<Neon, ROWS>();
}

/// Private, so that only the functions above can make one.
#[derive(Clone, Copy)]
struct Neon([float32x4_t; 4]);

/// Applies an intrinsic to all four quarters of its operands, whatever kind of lanes it takes and gives.
macro_rules! quarters {
    ($intrinsic:expr, $($operand:expr),+) => {
        // SAFETY: each trait is used only where the processor has its instructions, none of which touches memory.
        unsafe {
            Neon([
                cast($intrinsic($(cast($operand.0[0])),+)),
                cast($intrinsic($(cast($operand.0[1])),+)),
                cast($intrinsic($(cast($operand.0[2])),+)),
                cast($intrinsic($(cast($operand.0[3])),+)),
            ])
        }
    };
}

/// The intrinsic for this instruction is not yet in stable Rust.
#[inline]
#[target_feature(enable = "dotprod")]
fn sdot(mut sums: int32x4_t, left: int8x16_t, right: int8x16_t) -> int32x4_t {
    // SAFETY: it touches only the registers named.
    unsafe {
        asm!(
            "sdot {:v}.4s, {:v}.16b, {:v}.16b", inout(vreg) sums, in(vreg) left, in(vreg) right,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    sums
}

impl Vector for Neon {
    #[inline(always)]
    fn run(job: impl Job) {
        run(job);
    }
    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self(cast([value; LANES]))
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
        quarters!(vaddq_f32, self, other)
    }
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        quarters!(vsubq_f32, self, other)
    }
    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        quarters!(vmulq_f32, self, other)
    }
    #[inline(always)]
    fn min(self, other: Self) -> Self {
        // The instructions for this would tell the two zeros apart.
        quarters!(|a, b| vbslq_f32(vcltq_f32(b, a), b, a), self, other)
    }
    #[inline(always)]
    fn max(self, other: Self) -> Self {
        quarters!(|a, b| vbslq_f32(vcgtq_f32(b, a), b, a), self, other)
    }
    #[inline(always)]
    fn shift_to_exponent(self) -> Self {
        quarters!(vshlq_n_u32::<23>, self)
    }
    #[inline(always)]
    fn round(self) -> [i16; LANES] {
        let [a, b, c, d] = quarters!(vcvtnq_s32_f32, self).0;
        let [first, second, ..] = quarters!(vuzp1q_s16, Self([a, c, a, c]), Self([b, d, b, d])).0;
        cast([first, second])
    }
    #[inline(always)]
    fn round_with(self, second: Self) -> Pairs {
        let (first, second) = (quarters!(vcvtnq_s32_f32, self), quarters!(vcvtnq_s32_f32, second));
        cast(first.trade_halves(second)[0].0)
    }
    #[inline(always)]
    fn splat_pair(pair: [i16; 2]) -> Self {
        Self(cast([cast::<_, i32>(pair); LANES]))
    }
    #[inline(always)]
    fn load_pairs(pairs: &Pairs) -> Self {
        Self(cast(*pairs))
    }
    #[inline(always)]
    fn add_dots(self, left: Self, right: Self) -> Self {
        let dots = quarters!(
            |a, b| vpaddq_s32(vmull_s16(vget_low_s16(a), vget_low_s16(b)), vmull_high_s16(a, b)),
            left,
            right
        );
        quarters!(vaddq_s32, self, dots)
    }
    #[inline(always)]
    fn integers_to_floats(self) -> Self {
        quarters!(vcvtq_f32_s32, self)
    }
    #[inline(always)]
    fn decode(codes: &[u8; 2 * LANES]) -> Quads {
        let codes = Self(cast([codes.map(|code| code & 15), codes.map(|code| code >> 4)]));
        Quads(cast(quarters!(vqtbl1q_s8, Self(cast([OFFSET_CODEBOOK; 4])), codes).0))
    }
    #[inline(always)]
    fn widen(self, offset: i8, multipliers: Self) -> [Pairs; 2] {
        let odd = quarters!(vsubq_s8, self, Self(cast([offset; 64])));
        let even = quarters!(vshlq_n_s16::<8>, odd);
        [even, odd].map(|bytes| cast(quarters!(vshrq_n_s16::<8>, bytes).multiply_pairs(multipliers).0))
    }
}

impl ByteVector for Neon {
    #[inline(always)]
    fn add_byte_dots(self, signed: Self, small: Self) -> Self {
        let dots =
            quarters!(|a, b| vpaddq_s16(vmull_s8(vget_low_s8(a), vget_low_s8(b)), vmull_high_s8(a, b)), signed, small);
        quarters!(vaddq_s16, self, dots)
    }
    #[inline(always)]
    fn multiply_pairs(self, other: Self) -> Self {
        quarters!(vmulq_s16, self, other)
    }
}

impl QuadVector for Neon {
    #[inline(always)]
    fn add_quad_dots(self, signed: Self, small: Self) -> Self {
        quarters!(sdot, self, signed, small)
    }
    #[inline(always)]
    fn add_pairs(self, other: Self) -> Self {
        quarters!(vaddq_s16, self, other)
    }
    #[inline(always)]
    fn trade_halves(self, other: Self) -> [Self; 2] {
        [quarters!(vtrn1q_s16, self, other), quarters!(vtrn2q_s16, self, other)]
    }
}
