//! The kernel for WebAssembly SIMD: four 128-bit registers to a vector.

use std::arch::wasm32::*;

use bytemuck::cast;

use super::{Block, CODEBOOK, Job, LANES, Pairs, ROUNDER, Vector};

/// Runs `job`. An engine without SIMD refuses the whole module, so there is nothing to detect.
#[inline(never)]
pub fn run(job: impl Job) {
    // Eight registers of sums and four of weights: any more, and engines spill on x86-64.
    job.run::<Simd128, 2>();
}

#[derive(Clone, Copy)]
struct Simd128([v128; 4]);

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

#[inline(always)]
fn look_up(codes: [v128; 2]) -> Simd128 {
    let [a, b] = codes.map(|codes| i8x16_swizzle(cast(CODEBOOK), v128_and(codes, u8x16_splat(15))));
    Simd128([
        i16x8_extend_low_i8x16(a),
        i16x8_extend_high_i8x16(a),
        i16x8_extend_low_i8x16(b),
        i16x8_extend_high_i8x16(b),
    ])
}

impl Vector for Simd128 {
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
        quarters!(f32x4_pmin, self, other)
    }
    #[inline(always)]
    fn max(self, other: Self) -> Self {
        quarters!(f32x4_pmax, self, other)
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
    fn decode(self, codes: &[u8; 2 * LANES]) -> [Pairs; 2] {
        let codes: [v128; 2] = cast(*codes);
        let (low, high) = (look_up(codes), look_up(codes.map(|codes| u16x8_shr(codes, 4))));
        [Pairs(cast(quarters!(i16x8_mul, low, self).0)), Pairs(cast(quarters!(i16x8_mul, high, self).0))]
    }
}
