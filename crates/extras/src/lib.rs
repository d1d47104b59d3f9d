//! What few readers need, as a second wasm that the client fetches on demand: the stemmers of languages other than
//! English, the chunker, and the builder behind `createIndex`.
//!
//! Only the client's wasm calls it. It takes and gives the protocol's types as JavaScript values, and throws a `Problem`.

#![cfg(target_arch = "wasm32")]
#![warn(missing_docs)]

use std::cell::RefCell;

use askbook_core::{Analyzer, ChunkedDocument, MemoryIndex, QuantizedVector, chunk};
use askbook_fetch::js::{from_js, to_js};
use askbook_protocol::{ChunkOptions, Document, Passage, Problem};
use js_sys::{Map, Uint8Array};
use wasm_bindgen::prelude::*;

/// The stem of a lower-case word in a book in `language`.
#[wasm_bindgen]
pub fn stem(word: &str, language: &str) -> String {
    // Making an analyzer costs far more than one stem.
    thread_local!(static LAST: RefCell<Option<(String, Analyzer)>> = const { RefCell::new(None) });
    LAST.with_borrow_mut(|last| {
        last.take_if(|(known, _)| known != language);
        last.get_or_insert_with(|| (language.to_owned(), Analyzer::new(language))).1.stem(word)
    })
}

/// A document's passages.
#[wasm_bindgen(js_name = chunkDocument)]
pub fn chunk_document(document: JsValue, options: JsValue) -> Result<JsValue, JsValue> {
    let options: ChunkOptions = from_js(options).map_err(thrown)?;
    options.validate().map_err(thrown)?;
    Ok(to_js(&chunk(&from_js(document).map_err(thrown)?, &options)))
}

/// Documents that can be added and removed.
#[wasm_bindgen]
pub struct Documents(MemoryIndex);

/// Documents that are cut into passages, and wait for their vectors.
#[wasm_bindgen]
pub struct Batch(Vec<ChunkedDocument>);

/// The documents in `serialized`, or else none yet, with this language and these chunking options.
#[wasm_bindgen(js_name = openDocuments)]
pub fn open_documents(
    serialized: Option<Vec<u8>>,
    language: Option<String>,
    options: JsValue,
) -> Result<Documents, JsValue> {
    let index = match serialized {
        Some(bytes) => MemoryIndex::deserialize(&bytes),
        None => MemoryIndex::new(language.as_deref(), from_js(options).map_err(thrown)?),
    };
    index.map(Documents).map_err(thrown)
}

#[wasm_bindgen]
impl Documents {
    /// Cuts a list of documents, without adding them.
    pub fn chunk(&self, documents: JsValue) -> Result<Batch, JsValue> {
        let documents: Vec<Document> = from_js(documents).map_err(thrown)?;
        Ok(Batch(documents.into_iter().map(|document| self.0.chunk(document)).collect()))
    }

    /// Adds a batch. `vectors` holds its passages' vectors end to end. Either list may be empty.
    pub fn upsert(&mut self, mut batch: Batch, vectors: &[f32], token_counts: &[u32]) -> Result<(), JsValue> {
        let width = vectors.len() / batch.passages().count().max(1);
        let (mut vectors, mut token_counts) = (vectors.chunks(width.max(1)), token_counts.iter());
        for document in &mut batch.0 {
            let own = vectors.by_ref().take(document.passages.len());
            document.vectors = own.map(QuantizedVector::new).collect::<Result<_, _>>().map_err(thrown)?;
            for (passage, count) in document.passages.iter_mut().zip(&mut token_counts) {
                passage.token_count = *count;
            }
        }
        self.0.upsert_many(batch.0).map_err(thrown)
    }

    /// Removes a document, and says whether it was there.
    pub fn remove(&mut self, id: &str) -> bool {
        self.0.remove(id)
    }

    /// Bytes for [`open_documents`].
    pub fn serialize(&self) -> Vec<u8> {
        self.0.serialize()
    }

    /// The files of an index of the documents as they are now: the bytes of each, by its path.
    pub fn build(&self) -> Result<Map, JsValue> {
        let files = Map::new();
        for file in self.0.files().map_err(thrown)? {
            files.set(&file.path.into(), &Uint8Array::from(&file.bytes[..]));
        }
        Ok(files)
    }
}

#[wasm_bindgen]
impl Batch {
    /// Each passage's text.
    pub fn texts(&self) -> Vec<String> {
        self.passages().map(|passage| passage.text.clone()).collect()
    }

    /// What an encoder should read of each passage.
    #[wasm_bindgen(js_name = embeddingTexts)]
    pub fn embedding_texts(&self) -> Vec<String> {
        self.passages().map(Passage::embedding_text).collect()
    }

    fn passages(&self) -> impl Iterator<Item = &Passage> {
        self.0.iter().flat_map(|document| &document.passages)
    }
}

fn thrown(error: impl Into<Problem>) -> JsValue {
    to_js(&error.into())
}
