//! How documents are cut into passages, and the options of an index that does so at run time.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::index_error::IndexError;

/// How long passages are. Lengths count characters.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(deny_unknown_fields)]
pub struct ChunkOptions {
    /// No passage is longer. Code, tables and formulas stay whole up to this length; prose is cut sooner.
    #[schemars(range(min = 1))]
    pub max_chars: usize,
    /// No passage is shorter, unless its whole document is.
    pub min_chars: usize,
    /// How much of the passage before it, in the same section, a passage repeats.
    pub overlap_chars: usize,
    /// Keep paragraphs whole. Without it, passages are fuller and may end within a paragraph.
    pub prefer_paragraphs: bool,
    /// Cut a paragraph between sentences. Without it, any gap between words will do.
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
    /// A tag such as `de`. By default it is detected.
    #[schemars(length(min = 1))]
    pub language: Option<String>,
    /// How documents are cut.
    pub chunking: Option<ChunkOptions>,
    /// Bytes from `serialize`, to start from. They hold their own language and chunking.
    #[serde(default, deserialize_with = "serde_bytes::deserialize")]
    #[schemars(extend("tsType" = "Uint8Array"))]
    pub from: Option<Vec<u8>>,
    /// Adds meaning to keywords.
    pub embeddings: Option<MemoryEmbeddings>,
}

/// What gives an index in memory its vectors.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(deny_unknown_fields)]
pub enum MemoryEmbeddings {
    /// The encoder of a built index.
    Index {
        /// The index folder's URL, or its path in Node.
        #[schemars(extend("tsType" = "Address"))]
        index: String,
    },
    /// An OpenAI-compatible service.
    Service(EmbeddingModel),
}

/// A model behind an OpenAI-compatible `/embeddings` endpoint.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(deny_unknown_fields)]
pub struct EmbeddingModel {
    /// A base URL such as `https://example.org/v1`.
    #[schemars(length(min = 1))]
    pub endpoint: String,
    /// The model's name there.
    #[schemars(length(min = 1))]
    pub model: String,
    /// Sent to the endpoint and nowhere else.
    pub api_key: Option<String>,
    /// Vectors are cut to this width.
    #[schemars(range(min = 1))]
    pub dimensions: Option<usize>,
    /// Put before each question. By default, the prefix that the model's family is known to need.
    pub query_prefix: Option<String>,
}
