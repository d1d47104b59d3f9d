//! Sixteen lanes of arithmetic that give the same bits on every processor.
//!
//! The operations in `ops` are written once, against [`Vector`]. It offers only what is exactly specified everywhere:
//! wrapping integer sums and single IEEE operations. There is no fused multiply-add, which wasm lacks.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(any(test, not(target_feature = "simd128")))]
mod portable;
#[cfg(target_feature = "simd128")]
mod simd128;

/// How many 32-bit values a [`Vector`] holds.
pub const LANES: usize = 16;

/// The weights that 4-bit codes stand for: denser near zero, where most weights are. The ends differ so that a
/// negative scale gives a second set of levels.
pub const CODEBOOK: [i8; 16] = [-127, -104, -83, -65, -49, -35, -22, -10, 1, 13, 25, 38, 53, 69, 89, 113];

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

/// Two neighbouring weights from each of sixteen matrix rows.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, align(64))]
pub struct Pairs(pub [[i16; 2]; LANES]);

/// `count` floats, rounded up to whole blocks, all zero.
pub fn zeroed(count: usize) -> Vec<Block> {
    vec![Block::default(); count.div_ceil(LANES)]
}

/// `count` floats, rounded up to whole blocks, all one.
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

/// Sixteen lanes, each a float, an `i32` or a pair of `i16`, as the method says.
pub trait Vector: Copy {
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
    /// Looks up the low nibbles, then the high nibbles, in [`CODEBOOK`], and multiplies by the pairs in `self`.
    fn decode(self, codes: &[u8; 2 * LANES]) -> [Pairs; 2];

    /// The sum of the lanes, in a fixed order.
    #[inline(always)]
    fn sum(self) -> f32 {
        let Block(lanes) = self.store();
        let quarter = |lane: usize| (lanes[lane] + lanes[lane + 8]) + (lanes[lane + 4] + lanes[lane + 12]);
        (quarter(0) + quarter(2)) + (quarter(1) + quarter(3))
    }
}

/// Work that can run on any kernel. Mark `run` as `#[inline(always)]`, so that it takes on the kernel's CPU features.
pub trait Job {
    /// `ROWS` is how many vectors of running sums fit in the kernel's registers.
    fn run<V: Vector, const ROWS: usize>(self);
}

/// Runs `job` on the fastest kernel that this processor has.
pub fn run(job: impl Job) {
    #[cfg(target_arch = "x86_64")]
    let Err(job) = avx2::run(job) else { return };
    #[cfg(target_feature = "simd128")]
    simd128::run(job);
    #[cfg(not(target_feature = "simd128"))]
    portable::run(job);
}

#[cfg(test)]
pub use portable::run as run_portable;
