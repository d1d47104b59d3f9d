//! Embeds passages in the worker threads of the npm package. It is apart from the indexer's large wasm so that it can
//! come in two builds, with and without relaxed SIMD. `www/src/indexer/embedder.ts` is the other half.

#![cfg(target_arch = "wasm32")]
#![warn(missing_docs)]

use askbook_encoder::{Model, PassageEncoder};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// A model's folder.
    pub type ModelFolder;

    /// Throws if the model has no such file.
    #[wasm_bindgen(method, catch)]
    fn read(this: &ModelFolder, file: &str) -> Result<Vec<u8>, JsValue>;
}

/// The encoder of one thread.
#[wasm_bindgen]
pub struct Embedder(PassageEncoder);

#[wasm_bindgen]
impl Embedder {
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
