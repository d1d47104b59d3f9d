//! The stemmers, the chunker and the index builder. They are in a second wasm, `crates/extras`, fetched on demand.

use std::cell::OnceCell;

use askbook_core::{lend_stemmer, parse_json, to_json};
use askbook_protocol::{ChunkOptions, Problem, code};
use serde_json::Value;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use super::application::Application;
use super::js;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    pub type TextTools;
    #[wasm_bindgen(method)]
    fn stem(this: &TextTools, word: &str, language: &str) -> String;
    #[wasm_bindgen(method, catch, js_name = chunkDocument)]
    fn chunk_document(this: &TextTools, document: &str, options: &str) -> Result<String, JsValue>;
    #[wasm_bindgen(method, catch, js_name = openDocuments)]
    pub fn open_documents(
        this: &TextTools,
        serialized: Option<Vec<u8>>,
        language: Option<String>,
        options: &str,
    ) -> Result<Documents, JsValue>;

    pub type Documents;
    #[wasm_bindgen(method, catch)]
    pub fn chunk(this: &Documents, documents: &str) -> Result<Batch, JsValue>;
    #[wasm_bindgen(method, catch)]
    pub fn upsert(this: &Documents, batch: Batch, vectors: &[f32], token_counts: &[u32]) -> Result<(), JsValue>;
    #[wasm_bindgen(method)]
    pub fn remove(this: &Documents, id: &str) -> bool;
    #[wasm_bindgen(method)]
    pub fn serialize(this: &Documents) -> Vec<u8>;
    #[wasm_bindgen(method, catch)]
    pub fn build(this: &Documents) -> Result<Built, JsValue>;
    #[wasm_bindgen(method)]
    pub fn free(this: &Documents);

    pub type Batch;
    #[wasm_bindgen(method, js_name = texts)]
    fn texts_as_json(this: &Batch, for_embedding: bool) -> String;

    pub type Built;
    #[wasm_bindgen(method)]
    pub fn read(this: &Built, path: &str) -> Option<Vec<u8>>;
    #[wasm_bindgen(method)]
    pub fn free(this: &Built);
}

thread_local!(static LOADED: OnceCell<TextTools> = const { OnceCell::new() });

impl TextTools {
    /// Fetches the wasm if need be. From then on, books in every language can be searched.
    pub async fn load(application: &Application) -> Result<Self, Problem> {
        let loading = JsFuture::from(application.load_text_tools()).await;
        let tools: Self =
            loading.map_err(|error| Problem::new("wasm_unavailable", js::describe(&error)))?.unchecked_into();
        LOADED.with(|loaded| drop(loaded.set(tools.clone())));
        lend_stemmer(|word, language| {
            LOADED.with(|loaded| loaded.get().map(|it| it.stem(word, language)).unwrap_or_default())
        });
        Ok(tools)
    }

    pub fn chunk(&self, document: &Value, options: &ChunkOptions) -> Result<Value, Problem> {
        parse_json(&self.chunk_document(&to_json(document), &to_json(options)).map_err(problem)?).map_err(crashed)
    }
}

impl Batch {
    /// Each passage's text or, `for_embedding`, what an encoder should read of it.
    pub fn texts(&self, for_embedding: bool) -> Result<Vec<String>, Problem> {
        parse_json(&self.texts_as_json(for_embedding)).map_err(crashed)
    }
}

/// Reads what the second wasm threw: a problem or, if it has crashed, an error.
pub fn problem(thrown: JsValue) -> Problem {
    parse_json(&thrown.as_string().unwrap_or_default()).unwrap_or_else(|_| crashed(js::describe(&thrown)))
}

fn crashed(reason: String) -> Problem {
    Problem::new(code::ENGINE_FAILED, format!("Askbook stopped unexpectedly ({reason}). Reload the page."))
}
