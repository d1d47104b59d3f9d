//! The encoder as wasm: for questions in browsers and Node, and for passages in the npm indexer's threads.
//!
//! It is built twice, with and without relaxed SIMD. No export is async, so one script binds both builds.

#![cfg(target_arch = "wasm32")]
#![warn(missing_docs)]

use askbook_encoder::{Model, PassageEncoder, QueryEncoder};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// A model's folder.
    pub type ModelFolder;

    /// Throws if the model has no such file.
    #[wasm_bindgen(method, catch)]
    fn read(this: &ModelFolder, file: &str) -> Result<Vec<u8>, JsValue>;
}

/// Embeds passages with a model from Hugging Face.
#[wasm_bindgen]
pub struct PassageEmbedder(PassageEncoder);

#[wasm_bindgen]
impl PassageEmbedder {
    /// Loads the model.
    #[wasm_bindgen(constructor)]
    pub fn new(folder: &ModelFolder) -> Result<Self, JsError> {
        Ok(Self(Model::from_files(|file| folder.read(file).ok())?.passage_encoder()))
    }

    /// The vector of `text`.
    pub fn embed(&self, text: &str) -> Vec<f32> {
        self.0.embed(text)
    }
}

/// Embeds questions with the parts that an index carries. Its methods are those of the engine's `LocalModel`.
#[wasm_bindgen]
#[derive(Default)]
pub struct QueryEmbedder(QueryEncoder);

#[wasm_bindgen]
#[allow(missing_docs, reason = "the methods of `QueryEncoder` describe them")]
impl QueryEmbedder {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    #[wasm_bindgen(js_name = missingParts)]
    pub fn missing_parts(&self, text: &str) -> Vec<String> {
        self.0.missing_parts(text)
    }

    #[wasm_bindgen(js_name = addPart)]
    pub fn add_part(&mut self, name: &str, bytes: &[u8]) -> bool {
        self.0.add_part(name, bytes).is_ok()
    }

    pub fn embed(&self, text: &str) -> Option<Vec<f32>> {
        self.0.embed(text).ok()
    }

    #[wasm_bindgen(js_name = countTokens)]
    pub fn count_tokens(&self, text: &str) -> usize {
        self.0.count_tokens(text)
    }

    #[wasm_bindgen(js_name = knowsWord)]
    pub fn knows_word(&self, word: &str) -> bool {
        self.0.knows_word(word)
    }
}
