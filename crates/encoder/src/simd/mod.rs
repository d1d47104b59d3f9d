//! Sixteen lanes of arithmetic that give the same bits on every processor.
//!
//! The operations in `ops` are written once, against [`Vector`]. It offers only what is exactly specified everywhere:
//! wrapping integer sums and single IEEE operations. There is no fused multiply-add, which wasm lacks.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod kernel;
#[cfg(target_arch = "aarch64")]
mod neon;
#[cfg(any(test, not(target_feature = "simd128")))]
mod portable;
#[cfg(all(target_feature = "simd128", any(test, feature = "relaxed-simd")))]
mod relaxed;
#[cfg(target_feature = "simd128")]
mod simd128;

use std::array::from_fn;

pub use kernel::Kernel;
#[cfg(test)]
pub use portable::run as run_portable;

/// How many 32-bit values a [`Vector`] holds.
pub const LANES: usize = 16;

/// The weights that 4-bit codes stand for: denser near zero, where most weights are. The ends differ so that a
/// negative scale gives a second set of levels.
pub const CODEBOOK: [i8; 16] = [-32, -26, -21, -16, -12, -9, -6, -3, 0, 3, 6, 9, 13, 17, 22, 28];

/// Added to each weight, because one side of a byte product must be from 0 to 127.
pub const WEIGHT_OFFSET: i8 = 64;

/// [`CODEBOOK`] plus [`WEIGHT_OFFSET`].
const OFFSET_CODEBOOK: [i8; 16] = {
    let (mut weights, mut code) = (CODEBOOK, 0);
    while code < weights.len() {
        weights[code] += WEIGHT_OFFSET;
        code += 1;
    }
    weights
};

/// Adding this to a small float leaves the nearest integer in the low bits of the sum.
pub const ROUNDER: f32 = 12_582_912.0;

/// Sixteen floats on one cache line.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, align(64))]
pub struct Block(pub [f32; LANES]);

// SAFETY: a block is 64 bytes of floats with no padding, so every bit pattern is valid.
unsafe impl bytemuck::Zeroable for Block {}
// SAFETY: as above.
unsafe impl bytemuck::Pod for Block {}

/// Two 16-bit integers for each lane.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, align(64))]
pub struct Pairs(pub [[i16; 2]; LANES]);

// SAFETY: 64 bytes of integers with no padding, so every bit pattern is valid.
unsafe impl bytemuck::Zeroable for Pairs {}
// SAFETY: as above.
unsafe impl bytemuck::Pod for Pairs {}

/// Four bytes for each lane.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, align(64))]
pub struct Quads(pub [[i8; 4]; LANES]);

/// `count` floats, rounded up to whole blocks, all zero.
pub fn zeroed(count: usize) -> Vec<Block> {
    vec![Block::default(); count.div_ceil(LANES)]
}

/// `count` floats, rounded up to whole blocks, all one.
#[cfg(any(test, feature = "build"))]
pub fn ones(count: usize) -> Vec<Block> {
    vec![Block([1.0; LANES]); count.div_ceil(LANES)]
}

/// The floats in `blocks`.
pub fn floats(blocks: &[Block]) -> &[f32] {
    bytemuck::cast_slice(blocks)
}

/// The floats in `blocks`, for writing.
pub fn floats_mut(blocks: &mut [Block]) -> &mut [f32] {
    bytemuck::cast_slice_mut(blocks)
}

/// Sixteen lanes, each a float, an `i32`, a pair of `i16` or four bytes, as the method says.
pub trait Vector: Copy {
    /// Runs another job on this kernel, as a function of its own.
    fn run(job: impl Job);

    fn splat(value: f32) -> Self;
    fn load(block: &Block) -> Self;
    fn store(self) -> Block;
    fn add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    fn mul(self, other: Self) -> Self;
    /// `other` where it is smaller, else `self`.
    fn min(self, other: Self) -> Self;
    /// `other` where it is larger, else `self`.
    fn max(self, other: Self) -> Self;
    /// Moves the low bits of each lane into a float's exponent.
    fn shift_to_exponent(self) -> Self;
    /// Rounds floats that fit in 16 bits to the nearest integer, ties to even.
    fn round(self) -> [i16; LANES];
    /// Rounds floats from 0 to 32,767 likewise, and pairs each lane with the same lane of `second`.
    fn round_with(self, second: Self) -> Pairs;

    fn splat_pair(pair: [i16; 2]) -> Self;
    fn load_pairs(pairs: &Pairs) -> Self;
    /// Adds the dot product of each pair in `left` and `right` to an integer lane, wrapping.
    fn add_dots(self, left: Self, right: Self) -> Self;
    fn integers_to_floats(self) -> Self;
    /// Looks up the low nibbles, then the high nibbles, in [`CODEBOOK`], and adds [`WEIGHT_OFFSET`].
    fn decode(codes: &[u8; 2 * LANES]) -> Quads;
    /// The even bytes, then the odd ones, each less `offset` and times its half of `multipliers`.
    fn widen(self, offset: i8, multipliers: Self) -> [Pairs; 2];

    #[inline(always)]
    fn load_quads(quads: &Quads) -> Self {
        Self::load_pairs(&bytemuck::cast(quads.0))
    }

    /// Combines every fourth lane, in a fixed order.
    #[inline(always)]
    fn fold_to_four(self, combine: impl Fn(f32, f32) -> f32) -> [f32; 4] {
        let Block(lanes) = self.store();
        from_fn(|lane| combine(combine(lanes[lane], lanes[lane + 8]), combine(lanes[lane + 4], lanes[lane + 12])))
    }

    /// The sum of the lanes, in a fixed order.
    #[inline(always)]
    fn sum(self) -> f32 {
        let [a, b, c, d] = self.fold_to_four(|a, b| a + b);
        (a + c) + (b + d)
    }
}

/// Work that can run on any kernel. Mark `run` as `#[inline(always)]`, so that it takes on the kernel's CPU features.
pub trait Job {
    /// `ROWS` is how many vectors of running sums fit in the kernel's registers.
    fn run<V: Vector, const ROWS: usize>(self);
}

/// A [`Vector`] that can multiply bytes, twice as many at once as it can 16-bit integers.
pub trait ByteVector: Vector {
    /// Adds the dot product of each two bytes in `signed` and `small` to a 16-bit integer, wrapping. No byte of `small`
    /// may be negative.
    fn add_byte_dots(self, signed: Self, small: Self) -> Self;
    /// Multiplies 16-bit integers, wrapping.
    fn multiply_pairs(self, other: Self) -> Self;
}

/// A [`ByteVector`] that sums four byte products in one instruction.
#[allow(dead_code, reason = "wasm has no such kernel")]
pub trait QuadVector: ByteVector {
    /// Adds the dot product of each four bytes in `signed` and `small` to an integer lane, wrapping.
    fn add_quad_dots(self, signed: Self, small: Self) -> Self;
    /// Adds 16-bit integers, wrapping.
    fn add_pairs(self, other: Self) -> Self;
    /// In each lane, the low halves of `self` and `other` as a pair, and then their high halves.
    fn trade_halves(self, other: Self) -> [Self; 2];
}

/// A [`Job`] that has faster ways to the same result on kernels that multiply bytes.
#[allow(dead_code, reason = "some targets have no such kernel")]
pub trait ByteJob: Job {
    /// As [`Job::run`].
    fn run<V: ByteVector, const ROWS: usize>(self);
    /// Likewise.
    fn run_on_quads<V: QuadVector, const ROWS: usize>(self);
}

/// Runs `job` on the fastest kernel that this processor has.
pub fn run(job: impl Job) {
    Kernel::fastest().run(job);
}

/// Likewise, and multiplies bytes if that kernel can.
pub fn run_on_bytes(job: impl ByteJob) {
    Kernel::fastest().run_on_bytes(job);
}
