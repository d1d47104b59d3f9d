//! A checked model, from which both encoders are made.

use std::sync::Arc;

use super::config::Config;
use super::files::{Files, ModelError, WEIGHTS};
use super::tensors::Tensors;
use super::wordpiece::{frame, has_only_english, read_tokenizer};
use crate::network::{Frame, Shape};
use crate::tokenizer::Tokenizer;

/// Raise this whenever a change alters any vector or part, so that caches are not reused.
const ARITHMETIC_VERSION: u8 = 2;

/// A BERT sentence model as Hugging Face stores it. It keeps the weights file in memory.
pub struct Model {
    pub(super) shape: Shape,
    pub(super) tokenizer: Arc<Tokenizer>,
    pub(super) query_frame: Frame,
    pub(super) passage_frame: Frame,
    pub(super) tensors: Tensors,
    fingerprint: String,
}

impl Model {
    /// Reads and checks a model. `read` gives the bytes of one of [`MODEL_FILES`](crate::MODEL_FILES), or `None` if
    /// the model has no such file. The weights are asked for last, and only if the model is supported.
    pub fn from_files(mut read: impl FnMut(&str) -> Option<Vec<u8>>) -> Result<Self, ModelError> {
        let mut files = Files::new(&mut read);
        let Config { shape, lowercase, query_prompt, passage_prompt } = Config::read(&mut files)?;
        let tokenizer = Arc::new(read_tokenizer(&mut files, lowercase)?);
        let query_frame = frame(&tokenizer, &query_prompt, shape.window)?;
        let passage_frame = frame(&tokenizer, &passage_prompt, shape.window)?;
        let weights = files.bytes(WEIGHTS).ok_or(ModelError::Missing { file: WEIGHTS })?;
        let tensors = Tensors::new(weights, &shape, tokenizer.vocabulary.len())?;
        let fingerprint = format!("{ARITHMETIC_VERSION:02x}{:032x}", files.digest());
        Ok(Self { shape, tokenizer, query_frame, passage_frame, tensors, fingerprint })
    }

    /// The length of the vectors.
    pub fn dimensions(&self) -> usize {
        self.shape.hidden
    }

    /// Whether the vocabulary covers only English. Such a model cannot rank text in other languages.
    pub fn is_english_only(&self) -> bool {
        has_only_english(&self.tokenizer.vocabulary)
    }

    /// Hexadecimal digits that change with the model's files or this crate's arithmetic, and with nothing else:
    /// a key for caches of vectors and parts.
    pub fn fingerprint(&self) -> &str {
        &self.fingerprint
    }

    /// The token ids of `text`, without the opening and closing tokens.
    pub fn tokenize(&self, text: &str) -> Vec<u32> {
        self.tokenizer.encode(text)
    }

    /// How many tokens `text` has, without the opening and closing tokens.
    pub fn count_tokens(&self, text: &str) -> usize {
        self.tokenize(text).len()
    }
}
