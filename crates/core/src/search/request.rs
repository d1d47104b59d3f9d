//! What a search is given: its options, and a way to embed the question.

use askbook_protocol::QueryOptions;
use serde::{Deserialize, Serialize};

use crate::{Filter, IndexError, Problem};

/// Each costs a run of the encoder.
const MOST_QUERIES: usize = 8;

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

/// How to search. To cancel a search, drop its future.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct SearchOptions {
    /// The most hits to return.
    pub top_k: usize,
    /// The most hits from one document.
    pub max_chunks_per_document: usize,
    /// The longest that a snippet may be.
    pub snippet_chars: usize,
    /// Which passages may be hits.
    pub filter: Filter,
    /// Earlier questions of the conversation, oldest first.
    pub history: Vec<String>,
    /// Further wordings of the question, which are fused with it.
    pub queries: Vec<String>,
    /// The path or URL of the page being read. It breaks near ties.
    pub current_page: Option<String>,
}

impl Default for SearchOptions {
    fn default() -> Self {
        let (filter, history, queries, current_page) = Default::default();
        Self { top_k: 5, max_chunks_per_document: 2, snippet_chars: 280, filter, history, queries, current_page }
    }
}

impl SearchOptions {
    /// Refuses options that could only give an empty result, or would cost too much.
    pub fn validate(&self) -> Result<(), IndexError> {
        if self.top_k == 0 || self.max_chunks_per_document == 0 {
            return Err(IndexError::invalid("topK and maxChunksPerDocument must be at least 1."));
        }
        if self.queries.len() > MOST_QUERIES {
            return Err(IndexError::invalid(format!("A search takes at most {MOST_QUERIES} queries. Give fewer.")));
        }
        Ok(())
    }

    pub(super) fn validate_with(&self, question: &str) -> Result<(), IndexError> {
        self.validate()?;
        if question.trim().is_empty() {
            return Err(IndexError::invalid("The question is empty. Give some words to search for."));
        }
        Ok(())
    }
}

impl From<QueryOptions> for SearchOptions {
    /// Fills in the defaults.
    fn from(QueryOptions { ranking, history, queries }: QueryOptions) -> Self {
        let defaults = Self::default();
        Self {
            top_k: ranking.top_k.unwrap_or(defaults.top_k),
            max_chunks_per_document: ranking.max_chunks_per_document.unwrap_or(defaults.max_chunks_per_document),
            snippet_chars: ranking.snippet_chars.unwrap_or(defaults.snippet_chars),
            filter: ranking.filter.unwrap_or_default(),
            history,
            queries,
            current_page: ranking.current_page,
        }
    }
}
