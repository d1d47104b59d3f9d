//! What a search takes and gives.

use crate::{IndexError, Metadata, Passage, Problem};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Serialize, Serializer};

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

/// Narrows a search. A passage must meet every field that is not empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Filter {
    /// Any of these files or folders.
    pub paths: Vec<String>,
    /// Any of these tags.
    pub tags: Vec<String>,
    /// All of these values.
    pub metadata: Metadata,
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
    /// The path or URL of the page being read. It breaks near ties.
    pub current_page: Option<String>,
}

impl Default for SearchOptions {
    fn default() -> Self {
        let (filter, history, current_page) = Default::default();
        Self { top_k: 5, max_chunks_per_document: 2, snippet_chars: 280, filter, history, current_page }
    }
}

impl SearchOptions {
    /// Refuses options that could only give an empty result.
    pub fn validate(&self) -> Result<(), IndexError> {
        if self.top_k == 0 || self.max_chunks_per_document == 0 {
            return Err(IndexError::invalid("topK and maxChunksPerDocument must be at least 1."));
        }
        Ok(())
    }
}

/// How passages were found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Retrieval {
    /// By keywords and meaning.
    Hybrid,
    /// By keywords alone.
    Keyword,
    /// By the application's own search service.
    External,
    /// There was no search.
    #[default]
    None,
}

/// A passage that was found.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Hit {
    /// The passage.
    #[serde(flatten)]
    pub passage: Passage,
    /// From 0 to 1, comparable between questions.
    pub score: f64,
    /// The stretch of the passage with the most of the question's words.
    pub snippet: String,
}

/// What `flatten` would write, but as a struct: a browser then makes each key once, and not again for every hit.
impl Serialize for Hit {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { passage, score, snippet } = self;
        let mut fields = serializer.serialize_struct("Hit", 16 + usize::from(passage.pages.is_some()))?;
        for (key, text) in [
            ("id", &passage.id),
            ("documentId", &passage.document_id),
            ("path", &passage.path),
            ("title", &passage.title),
            ("chapter", &passage.chapter),
            ("section", &passage.section),
            ("url", &passage.url),
            ("text", &passage.text),
            ("snippet", snippet),
        ] {
            fields.serialize_field(key, text)?;
        }
        let Passage { index, start, end, token_count, .. } = passage;
        for (key, number) in [("index", index), ("start", start), ("end", end), ("tokenCount", token_count)] {
            fields.serialize_field(key, number)?;
        }
        if let Some(pages) = &passage.pages {
            fields.serialize_field("pages", pages)?;
        }
        fields.serialize_field("tags", &passage.tags)?;
        fields.serialize_field("metadata", &passage.metadata)?;
        fields.serialize_field("score", score)?;
        fields.end()
    }
}

/// What a search found.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SearchResult {
    /// False when the book does not seem to answer. `hits` then holds the nearest passages.
    pub covered: bool,
    /// How the hits were found.
    pub retrieval: Retrieval,
    /// Best first; ties are in the order of their ids.
    pub hits: Vec<Hit>,
    /// Why the search fell back to keywords, if the encoder failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub notice: Option<Problem>,
}
