//! The kernel in plain Rust: it defines what the others must compute, and runs where they cannot.

use std::array::from_fn;

use super::{Block, Job, LANES, OFFSET_CODEBOOK, Pairs, Quads, ROUNDER, Vector};

/// Runs `job` without vector instructions, other than those that the compiler finds.
pub fn run(job: impl Job) {
    job.run::<Portable, 4>();
}

#[derive(Clone, Copy)]
struct Portable([u32; LANES]);

impl Portable {
    #[inline(always)]
    fn zip(self, other: Self, operation: impl Fn(f32, f32) -> f32) -> Self {
        Self(from_fn(|lane| operation(f32::from_bits(self.0[lane]), f32::from_bits(other.0[lane])).to_bits()))
    }

    #[inline(always)]
    fn pair(self, lane: usize) -> [i16; 2] {
        bytemuck::cast(self.0[lane])
    }
}

impl Vector for Portable {
    fn run(job: impl Job) {
        run(job);
    }
    #[inline(always)]
    fn splat(value: f32) -> Self {
        Self([value.to_bits(); LANES])
    }
    #[inline(always)]
    fn load(block: &Block) -> Self {
        Self(bytemuck::cast(block.0))
    }
    #[inline(always)]
    fn store(self) -> Block {
        Block(bytemuck::cast(self.0))
    }
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        self.zip(other, |a, b| a + b)
    }
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.zip(other, |a, b| a - b)
    }
    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        self.zip(other, |a, b| a * b)
    }
    #[inline(always)]
    fn min(self, other: Self) -> Self {
        self.zip(other, |a, b| if b < a { b } else { a })
    }
    #[inline(always)]
    fn max(self, other: Self) -> Self {
        self.zip(other, |a, b| if b > a { b } else { a })
    }
    #[inline(always)]
    fn shift_to_exponent(self) -> Self {
        Self(self.0.map(|bits| bits << 23))
    }
    #[inline(always)]
    fn round(self) -> [i16; LANES] {
        self.add(Self::splat(ROUNDER)).0.map(|bits| bits as i16)
    }
    #[inline(always)]
    fn round_with(self, second: Self) -> Pairs {
        let (first, second) = (self.round(), second.round());
        Pairs(from_fn(|lane| [first[lane], second[lane]]))
    }
    #[inline(always)]
    fn splat_pair(pair: [i16; 2]) -> Self {
        Self([bytemuck::cast(pair); LANES])
    }
    #[inline(always)]
    fn load_pairs(pairs: &Pairs) -> Self {
        Self(bytemuck::cast(pairs.0))
    }
    #[inline(always)]
    fn add_dots(self, left: Self, right: Self) -> Self {
        Self(from_fn(|lane| {
            let product = |half: usize| (i32::from(left.pair(lane)[half]) * i32::from(right.pair(lane)[half])) as u32;
            self.0[lane].wrapping_add(product(0)).wrapping_add(product(1))
        }))
    }
    #[inline(always)]
    fn integers_to_floats(self) -> Self {
        Self(self.0.map(|bits| (bits as i32 as f32).to_bits()))
    }
    #[inline(always)]
    fn decode(codes: &[u8; 2 * LANES]) -> Quads {
        let weights = [0, 4].map(|shift| codes.map(|codes| OFFSET_CODEBOOK[usize::from(codes >> shift & 15)]));
        Quads(bytemuck::cast(weights))
    }
    #[inline(always)]
    fn widen(self, offset: i8, multipliers: Self) -> [Pairs; 2] {
        let product = |shift: u8, lane: usize, half: usize| {
            let byte = (self.pair(lane)[half] >> shift) as i8;
            i16::from(byte.wrapping_sub(offset)).wrapping_mul(multipliers.pair(lane)[half])
        };
        [0, 8].map(|shift| Pairs(from_fn(|lane| from_fn(|half| product(shift, lane, half)))))
    }
}
