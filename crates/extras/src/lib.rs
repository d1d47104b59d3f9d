//! What few readers need, as a second wasm that the client fetches on demand: the stemmers of languages other than
//! English, the chunker, and the builder behind `createIndex`.
//!
//! Only the client's wasm calls it, and the two share no memory, so the protocol's types travel as JSON. So do errors.

#![warn(missing_docs)]

use std::cell::RefCell;

use askbook_core::{
    Analyzer, ChunkOptions, ChunkedDocument, Document, MANIFEST_NAME, MemoryFiles, MemoryIndex, Passage, Problem,
    QuantizedVector, chunk, parse_json, to_json,
};
use serde::de::DeserializeOwned;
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
pub fn chunk_document(document: &str, options: &str) -> Result<String, String> {
    let options: ChunkOptions = read(options)?;
    options.validate().map_err(problem)?;
    Ok(to_json(&chunk(&read(document)?, &options)))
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
    options: &str,
) -> Result<Documents, String> {
    let index = match serialized {
        Some(bytes) => MemoryIndex::deserialize(&bytes),
        None => MemoryIndex::new(language.as_deref(), read(options)?),
    };
    index.map(Documents).map_err(problem)
}

#[wasm_bindgen]
impl Documents {
    /// Cuts a list of documents, without adding them.
    pub fn chunk(&self, documents: &str) -> Result<Batch, String> {
        Ok(Batch(read::<Vec<Document>>(documents)?.into_iter().map(|document| self.0.chunk(document)).collect()))
    }

    /// Adds a batch. `vectors` holds its passages' vectors end to end. Either list may be empty.
    pub fn upsert(&mut self, mut batch: Batch, vectors: &[f32], token_counts: &[u32]) -> Result<(), String> {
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
    pub fn build(&self) -> Result<Built, String> {
        let mut files = MemoryFiles::default();
        let keep = |built: MemoryFiles| std::mem::replace(&mut files, built);
        let manifest = to_json(self.0.build_over(keep).map_err(problem)?.manifest());
        Ok(Built { files, manifest })
    }
}

#[wasm_bindgen]
impl Batch {
    /// A list of each passage's text or, `for_embedding`, of what an encoder should read.
    pub fn texts(&self, for_embedding: bool) -> String {
        let text = |passage: &Passage| if for_embedding { passage.embedding_text() } else { passage.text.clone() };
        to_json(&self.passages().map(text).collect::<Vec<_>>())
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

fn read<T: DeserializeOwned>(json: &str) -> Result<T, String> {
    parse_json(json)
        .map_err(|reason| problem(Problem::new("invalid_option", format!("An option is not valid: {reason}"))))
}

fn problem(error: impl Into<Problem>) -> String {
    to_json(&error.into())
}
