//! Layer normalisation and the non-linear functions. The latter are polynomials, because `exp` and `erf` differ
//! between maths libraries.

use crate::simd::{Block, Job, LANES, ROUNDER, Vector};

/// The learnt scale and shift of a layer normalisation.
pub struct Norm {
    pub weight: Vec<Block>,
    pub bias: Vec<Block>,
}

/// Replaces each row of `rows` with the layer normalisation of its sum with the same row of `addend`.
pub struct AddAndNormalize<'a> {
    pub rows: &'a mut [Block],
    pub addend: &'a [Block],
    pub norm: &'a Norm,
    pub epsilon: f32,
}

impl Job for AddAndNormalize<'_> {
    #[inline(always)]
    fn run<V: Vector, const ROWS: usize>(self) {
        let Self { rows, addend, norm: Norm { weight, bias }, epsilon } = self;
        let count = (weight.len() * LANES) as f32;
        for (row, addend) in rows.chunks_exact_mut(weight.len()).zip(addend.chunks_exact(weight.len())) {
            let mut total = V::splat(0.0);
            for (block, addend) in row.iter_mut().zip(addend) {
                let value = V::load(block).add(V::load(addend));
                total = total.add(value);
                *block = value.store();
            }
            let mean = V::splat(total.sum() / count);
            let mut squares = V::splat(0.0);
            for block in &*row {
                let deviation = V::load(block).sub(mean);
                squares = squares.add(deviation.mul(deviation));
            }
            let factor = V::splat((squares.sum() / count + epsilon).sqrt().recip());
            for ((block, weight), bias) in row.iter_mut().zip(weight).zip(bias) {
                *block = V::load(block).sub(mean).mul(factor).mul(V::load(weight)).add(V::load(bias)).store();
            }
        }
    }
}

/// Replaces each `x` with `x` times the normal distribution function of `x`, to within 0.0002.
pub struct Gelu<'a>(pub &'a mut [Block]);

impl Job for Gelu<'_> {
    #[inline(always)]
    fn run<V: Vector, const ROWS: usize>(self) {
        /// Beyond this, the distribution function counts as 0 or 1.
        const LIMIT: f32 = 4.25;
        /// A minimax fit of (distribution(x) - 1/2) / x in powers of x squared, highest first.
        const FIT: [f32; 8] = [
            -8.918191e-10,
            7.914376e-8,
            -3.0441386e-6,
            6.7221314e-5,
            -9.556868e-4,
            9.333111e-3,
            -6.563776e-2,
            0.3985855,
        ];
        for block in self.0 {
            let value = V::load(block).max(V::splat(-LIMIT));
            let clamped = value.min(V::splat(LIMIT));
            let distribution = polynomial(&FIT, clamped.mul(clamped)).mul(clamped).add(V::splat(0.5));
            *block = value.mul(distribution).store();
        }
    }
}

/// Two to the power of a number that is not positive, to a relative 0.00001.
#[inline(always)]
pub fn exp2<V: Vector>(power: V) -> V {
    /// A fit of 2^x between -1/2 and 1/2, highest power first.
    const FIT: [f32; 5] = [9.560559e-3, 5.5917457e-2, 0.24024984, 0.6931219, 0.99999917];
    // The floor keeps later products clear of subnormal numbers, which are slow.
    let power = power.max(V::splat(-60.0));
    let biased_rounder = V::splat(ROUNDER + 127.0);
    let whole = power.add(biased_rounder);
    polynomial(&FIT, power.sub(whole.sub(biased_rounder))).mul(whole.shift_to_exponent())
}

#[inline(always)]
fn polynomial<V: Vector, const TERMS: usize>(coefficients: &[f32; TERMS], x: V) -> V {
    let mut value = V::splat(coefficients[0]);
    for &coefficient in &coefficients[1..] {
        value = value.mul(x).add(V::splat(coefficient));
    }
    value
}
