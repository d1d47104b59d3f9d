//! What a caller asks of a build.

use askbook_core::ChunkOptions;
use askbook_protocol::indexing::Remote;

use crate::model::DEFAULT_MODEL;
use crate::read::Input;

/// What to index, and how.
#[derive(Debug, Clone)]
pub struct IndexOptions {
    /// The pages.
    pub input: Input,
    /// The folder to write.
    pub out: String,
    /// Globs of paths to leave out.
    pub exclude: Vec<String>,
    /// A language tag. Without one it is detected.
    pub language: Option<String>,
    /// How long passages are.
    pub chunking: ChunkOptions,
    /// What makes the vectors.
    pub encoder: Encoder,
    /// Where the browser's encoder files go, relative to `out`. By default, `model`.
    pub encoder_folder: Option<String>,
    /// Where models and vectors are kept between runs. By default, in the user's cache folder.
    pub cache: Option<String>,
    /// How many threads embed. By default, one for each core.
    pub threads: Option<usize>,
    /// Fail, and write nothing, if any file earns a warning.
    pub strict: bool,
}

impl IndexOptions {
    /// The defaults.
    pub fn new(input: Input, out: &str) -> Self {
        Self {
            input,
            out: out.into(),
            exclude: Vec::new(),
            language: None,
            chunking: ChunkOptions::default(),
            encoder: Encoder::named(None),
            encoder_folder: None,
            cache: None,
            threads: None,
            strict: false,
        }
    }
}

/// What makes an index's vectors.
#[derive(Debug, Clone)]
pub enum Encoder {
    /// Nothing: the index has keywords alone.
    None,
    /// A model that also runs in the browser: its name on Hugging Face, or its folder.
    Local(String),
    /// A service.
    Remote(Remote),
}

impl Encoder {
    /// The model of this name or folder, the default one, or none for `none`.
    pub fn named(name: Option<String>) -> Self {
        match name {
            Some(name) if name.eq_ignore_ascii_case("none") => Self::None,
            name => Self::Local(name.unwrap_or(DEFAULT_MODEL.into())),
        }
    }
}
