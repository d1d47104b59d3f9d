//! Self-attention. Lanes hold sixteen queries, so the softmax needs no masks and no sums across lanes.

use std::f32::consts::LOG2_E;

use super::elementwise::exp2;
use super::quantize::WideRows;
use super::tile::Products;
use crate::simd::{Block, Job, LANES, Pairs, Vector, floats_mut, zeroed};

/// What a query's attention weights add up to, at most, as integers. Their products with values then fit in an `i32`.
const TOTAL_WEIGHT: f32 = 32_000.0;

/// Mixes each token's values by how well its query matches their keys.
pub struct Attend<'a> {
    /// Three rows for each token: its queries, keys and values.
    pub input: &'a WideRows,
    pub heads: usize,
    pub output: &'a mut [Block],
}

impl Job for Attend<'_> {
    #[inline(always)]
    fn run<V: Vector, const ROWS: usize>(self) {
        let (scales, output) = (self.input.scales.as_chunks().0, floats_mut(self.output));
        let (input, width) = (self.input.pairs(), output.len() / scales.len());
        let (size, token_length) = (width / self.heads, 3 * width / 2);
        let mut head = Head::new(scales, size);
        for start in (0..width).step_by(size) {
            head.load_keys_and_values(&input[start / 2..], width / 2);
            let blocks = input.chunks(LANES * token_length).zip(scales.chunks(LANES));
            for ((input, scales), output) in blocks.zip(output.chunks_mut(LANES * width)) {
                head.load_queries(&input[start / 2..], token_length, scales);
                head.mix::<V>();
                head.store_mixed(output, width, start);
            }
        }
    }
}

/// The working memory for one head and sixteen queries. Tokens are padded to an even count with a value of zero.
struct Head<'a> {
    /// The query, key and value scale of each token.
    scales: &'a [[f32; 3]],
    largest_value_scale: f32,
    queries: Vec<Pairs>,
    query_scales: Block,
    /// A row for each token.
    keys: Vec<[i16; 2]>,
    /// A row for each dimension.
    values: Vec<i16>,
    scores: Vec<Block>,
    weights: Vec<Pairs>,
    /// The result: a block for each dimension.
    mixed: Vec<Block>,
}

impl<'a> Head<'a> {
    fn new(scales: &'a [[f32; 3]], size: usize) -> Self {
        let padded = scales.len().next_multiple_of(2);
        Self {
            scales,
            largest_value_scale: scales.iter().fold(0.0, |largest, &[_, _, scale]| scale.max(largest)),
            queries: vec![Pairs::default(); size / 2],
            query_scales: Block::default(),
            keys: Vec::new(),
            values: vec![0; size * padded],
            scores: zeroed(padded * LANES),
            weights: vec![Pairs::default(); padded / 2],
            mixed: zeroed(size * LANES),
        }
    }

    /// `input` starts at this head's part of the first query, and its rows are `row_length` pairs long.
    fn load_keys_and_values(&mut self, input: &[[i16; 2]], row_length: usize) {
        let (pairs, padded) = (self.queries.len(), self.scores.len());
        self.keys.clear();
        for (token, rows) in input.chunks(3 * row_length).enumerate() {
            self.keys.extend_from_slice(&rows[row_length..][..pairs]);
            for (dimension, &value) in rows[2 * row_length..][..pairs].as_flattened().iter().enumerate() {
                self.values[dimension * padded + token] = value;
            }
        }
    }

    // Inlined into AVX-512's kernel, this and the next would become scatters and gathers, which are slower than moves.
    #[inline(never)]
    fn load_queries(&mut self, input: &[[i16; 2]], token_length: usize, scales: &[[f32; 3]]) {
        let sharpness = LOG2_E / (self.mixed.len() as f32).sqrt();
        for (lane, (row, [scale, ..])) in (0..LANES).zip(input.chunks(token_length).zip(scales)) {
            self.query_scales.0[lane] = scale * sharpness;
            for (step, &pair) in self.queries.iter_mut().zip(row) {
                step.0[lane] = pair;
            }
        }
    }

    /// Writes each query's result from column `start` of its row. Rows are `width` long.
    #[inline(never)]
    fn store_mixed(&self, output: &mut [f32], width: usize, start: usize) {
        for (lane, row) in (0..LANES).zip(output.chunks_exact_mut(width)) {
            for (block, value) in self.mixed.iter().zip(&mut row[start..]) {
                *value = block.0[lane];
            }
        }
    }

    #[inline(always)]
    fn mix<V: Vector>(&mut self) {
        let (scales, scores) = (self.scales, &mut self.scores[..]);
        V::run(Products { inputs: &self.keys, panel: &self.queries, output: scores });
        let mut highest = V::splat(f32::MIN);
        for (score, &[_, key_scale, _]) in scores.iter_mut().zip(scales) {
            *score = V::load(score).mul(V::load(&self.query_scales)).mul(V::splat(key_scale)).store();
            highest = highest.max(V::load(score));
        }
        // Each value's scale moves into its weight, so that one integer sum covers all the tokens.
        let mut total = V::splat(0.0);
        for (score, &[_, _, value_scale]) in scores.iter_mut().zip(scales) {
            let weight = exp2(V::load(score).sub(highest));
            total = total.add(weight);
            *score = weight.mul(V::splat(value_scale)).store();
        }
        let unit = self.largest_value_scale / TOTAL_WEIGHT;
        let factor = V::load(&Block(total.store().0.map(|total| (total * unit).recip())));
        for ([even, odd], weights) in scores.as_chunks().0.iter().zip(&mut self.weights) {
            *weights = V::load(even).mul(factor).round_with(V::load(odd).mul(factor));
        }
        V::run(Products { inputs: self.values.as_chunks().0, panel: &self.weights, output: &mut self.mixed });
        for sums in &mut self.mixed {
            *sums = V::load(sums).mul(V::splat(unit)).store();
        }
    }
}
