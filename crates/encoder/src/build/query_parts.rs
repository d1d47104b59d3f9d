//! Makes the parts that a [`QueryEncoder`](crate::QueryEncoder) loads.

use std::cmp::Reverse;

use super::calibrate;
use super::model::Model;
use super::quantize::{pack_linear, pack_table};
use crate::network::Layer;
use crate::parts::{self, BOOK_PART, MODEL_PART, SHARD_ROWS, TokenRows};
use crate::tokenizer::CONTINUATION;

/// How many token rows a reader downloads up front: 0.95 MB at 384 dimensions.
const BOOK_ROWS: usize = 4608;

/// One row in this many goes to the language's commonest words, whether or not the book uses them.
const COMMON_SHARE: usize = 8;

/// A named byte string for the index to store and hand back.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Part {
    /// Lower-case letters, digits and hyphens.
    pub name: String,
    /// Opaque to callers.
    pub bytes: Vec<u8>,
    /// Whether loading needs it. The others are fetched for questions with rare tokens.
    pub eager: bool,
}

impl Model {
    /// Every part of the query encoder for a book with these texts.
    pub fn query_parts<'a>(&self, book: impl IntoIterator<Item = &'a str>) -> Vec<Part> {
        let mut parts = self.shared_parts();
        parts.push(self.book_part(book));
        parts
    }

    /// The parts that depend on the model alone. They take about a second: cache them by [`Model::fingerprint`].
    pub fn shared_parts(&self) -> Vec<Part> {
        let (tensors, shape) = (&self.tensors, &self.shape);
        let positions = pack_table(&tensors.rows(&tensors.positions, 0..shape.window), shape.hidden);
        let header = parts::write_header(shape, &self.tokenizer, &self.query_frame, &self.embeddings(positions));
        let mut parts = vec![Part { name: MODEL_PART.into(), bytes: header, eager: true }];

        for (index, (layer, inputs)) in tensors.layers.iter().zip(calibrate::measure(self).chunks(4)).enumerate() {
            let linears = std::array::from_fn(|index| {
                let stacked = &layer.linears[index];
                let bias = tensors.stack(stacked.iter().map(|affine| &affine.bias));
                pack_linear(&tensors.stack(stacked.iter().map(|affine| &affine.weight)), bias, &inputs[index])
            });
            let layer = Layer { linears, norms: layer.norms.each_ref().map(|norm| tensors.read_norm(norm)) };
            parts.push(Part { name: parts::layer_name(index), bytes: parts::write_layer(&layer), eager: true });
        }

        let ids: Vec<u32> = (0..self.tokenizer.vocabulary.len() as u32).collect();
        for (index, ids) in ids.chunks(SHARD_ROWS).enumerate() {
            parts.push(Part { name: parts::shard_name(index), bytes: self.token_rows(ids.to_vec()), eager: false });
        }
        parts
    }

    /// The part named [`BOOK_PART`]: the rows of the commonest tokens and of those that the book uses most.
    pub fn book_part<'a>(&self, book: impl IntoIterator<Item = &'a str>) -> Part {
        let vocabulary = &self.tokenizer.vocabulary;
        let rows = BOOK_ROWS.min(vocabulary.len() / 2);
        let mut counts = vec![0_u64; vocabulary.len()];
        for id in book.into_iter().flat_map(|text| self.tokenize(text)) {
            counts[id as usize] += 1;
        }

        // WordPiece vocabularies list single characters first, then longer pieces from the commonest down.
        let piece = |id: u32| vocabulary.token(id).trim_start_matches(CONTINUATION);
        let is_word = |id: u32| piece(id).chars().nth(1).is_some() && !piece(id).starts_with('[');
        let mut ids: Vec<u32> = (0..vocabulary.len() as u32).collect();
        let typed = ids.iter().copied().filter(|&id| piece(id).len() == 1);
        let common = ids.iter().copied().filter(|&id| is_word(id)).take(rows / COMMON_SHARE);
        let framing =
            self.query_frame.opening.iter().copied().chain([self.query_frame.closing, self.tokenizer.unknown]);
        for id in typed.chain(common).chain(framing) {
            counts[id as usize] = u64::MAX;
        }

        ids.sort_by_cached_key(|&id| (Reverse(counts[id as usize]), !is_word(id)));
        ids.truncate(rows);
        ids.sort_unstable();
        Part { name: BOOK_PART.into(), bytes: self.token_rows(ids), eager: true }
    }

    fn token_rows(&self, ids: Vec<u32>) -> Vec<u8> {
        let rows = self.tensors.rows(&self.tensors.tokens, ids.iter().map(|&id| id as usize));
        parts::write_token_rows(&TokenRows { rows: pack_table(&rows, self.shape.hidden), ids })
    }
}
