//! Keeps the files of a model from Hugging Face in the cache.

use askbook_encoder::{MODEL_FILES, ModelFile};
use askbook_protocol::Problem;
use askbook_protocol::indexing::Progress;
use url::{Position, Url};

use super::checksum::{cache_checksum, sha256};
use super::download::{DownloadError, download};
use crate::host::{Host, write_whole};
use crate::paths;

/// The model that is used unless another is named. It knows only English.
pub const DEFAULT_MODEL: &str = "sentence-transformers/all-MiniLM-L6-v2";
/// What to do about a model that cannot be had.
pub const REMEDY: &str = "Use --model FOLDER for a copy on this machine, or --model none to search by keywords alone.";
/// The commit of the default model that Askbook is measured with, and the SHA-256 of its weights.
const DEFAULT_REVISION: &str = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41";
const DEFAULT_WEIGHTS: &str = "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db";
/// The [`cache_checksum`] of those weights.
const DEFAULT_CACHE_CHECKSUM: &[u8] = b"340d94e989ceea9234cb29e344fee166";

/// A model on the hub: `owner/name`, with an optional `@revision`.
pub struct HubModel {
    repository: String,
    revision: String,
    /// It is the default model, and the author has named no revision.
    is_pinned: bool,
    /// Where its files are cached.
    pub folder: String,
}

/// What the cache has of a file.
enum Cached {
    Missing,
    /// The file, or the knowledge that the model lacks it.
    Valid,
    Damaged,
    /// Weights that were saved without a checksum.
    Unchecked,
}

impl HubModel {
    /// `None` if `name` cannot be the name of a model. Without an owner it is one of Sentence Transformers.
    pub fn named(name: &str, cache: &str) -> Option<Self> {
        let (repository, revision) = name.split_once('@').unwrap_or((name, "main"));
        let (owner, model) = repository.split_once('/').unwrap_or(("sentence-transformers", repository));
        let is_name = |part: &str| {
            part.starts_with(|c: char| c.is_ascii_alphanumeric())
                && part.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | '.'))
        };
        [owner, model, revision].into_iter().all(is_name).then(|| Self {
            repository: format!("{owner}/{model}"),
            revision: revision.into(),
            is_pinned: !name.contains('@') && format!("{owner}/{model}") == DEFAULT_MODEL,
            folder: paths::join(cache, &format!("models/{owner}--{model}--{revision}")),
        })
    }

    /// Downloads those of the `wanted` files that the cache lacks or has damaged.
    pub async fn fetch(
        &self,
        host: &impl Host,
        wanted: impl Fn(&str) -> bool,
        notes: &mut Vec<String>,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<(), Problem> {
        for file in MODEL_FILES.iter().filter(|file| wanted(file.path)) {
            let name = format!("{} of {}", file.path, self.repository);
            match self.cached(host, file) {
                Cached::Valid => {}
                Cached::Missing => self.fetch_file(host, file, progress).await?,
                Cached::Damaged => {
                    self.fetch_file(host, file, progress).await.map_err(|problem| Problem {
                        message: format!("the cached {name} is damaged, and Askbook {}", problem.message),
                        ..problem
                    })?;
                    notes.push(format!("the cached {name} was damaged, and was downloaded again"));
                }
                // A machine that built without the network before must still do so.
                Cached::Unchecked => {
                    if self.fetch_file(host, file, progress).await.is_err() {
                        notes.push(format!(
                            "the cached {name} has no checksum, and could not be downloaded again to get one"
                        ));
                    }
                }
            }
        }
        Ok(())
    }

    /// Whether `file` holds the default model's weights, whose checksums are known.
    fn pins(&self, file: &ModelFile) -> bool {
        self.is_pinned && paths::extension(file.path) == "safetensors"
    }

    fn cached(&self, host: &impl Host, file: &ModelFile) -> Cached {
        let [present, absent, checksum_path] = self.cached_paths(file);
        let Ok(bytes) = host.read(&present) else {
            return if host.entry(&absent).is_ok() { Cached::Valid } else { Cached::Missing };
        };
        // What lies beside the weights may be the checksum of another revision, which `@main` has cached here.
        let expected = if self.pins(file) { Ok(DEFAULT_CACHE_CHECKSUM.into()) } else { host.read(&checksum_path) };
        match expected {
            Ok(expected) if expected == cache_checksum(&bytes) => Cached::Valid,
            Ok(_) => Cached::Damaged,
            // The other files are parsed, which shows damage.
            Err(_) if paths::extension(file.path) != "safetensors" => Cached::Valid,
            Err(_) => Cached::Unchecked,
        }
    }

    async fn fetch_file(
        &self,
        host: &impl Host,
        file: &ModelFile,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<(), Problem> {
        let url = self.url_of(host, file, if self.is_pinned { DEFAULT_REVISION } else { &self.revision })?;
        let mut result = download(host, &url, progress).await;
        // A mirror may serve nothing but the main branch.
        if self.is_pinned && matches!(result, Err(DownloadError::NotFound | DownloadError::Denied(_))) {
            result = download(host, &self.url_of(host, file, &self.revision)?, progress).await;
        }
        if self.pins(file) && result.as_ref().is_ok_and(|bytes| sha256(bytes) != DEFAULT_WEIGHTS) {
            self.evict(host);
            let message = format!(
                "cannot use {DEFAULT_MODEL}: the server's weights have another checksum than those that Askbook is \
                 measured with. To take them all the same, use --model {DEFAULT_MODEL}@main. {REMEDY}"
            );
            return Err(Problem::new("model_invalid", message));
        }
        let [present, absent, checksum_path] = self.cached_paths(file);
        let written = match result {
            // The checksum goes first, so that no file is ever left without one.
            Ok(bytes) => write_whole(host, &checksum_path, &cache_checksum(&bytes))
                .and_then(|()| write_whole(host, &present, &bytes)),
            Err(DownloadError::NotFound) if !file.required => write_whole(host, &absent, &[]),
            Err(failure) => return Err(self.unreachable(&url, file, &failure.cause())),
        };
        written.map_err(|error| {
            let remedy = "Set ASKBOOK_CACHE_DIR to a folder that you can write to.";
            Problem::new("cache_unwritable", format!("cannot save {present}: {error}. {remedy}"))
        })
    }

    /// Drops the cached files, so that the next run downloads them again.
    pub fn evict(&self, host: &impl Host) {
        MODEL_FILES.iter().flat_map(|file| self.cached_paths(file)).for_each(|path| drop(host.remove(&path)));
    }

    /// Where a file is kept, the marker that says that the model lacks it, and its checksum.
    fn cached_paths(&self, file: &ModelFile) -> [String; 3] {
        ["", ".absent", ".xxh3"].map(|ending| paths::join(&self.folder, file.path) + ending)
    }

    fn url_of(&self, host: &impl Host, file: &ModelFile, revision: &str) -> Result<Url, Problem> {
        let endpoint = host.env("HF_ENDPOINT").unwrap_or("https://huggingface.co".into());
        let endpoint = endpoint.trim_end_matches('/');
        let url = Url::parse(&format!("{endpoint}/{}/resolve/{revision}/{}", self.repository, file.path));
        url.ok().filter(|url| matches!(url.scheme(), "http" | "https")).ok_or_else(|| {
            let message = format!("HF_ENDPOINT must be a URL such as https://huggingface.co. {REMEDY}");
            Problem::new("model_unreachable", message)
        })
    }

    fn unreachable(&self, url: &Url, file: &ModelFile, cause: &str) -> Problem {
        // The endpoint may carry a password.
        let server = &url[Position::BeforeHost..Position::AfterPort];
        let message = format!("cannot download {} of {} from {server}: {cause}. {REMEDY}", file.path, self.repository);
        Problem::new("model_unreachable", message)
    }
}
