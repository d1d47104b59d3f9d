//! What few readers need, as a second wasm that the client fetches on demand: the stemmers of languages other than
//! English, the chunker, and the builder behind `createIndex`.
//!
//! Documents, options and passages come and go as the protocol's types, and what it throws is a `Problem`.

#![warn(missing_docs)]

use std::cell::RefCell;

use askbook_core::{
    Analyzer, ChunkOptions, ChunkedDocument, Document, MANIFEST_NAME, MemoryFiles, MemoryIndex, Passage, Problem,
    QuantizedVector, chunk, to_json,
};
use serde::Serialize;
use serde_wasm_bindgen::{Serializer, from_value, to_value};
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
    let options: ChunkOptions = from_value(options)?;
    options.validate().map_err(problem)?;
    Ok(chunk(&from_value(document)?, &options).serialize(&Serializer::json_compatible())?)
}

/// Documents that can be added and removed.
#[wasm_bindgen]
pub struct Documents(MemoryIndex);

/// Documents that are cut into passages, and wait for their vectors.
#[wasm_bindgen]
pub struct Batch(Vec<ChunkedDocument>);

/// The files of an index.
#[wasm_bindgen]
pub struct Built {
    files: MemoryFiles,
    manifest: String,
}

/// The documents in `serialized`, or else none yet, with this language and these chunking options.
#[wasm_bindgen(js_name = openDocuments)]
pub fn open_documents(
    serialized: Option<Vec<u8>>,
    language: Option<String>,
    options: JsValue,
) -> Result<Documents, JsValue> {
    let index = match serialized {
        Some(bytes) => MemoryIndex::deserialize(&bytes),
        None => MemoryIndex::new(language.as_deref(), from_value(options)?),
    };
    index.map(Documents).map_err(problem)
}

#[wasm_bindgen]
impl Documents {
    /// Cuts a list of documents, without adding them.
    pub fn chunk(&self, documents: JsValue) -> Result<Batch, JsValue> {
        Ok(Batch(from_value::<Vec<Document>>(documents)?.into_iter().map(|document| self.0.chunk(document)).collect()))
    }

    /// Adds a batch. `vectors` holds its passages' vectors end to end. Either list may be empty.
    pub fn upsert(&mut self, mut batch: Batch, vectors: &[f32], token_counts: &[u32]) -> Result<(), JsValue> {
        let width = vectors.len() / batch.passages().count().max(1);
        let (mut vectors, mut token_counts) = (vectors.chunks(width.max(1)), token_counts.iter());
        for document in &mut batch.0 {
            let own = vectors.by_ref().take(document.passages.len());
            document.vectors = own.map(QuantizedVector::new).collect::<Result<_, _>>().map_err(problem)?;
            for (passage, count) in document.passages.iter_mut().zip(&mut token_counts) {
                passage.token_count = *count;
            }
        }
        self.0.upsert_many(batch.0).map_err(problem)
    }

    /// Removes a document, and says whether it was there.
    pub fn remove(&mut self, id: &str) -> bool {
        self.0.remove(id)
    }

    /// Bytes for [`open_documents`].
    pub fn serialize(&self) -> Vec<u8> {
        self.0.serialize()
    }

    /// The index of the documents as they are now.
    pub fn build(&self) -> Result<Built, JsValue> {
        let mut files = MemoryFiles::default();
        let keep = |built: MemoryFiles| std::mem::replace(&mut files, built);
        let manifest = to_json(self.0.build_over(keep).map_err(problem)?.manifest());
        Ok(Built { files, manifest })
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

#[wasm_bindgen]
impl Built {
    /// The file at `path`, if there is one.
    pub fn read(&self, path: &str) -> Option<Vec<u8>> {
        if path == MANIFEST_NAME {
            return Some(self.manifest.clone().into());
        }
        self.files.0.iter().find(|file| file.path == path).map(|file| file.bytes.clone())
    }
}

fn problem(error: impl Into<Problem>) -> JsValue {
    to_value(&error.into()).unwrap_or_else(JsValue::from)
}
