//! One version of a book's index, with its encoder once that has loaded.

use std::cell::OnceCell;
use std::rc::Rc;

use askbook_chat::RemoteEmbeddings;
use askbook_core::{Index, IndexError, MANIFEST_NAME, Problem, ReadError, needs_stemmer};
use serde::{Deserialize, Serialize};
use wasm_bindgen_futures::spawn_local;
use web_sys::RequestCache;

use super::{Encoder, Files, Folder, concerns_files};
use crate::extras::Extras;
use crate::llm::RemoteEmbedder;

/// Where the application wants questions embedded, in place of the endpoint that the index names.
#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct EmbeddingService {
    endpoint: String,
    api_key: Option<String>,
}

/// `BookInfo` in the JavaScript types.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Info<'a> {
    version: &'a str,
    language: &'a str,
    documents: u32,
    passages: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    model: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    indexed_at: Option<u64>,
    topics: &'a [String],
}

pub struct Edition {
    pub index: Rc<Index<Files>>,
    pub encoder: OnceCell<Encoder>,
}

impl Edition {
    /// Opens what `folder` now holds or, if it is out of reach, what it held on the last visit.
    pub async fn open(folder: &Rc<Folder>) -> Result<Self, Problem> {
        let name = format!("{}{MANIFEST_NAME}", folder.url());
        let mut cache = RequestCache::NoCache;
        loop {
            let manifest = match folder.manifest(cache).await {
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

    /// The edition that `folder` now holds, if it is another than this one and it opens.
    pub async fn successor(&self, folder: &Rc<Folder>) -> Option<Self> {
        let manifest = folder.manifest(RequestCache::NoCache).await.ok()?;
        if matches!(self.index.source(), Files::Folder(_, current) if *current == manifest) {
            return None;
        }
        Self::read(folder, manifest).await.ok()
    }

    async fn read(folder: &Rc<Folder>, manifest: Vec<u8>) -> Result<Self, Problem> {
        let index = Index::open(Files::Folder(folder.clone(), manifest.clone())).await?;
        if needs_stemmer(&index.manifest().language) {
            Extras::load(&folder.host).await?;
        }
        let (folder, paths) = (folder.clone(), index.files().into_iter().map(|(_, file)| file.path).collect());
        spawn_local(async move { folder.remember(&manifest, paths).await });
        Ok(Self { index: Rc::new(index), encoder: OnceCell::new() })
    }

    /// Makes the encoder that built the index, if one did.
    pub async fn load_encoder(&self, service: Option<&EmbeddingService>) -> Result<Option<Encoder>, Problem> {
        let Some(info) = &self.index.manifest().encoder else { return Ok(None) };
        let Some(remote) = &info.remote else { return Encoder::load(&self.index).await.map(Some) };
        Ok(Some(Encoder::Remote(RemoteEmbedder(RemoteEmbeddings {
            // A key goes only to the endpoint that came with it, never to one that a downloaded file names.
            endpoint: service.map_or(&remote.endpoint, |service| &service.endpoint).clone(),
            api_key: service.and_then(|service| service.api_key.clone()),
            model: info.model.clone(),
            dimensions: Some(info.dimensions as usize),
            model_width: Some(remote.model_width as usize),
            query_prefix: Some(remote.query_prefix.clone()),
        }))))
    }

    pub fn info(&self) -> Info<'_> {
        let manifest = self.index.manifest();
        Info {
            version: &manifest.version,
            language: &manifest.language,
            documents: manifest.documents,
            passages: manifest.passages,
            model: manifest.encoder.as_ref().map(|encoder| encoder.model.as_str()),
            indexed_at: manifest.indexed_at.map(|seconds| seconds.saturating_mul(1000)),
            topics: &manifest.topics,
        }
    }
}

/// Whether the server sent something wrong, as opposed to nothing at all.
fn is_damage(problem: &Problem) -> bool {
    concerns_files(problem) && problem.code != "index_unreachable"
}
