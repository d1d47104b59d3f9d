//! The BERT forward pass, from token ids to one unit vector.

use crate::matrix::{Linear, Matrix, SPAN};
use crate::ops::{AddAndNormalize, Attend, ByteRows, Gelu, Multiply, Norm, RoundToBytes, RoundWide, WideRows};
use crate::simd::{Block, LANES, floats, floats_mut, run, run_on_bytes, zeroed};

/// How the vectors of a window's tokens become one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pooling {
    Mean,
    FirstToken,
}

/// A model's sizes and settings.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub hidden: usize,
    pub intermediate: usize,
    pub heads: usize,
    pub layers: usize,
    /// The most tokens in one pass, the opening and closing ones included.
    pub window: usize,
    pub epsilon: f32,
    pub pooling: Pooling,
}

impl Shape {
    /// The longest window that we run. Attention's cost grows with its square.
    pub const MAX_WINDOW: usize = 512;

    /// Whether the kernels can run this shape, in bounded memory.
    pub fn is_supported(&self) -> bool {
        let fits = |size: usize, limit: usize| (1..=limit).contains(&size) && size.is_multiple_of(SPAN);
        fits(self.hidden, 2048)
            && fits(self.intermediate, 8192)
            && (self.hidden / 2).is_multiple_of(self.heads)
            && (1..=48).contains(&self.layers)
            && (8..=Self::MAX_WINDOW).contains(&self.window)
            && (0.0..1.0).contains(&self.epsilon)
    }

    /// The rows and columns of each of a layer's [`Layer::linears`].
    pub fn linear_sizes(&self) -> [(usize, usize); 4] {
        let Self { hidden, intermediate, .. } = *self;
        [(3 * hidden, hidden), (hidden, hidden), (intermediate, hidden), (hidden, intermediate)]
    }
}

/// One transformer layer.
pub struct Layer {
    /// In the order that they run: queries, keys and values together; attention output; expansion; contraction.
    pub linears: [Linear; 4],
    /// After attention, and after the feed-forward step.
    pub norms: [Norm; 2],
}

/// What is added to tokens before the first layer.
pub struct Embeddings {
    pub positions: Matrix,
    /// The vector for "first sentence", which every token gets.
    pub segment: Vec<Block>,
    pub norm: Norm,
}

/// The special tokens around each window of text.
#[derive(Clone)]
pub struct Frame {
    /// `[CLS]`, then the model's prompt if it has one. At most half a window.
    pub opening: Vec<u32>,
    /// `[SEP]`.
    pub closing: u32,
}

impl Frame {
    /// Cuts `ids` into the fewest windows of nearly equal size, and frames each. No ids give one empty window.
    pub fn windows(&self, ids: &[u32], window: usize) -> Vec<Vec<u32>> {
        let count = ids.len().div_ceil(window - self.opening.len() - 1).max(1);
        let mut rest = ids;
        let mut windows = Vec::new();
        for left in (1..=count).rev() {
            let (text, after) = rest.split_at(rest.len().div_ceil(left));
            windows.push([&self.opening, text, &[self.closing]].concat());
            rest = after;
        }
        windows
    }
}

/// Writes the embedding of a token id.
pub type TokenRows<'a> = &'a dyn Fn(u32, &mut [Block]);

/// A whole model but for its token table, which the browser holds only in part.
pub struct Network {
    pub shape: Shape,
    pub embeddings: Embeddings,
    pub layers: Vec<Layer>,
}

impl Network {
    /// The direction of the mean of the windows' unit vectors, weighted by their lengths.
    pub fn embed(&self, windows: &[Vec<u32>], token_rows: TokenRows) -> Vec<f32> {
        let hidden = self.shape.hidden;
        let mut total = vec![0.0; hidden];
        for ids in windows {
            let states = self.forward(ids, token_rows, &mut |_| ());
            let pooled_tokens = if self.shape.pooling == Pooling::Mean { ids.len() } else { 1 };
            let mut pooled = vec![0.0; hidden];
            for state in floats(&states).chunks_exact(hidden).take(pooled_tokens) {
                add(&mut pooled, state);
            }
            set_length(&mut pooled, ids.len() as f32);
            add(&mut total, &pooled);
        }
        set_length(&mut total, 1.0);
        total
    }

    /// The last layer's state for each token. `observe` sees the input of each linear layer in turn.
    pub fn forward(&self, ids: &[u32], token_rows: TokenRows, observe: &mut dyn FnMut(&[Block])) -> Vec<Block> {
        let Shape { hidden, intermediate, heads, epsilon, .. } = self.shape;
        let (mut states, mut update) = (zeroed(ids.len() * hidden), zeroed(ids.len() * hidden));
        let rows = states.chunks_exact_mut(hidden / LANES).zip(update.chunks_exact_mut(hidden / LANES));
        for (position, (&id, (token, place))) in ids.iter().zip(rows).enumerate() {
            token_rows(id, token);
            self.embeddings.positions.read_row(position, place);
            add(floats_mut(place), floats(&self.embeddings.segment));
        }
        run(AddAndNormalize { rows: &mut states, addend: &update, norm: &self.embeddings.norm, epsilon });

        let (mut rounded, mut projections) = (ByteRows::default(), WideRows::default());
        let mut apply = |linear: &Linear, input: &[Block], output: &mut [Block]| {
            observe(input);
            run(RoundToBytes { input, column_scales: &linear.input_scales, largest: i8::MAX, output: &mut rounded });
            run_on_bytes(Multiply { input: &rounded, linear, output });
        };
        let mut wide = zeroed(ids.len() * intermediate.max(3 * hidden));
        for Layer { linears: [project, merge, expand, contract], norms } in &self.layers {
            let projected = &mut wide[..3 * states.len()];
            apply(project, &states, projected);
            run(RoundWide { input: projected, width: hidden / LANES, output: &mut projections });
            run(Attend { input: &projections, heads, output: &mut update });
            let merged = &mut wide[..states.len()];
            apply(merge, &update, merged);
            run(AddAndNormalize { rows: &mut states, addend: merged, norm: &norms[0], epsilon });

            let expanded = &mut wide[..ids.len() * intermediate / LANES];
            apply(expand, &states, expanded);
            run(Gelu(expanded));
            apply(contract, expanded, &mut update);
            run(AddAndNormalize { rows: &mut states, addend: &update, norm: &norms[1], epsilon });
        }
        states
    }
}

fn add(total: &mut [f32], addend: &[f32]) {
    for (total, addend) in total.iter_mut().zip(addend) {
        *total += addend;
    }
}

fn set_length(vector: &mut [f32], length: f32) {
    let factor = length / vector.iter().map(|value| value * value).sum::<f32>().sqrt().max(1e-15);
    for value in vector {
        *value *= factor;
    }
}
