//! How documents are cut into passages, and the options of an index that does so at run time.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::index_error::IndexError;

/// How documents are cut into passages, the pieces that are found and cited.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(deny_unknown_fields)]
pub struct ChunkOptions {
    /// The most characters in a passage. Code, tables and formulas stay whole up to this length. Prose is cut sooner,
    /// at about 1,000 characters by default.
    #[schemars(range(min = 1))]
    pub max_chars: usize,
    /// The fewest characters in a passage, unless its whole document is shorter. It may not exceed `maxChars`.
    pub min_chars: usize,
    /// How many characters a passage repeats from the passage before it in the same section. It may be at most half of
    /// `maxChars`.
    pub overlap_chars: usize,
    /// True keeps paragraphs whole. With false, passages are fuller and may end within a paragraph.
    pub prefer_paragraphs: bool,
    /// True cuts a long paragraph between sentences. With false, it may be cut between any two words.
    pub prefer_sentences: bool,
}

impl Default for ChunkOptions {
    fn default() -> Self {
        Self { max_chars: 2000, min_chars: 100, overlap_chars: 0, prefer_paragraphs: true, prefer_sentences: true }
    }
}

impl ChunkOptions {
    /// Refuses lengths that contradict each other.
    pub fn validate(&self) -> Result<(), IndexError> {
        let Self { max_chars: max, min_chars: min, overlap_chars: overlap, .. } = *self;
        Err(IndexError::invalid(if max == 0 || min > max {
            format!("The maximum passage length ({max}) must be positive and at least the minimum ({min}). Change one.")
        } else if overlap > max / 2 {
            format!("The overlap ({overlap}) may be at most half the maximum passage length ({max}). Lower it.")
        } else {
            return Ok(());
        }))
    }
}

/// What an index in memory is made with.
#[derive(Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct MemoryIndexOptions {
    /// The documents' language, as a tag such as `de`. Default: detected.
    #[schemars(length(min = 1))]
    pub language: Option<String>,
    /// How documents are cut into passages.
    pub chunking: Option<ChunkOptions>,
    /// The bytes that `serialize()` gave, to restore an index from. They hold its language, chunking and vectors, but
    /// you must give `embeddings` again.
    #[serde(default, deserialize_with = "serde_bytes::deserialize")]
    #[schemars(extend("tsType" = "Uint8Array"))]
    pub from: Option<Vec<u8>>,
    /// What turns text into vectors, so that the index is searched by meaning too. Default: keywords alone.
    pub embeddings: Option<MemoryEmbeddings>,
}

/// What turns text into vectors for an index in memory.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(deny_unknown_fields)]
pub enum MemoryEmbeddings {
    /// `{ index }` borrows the encoder of a built index, given by its folder's URL, or its path in Node.
    Index {
        /// The index folder's URL, or its path in Node.
        #[schemars(extend("tsType" = "Address"))]
        index: String,
    },
    /// An `EmbeddingModel` calls an OpenAI-compatible service.
    Service(EmbeddingModel),
}

/// A model behind an OpenAI-compatible `/embeddings` endpoint.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(deny_unknown_fields)]
pub struct EmbeddingModel {
    /// The service's base URL, such as `https://example.org/v1`.
    #[schemars(length(min = 1))]
    pub endpoint: String,
    /// The model's name at that service.
    #[schemars(length(min = 1))]
    pub model: String,
    /// The service's key, which is sent to `endpoint` and nowhere else.
    pub api_key: Option<String>,
    /// Shortens each vector to this many numbers. Use it only with a model that is trained for that. Default: the
    /// model's full width.
    #[schemars(range(min = 1))]
    pub dimensions: Option<usize>,
    /// Text to put before each question. Default: the usual prefix for Qwen3-Embedding, E5 and nomic-embed-text.
    pub query_prefix: Option<String>,
}
