//! How a search gets the vector of a query.

use askbook_protocol::Problem;

/// Turns a question into a vector like those of the index's passages.
pub trait Embedder {
    /// The vector of `text`. If this fails, the search goes on with keywords and reports the problem.
    async fn embed(&self, text: &str) -> Result<Vec<f32>, Problem>;

    /// Whether the model has this lower-case word whole in its vocabulary. Such a word is not taken for a typo.
    fn knows_word(&self, _word: &str) -> bool {
        false
    }
}

/// The type to name for a search on keywords alone: `None::<&NoEmbedder>`.
pub enum NoEmbedder {}

impl Embedder for NoEmbedder {
    async fn embed(&self, _: &str) -> Result<Vec<f32>, Problem> {
        match *self {}
    }
}
