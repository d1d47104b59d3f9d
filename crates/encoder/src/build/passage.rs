//! Embeds a book's passages, with a byte for each weight.

use std::sync::Arc;

use super::model::Model;
use super::quantize::round_to_bytes;
use super::tensors::{Affine, Tensor};
use crate::matrix::{Linear, Matrix};
use crate::network::{Embeddings, Frame, Layer, Network};
use crate::simd::{LANES, ones};
use crate::tokenizer::Tokenizer;

/// The build-time encoder. Share one between threads, and give each thread its own passages.
pub struct PassageEncoder {
    tokenizer: Arc<Tokenizer>,
    frame: Frame,
    tokens: Matrix,
    network: Network,
}

impl PassageEncoder {
    /// The unit vector for `text`. Text longer than the model's window is embedded in several, and all of it counts.
    pub fn embed(&self, text: &str) -> Vec<f32> {
        let windows = self.frame.windows(&self.tokenizer.encode(text), self.network.shape.window);
        self.network.embed(&windows, &|id, output| self.tokens.read_row(id as usize, output))
    }

    /// How many tokens `text` has, without the opening and closing tokens.
    pub fn count_tokens(&self, text: &str) -> usize {
        self.tokenizer.encode(text).len()
    }
}

impl Model {
    /// Makes the encoder for passages, which outlives the model and takes a quarter of its memory.
    pub fn passage_encoder(&self) -> PassageEncoder {
        PassageEncoder {
            tokenizer: Arc::clone(&self.tokenizer),
            frame: self.passage_frame.clone(),
            tokens: self.byte_table(&self.tensors.tokens, self.tokenizer.vocabulary.len()),
            network: self.byte_network(),
        }
    }

    pub(super) fn byte_network(&self) -> Network {
        let (tensors, sizes) = (&self.tensors, self.shape.linear_sizes());
        let layers = tensors.layers.iter().map(|layer| Layer {
            linears: std::array::from_fn(|index| self.byte_linear(&layer.linears[index], sizes[index])),
            norms: layer.norms.each_ref().map(|norm| tensors.read_norm(norm)),
        });
        let embeddings = self.embeddings(self.byte_table(&tensors.positions, self.shape.window));
        Network { shape: self.shape, embeddings, layers: layers.collect() }
    }

    pub(super) fn embeddings(&self, positions: Matrix) -> Embeddings {
        let tensors = &self.tensors;
        Embeddings { positions, segment: tensors.stack([&tensors.segment]), norm: tensors.read_norm(&tensors.norm) }
    }

    fn byte_table(&self, table: &Tensor, rows: usize) -> Matrix {
        let panels = (0..rows).step_by(LANES).map(|first| self.tensors.rows(table, first..rows.min(first + LANES)));
        round_to_bytes(panels, rows, self.shape.hidden)
    }

    fn byte_linear(&self, stacked: &[Affine], (rows, columns): (usize, usize)) -> Linear {
        let panels = stacked.iter().flat_map(|affine| {
            let firsts = (0..rows / stacked.len()).step_by(LANES);
            firsts.map(|first| self.tensors.rows(&affine.weight, first..first + LANES))
        });
        Linear {
            input_scales: ones(columns),
            matrix: round_to_bytes(panels, rows, columns),
            bias: self.tensors.stack(stacked.iter().map(|affine| &affine.bias)),
        }
    }
}
