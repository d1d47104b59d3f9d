//! Searches an index in a folder exactly as a browser does, with the same quantized query encoder.

use std::io::ErrorKind;
use std::rc::Rc;

use askbook_core::{Index, MANIFEST_NAME, Problem, ReadError, SearchOptions, SearchResult, Source};
use askbook_engine::{Encoder, ServiceAccess};

use crate::embed::KEY_VARIABLE;
use crate::host::{Files, Host};
use crate::http::HostTransport;
use crate::paths;

/// The files of an index on disk.
pub struct Folder<'a, F> {
    files: &'a F,
    path: &'a str,
}

impl<F: Files> Source for Folder<'_, F> {
    async fn read(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        self.files.read(&paths::within(self.path, path)).map_err(|error| match error.kind() {
            ErrorKind::NotFound => ReadError::NotFound,
            _ => ReadError::Failed(error.to_string()),
        })
    }
}

/// Opens the index in the folder `path`.
pub async fn open_index<'a, F: Files>(files: &'a F, path: &'a str) -> Result<Index<Folder<'a, F>>, Problem> {
    let path = if paths::name(path) == MANIFEST_NAME { paths::parent(path) } else { path };
    if files.entry(&paths::join(path, MANIFEST_NAME)).is_err() {
        let message = format!(
            "{path} holds no index: {MANIFEST_NAME} is missing. Make one with `askbook index DOCS --out {path}`."
        );
        return Err(Problem::new("index_missing", message));
    }
    Ok(Index::open(Folder { files, path }).await?)
}

type QuestionEncoder<'a, H> = Encoder<Folder<'a, H>, HostTransport<'a, H>>;

/// An open index with its encoder.
pub struct Searcher<'a, H> {
    pub index: Rc<Index<Folder<'a, H>>>,
    /// If it did not load, each search falls back to keywords, with the problem as its notice.
    encoder: Result<Option<QuestionEncoder<'a, H>>, Problem>,
}

impl<'a, H: Host> Searcher<'a, H> {
    /// `endpoint` replaces the address of the embedding service that the index records.
    pub async fn open(
        host: &'a H,
        folder: &'a str,
        keywords_only: bool,
        endpoint: Option<&str>,
    ) -> Result<Self, Problem> {
        let index = Rc::new(open_index(host, folder).await?);
        let access = ServiceAccess { endpoint: endpoint.map(Into::into), api_key: host.env(KEY_VARIABLE) };
        let encoder = if keywords_only { Ok(None) } else { Encoder::of(&index, access, HostTransport(host)).await };
        Ok(Self { index, encoder })
    }

    /// Finds the passages for one question.
    pub async fn search(&self, question: &str, options: &SearchOptions) -> Result<SearchResult, Problem> {
        let encoder = self.encoder.as_ref();
        let result = self.index.search(question, options, encoder.ok().and_then(Option::as_ref)).await?;
        Ok(SearchResult { notice: result.notice.or(encoder.err().cloned()), ..result })
    }
}
