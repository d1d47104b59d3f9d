//! Self-attention. Lanes hold sixteen queries, so the softmax needs no masks and no sums across lanes.

use std::f32::consts::LOG2_E;

use super::elementwise::exp2;
use super::tile::products;
use crate::simd::{Block, Job, LANES, Vector, floats, floats_mut, zeroed};

/// Mixes each token's values by how well its query matches their keys.
pub struct Attend<'a> {
    /// For each token, its queries, keys and values, each `width` long.
    pub input: &'a [Block],
    pub width: usize,
    pub heads: usize,
    pub output: &'a mut [Block],
}

impl Job for Attend<'_> {
    #[inline(always)]
    fn run<V: Vector, const ROWS: usize>(self) {
        let Self { input, width, heads, output } = self;
        let (input, output) = (floats(input), floats_mut(output));
        let (tokens, size) = (output.len() / width, width / heads);
        let sharpness = LOG2_E / (size as f32).sqrt();

        let (mut keys, mut values) = (vec![0.0; tokens * size], vec![0.0; size * tokens]);
        let (mut queries, mut mixed, mut scores) = (zeroed(size * LANES), zeroed(size * LANES), zeroed(tokens * LANES));
        for head in (0..width).step_by(size) {
            for (token, row) in input.chunks_exact(3 * width).enumerate() {
                keys[token * size..][..size].copy_from_slice(&row[width + head..][..size]);
                for (dimension, &value) in row[2 * width + head..][..size].iter().enumerate() {
                    values[dimension * tokens + token] = value;
                }
            }
            for (inputs, outputs) in input.chunks(LANES * 3 * width).zip(output.chunks_mut(LANES * width)) {
                for (lane, row) in (0..LANES).zip(inputs.chunks_exact(3 * width)) {
                    for (block, &query) in queries.iter_mut().zip(&row[head..]) {
                        block.0[lane] = query * sharpness;
                    }
                }
                mix::<V, ROWS>(&queries, &keys, &values, &mut scores, &mut mixed);
                for (lane, row) in (0..LANES).zip(outputs.chunks_exact_mut(width)) {
                    for (block, value) in mixed.iter().zip(&mut row[head..]) {
                        *value = block.0[lane];
                    }
                }
            }
        }
    }
}

/// One head for sixteen queries. `keys` has a row for each token, and `values` a row for each dimension.
#[inline(always)]
fn mix<V: Vector, const ROWS: usize>(
    queries: &[Block],
    keys: &[f32],
    values: &[f32],
    scores: &mut [Block],
    mixed: &mut [Block],
) {
    products::<V, ROWS, Block>(
        keys,
        queries,
        #[inline(always)]
        |token, score| scores[token] = score.store(),
    );
    let mut highest = V::splat(f32::MIN);
    for score in &*scores {
        highest = highest.max(V::load(score));
    }
    let mut total = V::splat(0.0);
    for score in &mut *scores {
        let weight = exp2(V::load(score).sub(highest));
        total = total.add(weight);
        *score = weight.store();
    }
    let share = Block(total.store().0.map(f32::recip));
    products::<V, ROWS, Block>(
        values,
        scores,
        #[inline(always)]
        |dimension, sums| mixed[dimension] = sums.mul(V::load(&share)).store(),
    );
}
