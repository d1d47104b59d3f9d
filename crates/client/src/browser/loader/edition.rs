//! One version of a book's index, with its encoder once that has loaded.

use std::cell::OnceCell;
use std::rc::Rc;

use askbook_core::{Index, IndexError, MANIFEST_NAME, ReadError, needs_stemmer};
use askbook_engine::{Encoder, ServiceAccess};
use askbook_protocol::{BookInfo, EmbeddingService, Problem};
use wasm_bindgen_futures::spawn_local;
use web_sys::RequestCache;

use super::files::{Folder, IndexFiles};
use crate::browser::clock::timeout;
use crate::browser::embeddings::LateRoute;
use crate::browser::text_tools::TextTools;

pub type BookEncoder = Encoder<IndexFiles, LateRoute>;

/// What the server now holds cannot be known, or cannot be opened.
pub struct OutOfReach;

pub struct Edition {
    pub index: Rc<Index<IndexFiles>>,
    pub encoder: OnceCell<BookEncoder>,
}

impl Edition {
    /// Opens what `folder` now holds or, if it is out of reach, what it held on the last visit.
    /// A manifest that has just been `fetched` is tried first.
    pub async fn open(folder: &Rc<Folder>, mut fetched: Option<Vec<u8>>) -> Result<Self, Problem> {
        let name = format!("{}{MANIFEST_NAME}", folder.url());
        let mut cache = RequestCache::NoCache;
        loop {
            let read = if let Some(manifest) = fetched.take() { Ok(manifest) } else { folder.manifest(cache).await };
            let manifest = match read {
                Ok(manifest) => manifest,
                Err(ReadError::NotFound) => return Err(IndexError::Missing { file: name }.into()),
                Err(ReadError::Failed(reason)) => match folder.remembered_manifest().await {
                    Some(manifest) => manifest,
                    None => return Err(IndexError::Unreachable { file: name, reason }.into()),
                },
            };
            match Self::read(folder, manifest).await {
                // A deploy may have come between the manifest and the catalog, or the browser's copy may be damaged.
                Err(problem) if cache == RequestCache::NoCache && is_damage(&problem) => {
                    cache = RequestCache::Reload;
                }
                outcome => return outcome,
            }
        }
    }

    /// The edition that `folder` now holds, if it is another than this one. The manifest has `patience_ms` to come.
    pub async fn successor(&self, folder: &Rc<Folder>, patience_ms: u32) -> Result<Option<Self>, OutOfReach> {
        let manifest = timeout(patience_ms, folder.manifest(RequestCache::NoCache)).await;
        let manifest = manifest.and_then(Result::ok).ok_or(OutOfReach)?;
        if matches!(self.index.source(), IndexFiles::Folder(_, current) if *current == manifest) {
            return Ok(None);
        }
        Self::read(folder, manifest).await.map(Some).map_err(|_| OutOfReach)
    }

    async fn read(folder: &Rc<Folder>, manifest: Vec<u8>) -> Result<Self, Problem> {
        let index = Index::open(IndexFiles::Folder(folder.clone(), manifest.clone())).await?;
        if needs_stemmer(&index.manifest().language) {
            TextTools::load(&folder.application).await?;
        }
        let (folder, paths) = (folder.clone(), index.files().into_iter().map(|(_, file)| file.path).collect());
        spawn_local(async move { folder.remember(&manifest, paths).await });
        Ok(Self { index: Rc::new(index), encoder: OnceCell::new() })
    }

    /// Makes the encoder that built the index, if one did.
    pub async fn load_encoder(&self, service: Option<EmbeddingService>) -> Result<Option<BookEncoder>, Problem> {
        // A key goes only to the endpoint that came with it, never to one that a downloaded file names.
        let access =
            service.map(|service| ServiceAccess { endpoint: Some(service.endpoint), api_key: service.api_key });
        Encoder::of(&self.index, access.unwrap_or_default(), LateRoute::default()).await
    }

    pub fn info(&self) -> BookInfo {
        let manifest = self.index.manifest();
        BookInfo {
            version: manifest.version.clone(),
            language: manifest.language.clone(),
            documents: manifest.documents,
            passages: manifest.passages,
            model: manifest.encoder.as_ref().map(|encoder| encoder.model.clone()),
            indexed_at: manifest.indexed_at.map(|seconds| seconds as f64 * 1000.0),
            topics: manifest.topics.clone(),
        }
    }
}

/// Whether a newer deploy could explain `problem`. Hosts answer for a removed file in many ways.
pub fn concerns_files(problem: &Problem) -> bool {
    problem.code.starts_with("index_")
}

/// Whether the server sent something wrong, as opposed to nothing at all.
fn is_damage(problem: &Problem) -> bool {
    concerns_files(problem) && problem.code != "index_unreachable"
}
