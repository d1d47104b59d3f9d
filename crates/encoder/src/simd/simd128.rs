//! The kernel for WebAssembly SIMD: four 128-bit registers to a vector.

use std::arch::wasm32::*;

use bytemuck::cast;

use super::{Block, Job, LANES, OFFSET_CODEBOOK, Pairs, Quads, ROUNDER, Vector};

/// Runs `job`. An engine without SIMD refuses the whole module, so there is nothing to detect.
#[inline(never)]
pub fn run(job: impl Job) {
    // Eight registers of sums and four of weights: any more, and engines spill on x86-64.
    job.run::<Simd128, 2>();
}

#[derive(Clone, Copy)]
pub(super) struct Simd128(pub(super) [v128; 4]);

/// Applies an intrinsic to all four quarters of its operands.
macro_rules! quarters {
    ($intrinsic:expr, $($operand:expr),+) => {
        Simd128([
            $intrinsic($($operand.0[0]),+),
            $intrinsic($($operand.0[1]),+),
            $intrinsic($($operand.0[2]),+),
            $intrinsic($($operand.0[3]),+),
        ])
    };
}

impl Vector for Simd128 {
    #[inline(always)]
    fn run(job: impl Job) {
        run(job);
    }
    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self([f32x4_splat(value); 4])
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
        quarters!(f32x4_add, self, other)
    }
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        quarters!(f32x4_sub, self, other)
    }
    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        quarters!(f32x4_mul, self, other)
    }
    #[inline(always)]
    fn min(self, other: Self) -> Self {
        // Not `pmin` or `pmax`: LLVM makes those relaxed in any module that has the relaxed kernel.
        quarters!(|a, b| v128_bitselect(b, a, f32x4_lt(b, a)), self, other)
    }
    #[inline(always)]
    fn max(self, other: Self) -> Self {
        quarters!(|a, b| v128_bitselect(b, a, f32x4_gt(b, a)), self, other)
    }
    #[inline(always)]
    fn shift_to_exponent(self) -> Self {
        quarters!(|bits| i32x4_shl(bits, 23), self)
    }
    #[inline(always)]
    fn round(self) -> [i16; LANES] {
        // The saturating conversion costs several instructions on x86-64; this costs two.
        let rounder = Self::splat(ROUNDER);
        let sums = self.add(rounder);
        let [a, b, c, d] = quarters!(i32x4_sub, sums, rounder).0;
        cast([i16x8_narrow_i32x4(a, b), i16x8_narrow_i32x4(c, d)])
    }
    #[inline(always)]
    fn round_with(self, second: Self) -> Pairs {
        let rounder = Self::splat(ROUNDER);
        let (first, second) = (self.add(rounder), second.add(rounder));
        let (first, second) = (quarters!(i32x4_sub, first, rounder), quarters!(|bits| i32x4_shl(bits, 16), second));
        Pairs(cast(quarters!(v128_or, first, second).0))
    }
    #[inline(always)]
    fn splat_pair(pair: [i16; 2]) -> Self {
        Self([i32x4_splat(cast(pair)); 4])
    }
    #[inline(always)]
    fn load_pairs(pairs: &Pairs) -> Self {
        Self(cast(pairs.0))
    }
    #[inline(always)]
    fn add_dots(self, left: Self, right: Self) -> Self {
        let dots = quarters!(i32x4_dot_i16x8, left, right);
        quarters!(i32x4_add, self, dots)
    }
    #[inline(always)]
    fn integers_to_floats(self) -> Self {
        quarters!(f32x4_convert_i32x4, self)
    }
    #[inline(always)]
    fn decode(codes: &[u8; 2 * LANES]) -> Quads {
        let [first, second] = cast(*codes);
        let codes = Self([first, second, u16x8_shr(first, 4), u16x8_shr(second, 4)]);
        Quads(cast(quarters!(|codes| i8x16_swizzle(cast(OFFSET_CODEBOOK), v128_and(codes, u8x16_splat(15))), codes).0))
    }
    #[inline(always)]
    fn widen(self, offset: i8, multipliers: Self) -> [Pairs; 2] {
        let odd = quarters!(|bytes| i8x16_sub(bytes, i8x16_splat(offset)), self);
        let even = quarters!(|bytes| i16x8_shl(bytes, 8), odd);
        let scaled = |bytes, multipliers| i16x8_mul(i16x8_shr(bytes, 8), multipliers);
        cast([quarters!(scaled, even, multipliers).0, quarters!(scaled, odd, multipliers).0])
    }
}
