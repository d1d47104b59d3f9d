//! Downloads a model's files from Hugging Face into the cache.

use askbook_chat::Fault;
use askbook_core::Problem;
use askbook_encoder::{MODEL_FILES, ModelFile};
use url::{Position, Url};

use crate::host::{Host, write_whole};
use crate::{Progress, Stage, http, paths};

const ATTEMPTS: u32 = 3;
const MAX_REDIRECTS: usize = 8;
const TIMEOUT_MS: u32 = 60_000;
/// Several times the largest model that a browser could be asked to run, and what wasm can still hold.
const MAX_FILE_BYTES: usize = 1 << 30;

/// A model on the hub: `owner/name`, with an optional `@revision`.
pub struct HubModel {
    repository: String,
    revision: String,
    /// Where its files are cached.
    pub folder: String,
}

/// Why a download failed.
enum Failure {
    NotFound,
    /// Another attempt may succeed.
    Passing(String),
    Lasting(String),
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Self::Passing(match fault {
            Fault::Network(cause) => cause,
            _ => "the server stopped answering".into(),
        })
    }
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
            folder: paths::join(cache, &format!("models/{owner}--{model}--{revision}")),
        })
    }

    /// Downloads those of the `wanted` files that no earlier run has.
    pub async fn fetch(
        &self,
        host: &impl Host,
        wanted: impl Fn(&str) -> bool,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<(), Problem> {
        let endpoint = host.env("HF_ENDPOINT").unwrap_or("https://huggingface.co".into());
        let endpoint = endpoint.trim_end_matches('/');
        for file in MODEL_FILES.iter().filter(|file| wanted(file.path)) {
            let [present, absent] = self.cached_paths(file);
            if host.entry(&present).is_ok() || host.entry(&absent).is_ok() {
                continue;
            }
            let url = self.url_of(file, endpoint)?;
            let mut result = download(host, &url, progress).await;
            for attempt in 1..ATTEMPTS {
                if let Err(Failure::Passing(_)) = result {
                    host.sleep(300 * attempt).await;
                    result = download(host, &url, progress).await;
                }
            }
            let (path, bytes) = match result {
                Ok(bytes) => (present, bytes),
                Err(Failure::NotFound) if !file.required => (absent, Vec::new()),
                Err(Failure::NotFound) => {
                    return Err(self.unreachable(&url, file, "there is no such model or file"));
                }
                Err(Failure::Passing(cause) | Failure::Lasting(cause)) => {
                    return Err(self.unreachable(&url, file, &cause));
                }
            };
            write_whole(host, &path, &bytes).map_err(|error| {
                Problem::new(
                    "cache_unwritable",
                    format!("cannot save {path}: {error}. Set ASKBOOK_CACHE_DIR to a folder that you can write to."),
                )
            })?;
        }
        Ok(())
    }

    /// Drops the cached files, so that the next run downloads them again.
    pub fn forget(&self, host: &impl Host) {
        MODEL_FILES.iter().flat_map(|file| self.cached_paths(file)).for_each(|path| drop(host.remove(&path)));
    }

    /// Where a file is kept, and the marker that says that the model lacks it.
    fn cached_paths(&self, file: &ModelFile) -> [String; 2] {
        let path = paths::join(&self.folder, file.path);
        [path.clone(), path + ".absent"]
    }

    fn url_of(&self, file: &ModelFile, endpoint: &str) -> Result<Url, Problem> {
        let url = Url::parse(&format!("{endpoint}/{}/resolve/{}/{}", self.repository, self.revision, file.path));
        url.ok().filter(|url| matches!(url.scheme(), "http" | "https")).ok_or_else(|| {
            let message = format!("HF_ENDPOINT must be a URL such as https://huggingface.co. {}", super::REMEDY);
            Problem::new("model_unreachable", message)
        })
    }

    fn unreachable(&self, url: &Url, file: &ModelFile, cause: &str) -> Problem {
        // The endpoint may carry a password.
        let server = &url[Position::BeforeHost..Position::AfterPort];
        let message =
            format!("cannot download {} of {} from {server}: {cause}. {}", file.path, self.repository, super::REMEDY);
        Problem::new("model_unreachable", message)
    }
}

async fn download(host: &impl Host, first_url: &Url, progress: &mut dyn FnMut(Progress)) -> Result<Vec<u8>, Failure> {
    let token = host.env("HF_TOKEN").map(|token| ("authorization", format!("Bearer {}", token.trim())));
    let mut url = first_url.clone();
    for _ in 0..MAX_REDIRECTS {
        // Large files redirect to a storage service, which must not see the token.
        let headers = if url.origin() == first_url.origin() { token.as_slice() } else { &[] };
        let mut reply = http::send(host, url.as_str(), headers, None, TIMEOUT_MS).await?;
        match (reply.status, reply.header("location")) {
            (200, _) => {}
            (301..=308, Some(location)) => {
                url = redirected(&url, location).map_err(Failure::Lasting)?;
                continue;
            }
            (404, _) => return Err(Failure::NotFound),
            (status @ (401 | 403), _) => {
                return Err(Failure::Lasting(format!(
                    "HTTP {status}; check the name, and HF_TOKEN if the model is private"
                )));
            }
            (status @ (408 | 429 | 500..), _) => return Err(Failure::Passing(format!("HTTP {status}"))),
            (status, _) => return Err(Failure::Lasting(format!("HTTP {status}"))),
        }
        if reply.header("content-type").is_some_and(|kind| kind.starts_with("text/html")) {
            return Err(Failure::Lasting("the server sent a web page in its place".into()));
        }
        let total: usize = reply.header("content-length").and_then(|length| length.parse().ok()).unwrap_or(0);
        let mut bytes = Vec::with_capacity(total.min(MAX_FILE_BYTES));
        while let Some(chunk) = host.receive(&mut reply.body).await? {
            bytes.extend(chunk);
            if bytes.len().max(total) > MAX_FILE_BYTES {
                return Err(Failure::Lasting("it is larger than 1 GiB".into()));
            }
            if total > 1 << 20 {
                progress(Progress { stage: Stage::Download, done: bytes.len(), total });
            }
        }
        return Ok(bytes);
    }
    Err(Failure::Lasting("too many redirects".into()))
}

/// Where a `Location` header in the reply from `url` points.
fn redirected(url: &Url, location: &str) -> Result<Url, String> {
    url.join(location).map_err(|error| format!("the server redirects to a malformed address ({error})"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn redirects_may_be_relative() {
        let url = Url::parse("https://a.test/x/y?z=1/2").unwrap();
        let check = |location, expected| assert_eq!(redirected(&url, location).unwrap().as_str(), expected);
        check("http://b.test/f", "http://b.test/f");
        check("//b.test/f", "https://b.test/f");
        check("/f", "https://a.test/f");
        check("f", "https://a.test/x/f");
        check("../f", "https://a.test/f");
        assert!(redirected(&url, "https://[").is_err());
    }
}
