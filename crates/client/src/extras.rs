//! The second wasm, `crates/extras`, as this one sees it.

use std::cell::OnceCell;

use askbook_core::{Problem, lend_stemmer, parse_json};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use crate::host::Host;
use crate::js;

#[wasm_bindgen]
extern "C" {
    #[derive(Clone)]
    pub type Extras;
    #[wasm_bindgen(method)]
    fn stem(this: &Extras, word: &str, language: &str) -> String;
    #[wasm_bindgen(method, catch, js_name = chunkDocument)]
    pub fn chunk_document(this: &Extras, document: &str, options: &str) -> Result<String, JsValue>;
    #[wasm_bindgen(method, catch, js_name = openDocuments)]
    pub fn open_documents(
        this: &Extras,
        serialized: &JsValue,
        language: &JsValue,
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
    pub fn serialize(this: &Documents) -> JsValue;
    #[wasm_bindgen(method, catch)]
    pub fn build(this: &Documents) -> Result<Built, JsValue>;
    #[wasm_bindgen(method)]
    pub fn free(this: &Documents);

    pub type Batch;
    #[wasm_bindgen(method)]
    pub fn texts(this: &Batch, for_embedding: bool) -> String;

    pub type Built;
    #[wasm_bindgen(method)]
    pub fn read(this: &Built, path: &str) -> Option<Vec<u8>>;
    #[wasm_bindgen(method)]
    pub fn free(this: &Built);
}

thread_local!(static LOADED: OnceCell<Extras> = const { OnceCell::new() });

impl Extras {
    /// Fetches the wasm if need be. From then on, books in every language can be searched.
    pub async fn load(host: &Host) -> Result<Self, Problem> {
        let loading = JsFuture::from(host.extras()).await;
        let extras: Self =
            loading.map_err(|error| Problem::new("wasm_unavailable", js::describe(&error)))?.unchecked_into();
        LOADED.with(|loaded| drop(loaded.set(extras.clone())));
        lend_stemmer(|word, language| {
            LOADED.with(|loaded| loaded.get().map(|it| it.stem(word, language)).unwrap_or_default())
        });
        Ok(extras)
    }
}

/// Reads what the second wasm threw: a problem as JSON or, if it has crashed, an error.
pub fn problem(thrown: JsValue) -> Problem {
    let crash = |_| format!("Askbook stopped unexpectedly ({}). Reload the page.", js::describe(&thrown));
    parse_json(&thrown.as_string().unwrap_or_default())
        .unwrap_or_else(|reason| Problem::new("engine_failed", crash(reason)))
}
