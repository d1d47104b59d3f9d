//! An index of documents that arrive at run time.

use crate::builder::build;
use crate::format::FORMAT_VERSION;
use crate::format::container::{read_frame, version_of, write_frame};
use crate::format::snapshot::Snapshot;
use crate::{
    BuildOptions, ChunkedDocument, Embeddings, FileSource, IndexFile, QuantizedVector, ReadError, detect_language,
};
use askbook_protocol::{ChunkOptions, Document, IndexError};
use std::collections::BTreeMap;

/// How errors name the bytes given to [`MemoryIndex::deserialize`].
const SNAPSHOT_NAME: &str = "(serialized index)";

/// The files of an index, held in memory.
#[derive(Clone, Debug, Default)]
pub struct MemoryFiles(pub Vec<IndexFile>);

impl FileSource for MemoryFiles {
    async fn read(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        self.0.iter().find(|file| file.path == path).map(|file| file.bytes.clone()).ok_or(ReadError::NotFound)
    }
}

/// Documents that can be added and removed between searches.
///
/// [`Self::files`] builds an ordinary index of them, so ranking is exactly that of a fresh build.
/// Documents are cut and embedded only once.
pub struct MemoryIndex {
    state: Snapshot,
}

impl MemoryIndex {
    /// An empty index. Without a `language`, it is detected from the documents.
    pub fn new(language: Option<&str>, options: ChunkOptions) -> Result<Self, IndexError> {
        options.validate()?;
        let language = language.unwrap_or_default().to_owned();
        let state = Snapshot { language, terms_version: FORMAT_VERSION, options, documents: BTreeMap::new() };
        Ok(Self { state })
    }

    /// Cuts a document with this index's options, so that its passages can be embedded for [`Self::upsert_many`].
    pub fn chunk(&self, document: Document) -> ChunkedDocument {
        ChunkedDocument::new(document, &self.state.options)
    }

    /// Adds a document, or replaces the one with its id. `vectors` has one for each passage, or is empty.
    pub fn upsert(&mut self, document: Document, vectors: Vec<QuantizedVector>) -> Result<(), IndexError> {
        self.upsert_many(vec![ChunkedDocument { vectors, ..self.chunk(document) }])
    }

    /// Adds or replaces documents from [`Self::chunk`]: all of them or, if one is refused, none.
    pub fn upsert_many(&mut self, documents: Vec<ChunkedDocument>) -> Result<(), IndexError> {
        let dimensions = dimensions(self.state.documents.values().chain(&documents));
        documents.iter().try_for_each(|document| document.validate(dimensions))?;
        self.state.documents.extend(documents.into_iter().map(|chunked| (chunked.document.id.clone(), chunked)));
        Ok(())
    }

    /// Removes a document, and says whether it was there.
    pub fn remove(&mut self, id: &str) -> bool {
        self.state.documents.remove(id).is_some()
    }

    /// The files of an index of the documents as they are now, not compressed. The manifest comes last.
    pub fn files(&self) -> Result<Vec<IndexFile>, IndexError> {
        let Snapshot { language, terms_version, documents, .. } = &self.state;
        let options = BuildOptions {
            language: match language.as_str() {
                "" => detect_language(documents.values().map(|chunked| &chunked.document)),
                given => given.to_owned(),
            },
            embeddings: dimensions(documents.values()).map(|_| Embeddings::default()),
            ..BuildOptions::default()
        };
        build(&Vec::from_iter(documents.values()), &[], &options, *terms_version, false)
    }

    /// The options, documents and vectors, for [`Self::deserialize`].
    pub fn serialize(&self) -> Vec<u8> {
        write_frame("", FORMAT_VERSION, &self.state.write(), false).0.bytes
    }

    /// The index that [`Self::serialize`] wrote.
    pub fn deserialize(bytes: &[u8]) -> Result<Self, IndexError> {
        let payload = read_frame(SNAPSHOT_NAME, bytes.to_vec())?;
        let mut state =
            Snapshot::read(&payload, version_of(bytes)).ok_or_else(|| IndexError::corrupt(SNAPSHOT_NAME))?;
        let documents = std::mem::take(&mut state.documents).into_values().collect();
        let mut index = Self { state };
        index.upsert_many(documents).map_err(|_| IndexError::corrupt(SNAPSHOT_NAME))?;
        Ok(index)
    }
}

/// The first document that has passages decides whether the index has vectors, and of what width.
fn dimensions<'a>(mut documents: impl Iterator<Item = &'a ChunkedDocument>) -> Option<usize> {
    documents.find(|document| !document.passages.is_empty())?.vectors.first().map(QuantizedVector::dimensions)
}
