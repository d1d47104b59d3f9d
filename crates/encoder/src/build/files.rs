//! The files of a model's folder, and what can be wrong with them.

use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::Xxh3;

pub const CONFIG: &str = "config.json";
pub const WEIGHTS: &str = "model.safetensors";
pub const TOKENIZER: &str = "tokenizer.json";
pub const VOCABULARY: &str = "vocab.txt";
pub const TOKENIZER_CONFIG: &str = "tokenizer_config.json";
pub const SENTENCE_CONFIG: &str = "sentence_bert_config.json";
pub const PROMPTS: &str = "config_sentence_transformers.json";
pub const MODULES: &str = "modules.json";
pub const POOLING: &str = "1_Pooling/config.json";

/// A file that [`Model::from_files`](crate::Model::from_files) may ask for.
#[derive(Debug, Clone, Copy)]
pub struct ModelFile {
    /// Relative to the model's folder or repository, with `/`.
    pub path: &'static str,
    /// Whether every model must have it. One of `tokenizer.json` and `vocab.txt` is needed too.
    pub required: bool,
}

/// Every file worth downloading, the largest last.
pub const MODEL_FILES: &[ModelFile] = &[
    ModelFile { path: CONFIG, required: true },
    ModelFile { path: TOKENIZER, required: false },
    ModelFile { path: VOCABULARY, required: false },
    ModelFile { path: TOKENIZER_CONFIG, required: false },
    ModelFile { path: SENTENCE_CONFIG, required: false },
    ModelFile { path: PROMPTS, required: false },
    ModelFile { path: MODULES, required: false },
    ModelFile { path: POOLING, required: false },
    ModelFile { path: WEIGHTS, required: true },
];

/// Why a model cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum ModelError {
    /// A needed file is not there.
    #[error("the model has no {file}; use a sentence-transformers model with safetensors weights")]
    Missing {
        /// Its path in the model's folder.
        file: &'static str,
    },
    /// A file is cut short, malformed or at odds with the others.
    #[error("the model's {file} is not valid ({reason}); download the model again")]
    Invalid {
        /// Its path in the model's folder.
        file: &'static str,
        /// What is wrong with it.
        reason: String,
    },
    /// The model is valid, but needs something that this encoder does not do.
    #[error(
        "the model uses {feature}, which Askbook cannot run; choose a BERT model with a WordPiece tokenizer, \
         such as sentence-transformers/all-MiniLM-L6-v2, or use remote embeddings"
    )]
    Unsupported {
        /// What it needs.
        feature: String,
    },
}

pub fn invalid(file: &'static str, reason: impl ToString) -> ModelError {
    ModelError::Invalid { file, reason: reason.to_string() }
}

/// Refuses the model, naming `feature`, unless `supported`.
pub fn require(supported: bool, feature: impl FnOnce() -> String) -> Result<(), ModelError> {
    if supported { Ok(()) } else { Err(ModelError::Unsupported { feature: feature() }) }
}

/// Reads a model's files, and hashes all that it reads.
pub struct Files<'a> {
    read: &'a mut dyn FnMut(&str) -> Option<Vec<u8>>,
    hash: Xxh3,
}

impl<'a> Files<'a> {
    pub fn new(read: &'a mut dyn FnMut(&str) -> Option<Vec<u8>>) -> Self {
        Self { read, hash: Xxh3::new() }
    }

    pub fn bytes(&mut self, file: &'static str) -> Option<Vec<u8>> {
        let bytes = (self.read)(file)?;
        self.hash.update(&(bytes.len() as u64).to_le_bytes());
        self.hash.update(&bytes);
        Some(bytes)
    }

    /// `None` if the file is absent.
    pub fn json<T: DeserializeOwned>(&mut self, file: &'static str) -> Result<Option<T>, ModelError> {
        self.bytes(file).map(|bytes| serde_json::from_slice(&bytes).map_err(|error| invalid(file, error))).transpose()
    }

    /// The hash of everything read so far.
    pub fn digest(&self) -> u128 {
        self.hash.digest128()
    }
}
