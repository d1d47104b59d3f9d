//! Searches an index in a folder exactly as a browser does, with the same quantized query encoder.

use std::io::ErrorKind;

use askbook_chat::RemoteEmbeddings;
use askbook_core::{Embedder, Index, MANIFEST_NAME, Problem, ReadError, SearchOptions, SearchResult, Source};
use askbook_encoder::{QueryEncoder, QueryError};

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

/// How questions get their vectors.
enum QuestionEncoder {
    Local(Box<QueryEncoder>),
    Remote(RemoteEmbeddings),
    /// Each search falls back to keywords, with this notice.
    Broken(Problem),
}

/// An open index with its encoder.
pub struct Searcher<'a, H> {
    host: &'a H,
    pub index: Index<Folder<'a, H>>,
    encoder: Option<QuestionEncoder>,
}

impl<'a, H: Host> Searcher<'a, H> {
    /// `endpoint` replaces the address of the embedding service that the index records.
    pub async fn open(
        host: &'a H,
        folder: &'a str,
        keywords_only: bool,
        endpoint: Option<&str>,
    ) -> Result<Self, Problem> {
        let index = open_index(host, folder).await?;
        let Some(info) = index.manifest().encoder.as_ref().filter(|_| !keywords_only) else {
            return Ok(Self { host, index, encoder: None });
        };
        let encoder = match &info.remote {
            Some(remote) => QuestionEncoder::Remote(RemoteEmbeddings {
                endpoint: endpoint.unwrap_or(&remote.endpoint).into(),
                model: info.model.clone(),
                api_key: host.env(KEY_VARIABLE),
                dimensions: Some(info.dimensions as usize),
                model_width: Some(remote.model_width as usize),
                query_prefix: Some(remote.query_prefix.clone()),
            }),
            None => match QueryEncoder::load(async |name: &str| index.encoder_part(name).await).await {
                Ok(encoder) => QuestionEncoder::Local(encoder.into()),
                Err(error) => QuestionEncoder::Broken(problem(error)),
            },
        };
        Ok(Self { host, index, encoder: Some(encoder) })
    }

    /// Finds the passages for one question.
    pub async fn search(&self, question: &str, options: &SearchOptions) -> Result<SearchResult, Problem> {
        Ok(self.index.search(question, options, self.encoder.as_ref().map(|_| self)).await?)
    }
}

impl<H: Host> Embedder for Searcher<'_, H> {
    async fn embed(&self, text: &str) -> Result<Vec<f32>, Problem> {
        match &self.encoder {
            Some(QuestionEncoder::Local(encoder)) => {
                encoder.embed(text, async |name: &str| self.index.encoder_part(name).await).await.map_err(problem)
            }
            Some(QuestionEncoder::Remote(service)) => service.embed_query(&HostTransport(self.host), text).await,
            Some(QuestionEncoder::Broken(problem)) => Err(problem.clone()),
            None => Err(Problem::new("no_encoder", "The index has keywords alone.")),
        }
    }

    fn knows_word(&self, word: &str) -> bool {
        matches!(&self.encoder, Some(QuestionEncoder::Local(encoder)) if encoder.knows_word(word))
    }
}

fn problem(error: QueryError<askbook_core::IndexError>) -> Problem {
    match error {
        QueryError::Fetch(error) => error.into(),
        QueryError::Damaged(part) => Problem::new("index_corrupt", part.to_string()),
    }
}
