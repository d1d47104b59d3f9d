//! A document with its passages and their vectors.

use crate::{QuantizedVector, chunk};
use askbook_protocol::{ChunkOptions, Document, IndexError, Passage};

/// A document, ready to be indexed.
#[derive(Clone, Debug, PartialEq)]
pub struct ChunkedDocument {
    /// The document.
    pub document: Document,
    /// Its passages. A caller with a tokenizer sets their `token_count`.
    pub passages: Vec<Passage>,
    /// One for each passage's [`embedding_text`](Passage::embedding_text), or none in an index of keywords only.
    pub vectors: Vec<QuantizedVector>,
}

impl ChunkedDocument {
    /// Cuts `document` into passages, which have no vectors yet.
    pub fn new(document: Document, options: &ChunkOptions) -> Self {
        Self { passages: chunk(&document, options), document, vectors: Vec::new() }
    }

    /// Refuses a document without an id, or without a vector of `dimensions` for each passage.
    pub(crate) fn validate(&self, dimensions: Option<usize>) -> Result<(), IndexError> {
        let id = &self.document.id;
        if id.is_empty() {
            return Err(IndexError::invalid("A document has no id. Give each one a unique, non-empty id."));
        }
        let expected = if dimensions.is_some() { self.passages.len() } else { 0 };
        if self.vectors.len() != expected || self.vectors.iter().any(|vector| Some(vector.dimensions()) != dimensions) {
            return Err(IndexError::invalid(format!(
                "The vectors of \"{id}\" do not fit the index. Embed every passage, or none, with one model."
            )));
        }
        Ok(())
    }
}
