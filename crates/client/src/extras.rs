//! The stemmers, the chunker and the index builder. They are in a wasm of their own, `crates/extras`, fetched on demand.

use std::cell::OnceCell;

use askbook_core::{lend_stemmer, needs_stemmer};
use askbook_fetch::js::{describe, from_js, to_js};
use askbook_protocol::{ChunkOptions, Document, Passage, Problem, code};
use js_sys::Map;
use wasm_bindgen::prelude::*;

use crate::application::Application;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    pub type Extras;
    #[wasm_bindgen(method)]
    fn stem(this: &Extras, word: &str, language: &str) -> String;
    #[wasm_bindgen(method, catch, js_name = chunkDocument)]
    fn chunk_document(this: &Extras, document: JsValue, options: JsValue) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch, js_name = openDocuments)]
    pub fn open_documents(
        this: &Extras,
        serialized: Option<Vec<u8>>,
        language: Option<String>,
        options: JsValue,
    ) -> Result<Documents, JsValue>;

    pub type Documents;
    #[wasm_bindgen(method, catch)]
    pub fn chunk(this: &Documents, documents: JsValue) -> Result<Batch, JsValue>;
    #[wasm_bindgen(method, catch)]
    pub fn upsert(this: &Documents, batch: Batch, vectors: &[f32], token_counts: &[u32]) -> Result<(), JsValue>;
    #[wasm_bindgen(method)]
    pub fn remove(this: &Documents, id: &str) -> bool;
    #[wasm_bindgen(method)]
    pub fn serialize(this: &Documents) -> Vec<u8>;
    #[wasm_bindgen(method, catch)]
    pub fn build(this: &Documents) -> Result<Map, JsValue>;
    #[wasm_bindgen(method)]
    pub fn free(this: &Documents);

    pub type Batch;
    #[wasm_bindgen(method)]
    pub fn texts(this: &Batch) -> Vec<String>;
    #[wasm_bindgen(method, js_name = embeddingTexts)]
    pub fn embedding_texts(this: &Batch) -> Vec<String>;
}

thread_local!(static LOADED: OnceCell<Extras> = const { OnceCell::new() });

impl Extras {
    /// Fetches the wasm if need be. From then on, books in every language can be searched.
    pub async fn load(application: &Application) -> Result<Self, Problem> {
        let extras: Self = application.load_module("extras").await?;
        LOADED.with(|loaded| drop(loaded.set(extras.clone())));
        lend_stemmer(|word, language| {
            LOADED.with(|loaded| loaded.get().map(|it| it.stem(word, language)).unwrap_or_default())
        });
        Ok(extras)
    }

    /// Fetches it if a book in `language` needs one of its stemmers.
    pub async fn load_stemmer(language: &str, application: &Application) -> Result<(), Problem> {
        if needs_stemmer(language) {
            Self::load(application).await?;
        }
        Ok(())
    }

    pub fn chunk(&self, document: &Document, options: &ChunkOptions) -> Result<Vec<Passage>, Problem> {
        from_js(self.chunk_document(to_js(document), to_js(options)).map_err(problem)?)
    }
}

/// Reads what the other wasm threw: a problem or, if it has crashed, an error.
pub fn problem(thrown: JsValue) -> Problem {
    let crash = format!("Askbook stopped unexpectedly ({}). Reload the page.", describe(&thrown));
    from_js(thrown).unwrap_or_else(|_| Problem::new(code::ENGINE_FAILED, crash))
}
