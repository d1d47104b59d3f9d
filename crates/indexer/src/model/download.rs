//! Downloads one file from Hugging Face, with retries, and checks it against the hub's checksum.

use askbook_chat::Fault;
use askbook_protocol::indexing::{Progress, Stage};
use url::Url;

use super::checksum::sha256;
use crate::host::{Host, Response};
use crate::http::{self, MAX_REDIRECTS, redirected};

const ATTEMPTS: u32 = 3;
const TIMEOUT_MS: u32 = 60_000;
/// Several times the largest model that a browser could be asked to run, and what wasm can still hold.
const MAX_FILE_BYTES: usize = 1 << 30;
/// The hub counts requests in windows of five minutes.
const MAX_WAIT_SECONDS: u32 = 300;

/// Why a download failed.
pub enum DownloadError {
    NotFound,
    Denied(u16),
    /// Another attempt may succeed.
    Transient(String),
    /// Too many requests. The server may say for how many seconds.
    RateLimited(Option<u32>),
    Permanent(String),
}

impl DownloadError {
    pub fn cause(&self) -> String {
        match self {
            Self::NotFound => "there is no such model or file".into(),
            Self::Denied(status) => format!("HTTP {status}; check the name, and HF_TOKEN if the model is private"),
            Self::Transient(cause) | Self::Permanent(cause) => cause.clone(),
            Self::RateLimited(seconds) => format!(
                "HTTP 429, too many requests; try again {}, or set HF_TOKEN to a Hugging Face token, which has a higher limit",
                seconds.map_or("later".into(), |seconds| format!("in {seconds} s"))
            ),
        }
    }
}

impl From<Fault> for DownloadError {
    fn from(fault: Fault) -> Self {
        Self::Transient(http::cause(fault))
    }
}

/// The file at `url`.
pub async fn download(
    host: &impl Host,
    url: &Url,
    progress: &mut dyn FnMut(Progress),
) -> Result<Vec<u8>, DownloadError> {
    let mut result = attempt(host, url, progress).await;
    for attempts in 1..ATTEMPTS {
        match result {
            Err(DownloadError::RateLimited(Some(seconds @ 1..=MAX_WAIT_SECONDS))) => {
                host.log(&format!("note: the model's server limits requests; waiting {seconds} s as it asks\n"));
                host.sleep(seconds * 1000).await;
            }
            Err(DownloadError::Transient(_) | DownloadError::RateLimited(None | Some(0))) => {
                host.sleep(300 * attempts).await
            }
            _ => break,
        }
        result = attempt(host, url, progress).await;
    }
    result
}

async fn attempt(
    host: &impl Host,
    first_url: &Url,
    progress: &mut dyn FnMut(Progress),
) -> Result<Vec<u8>, DownloadError> {
    let token = host.env("HF_TOKEN").map(|token| ("authorization", format!("Bearer {}", token.trim())));
    let (mut url, mut checksum) = (first_url.clone(), None);
    for _ in 0..MAX_REDIRECTS {
        let is_hub = url.origin() == first_url.origin();
        // Large files redirect to a storage service, which must not see the token.
        let headers = if is_hub { token.as_slice() } else { &[] };
        let mut reply = http::send(host, url.as_str(), headers, None, TIMEOUT_MS).await?;
        // Only the hub's own tag is a checksum. A storage service's may look like one.
        if is_hub {
            checksum = checksum.or_else(|| declared_sha256(&reply));
        }
        match (reply.status, reply.header("location")) {
            (200, _) => {}
            (301..=308, Some(location)) => {
                url = redirected(&url, location).map_err(DownloadError::Permanent)?;
                continue;
            }
            (404, _) => return Err(DownloadError::NotFound),
            (status @ (401 | 403), _) => return Err(DownloadError::Denied(status)),
            (429, _) => return Err(DownloadError::RateLimited(seconds_to_wait(&reply))),
            (status @ (408 | 500..), _) => return Err(DownloadError::Transient(format!("HTTP {status}"))),
            (status, _) => return Err(DownloadError::Permanent(format!("HTTP {status}"))),
        }
        if reply.header("content-type").is_some_and(|kind| kind.starts_with("text/html")) {
            return Err(DownloadError::Permanent("the server sent a web page in its place".into()));
        }
        let total: usize = reply.header("content-length").and_then(|length| length.parse().ok()).unwrap_or(0);
        let mut bytes = Vec::with_capacity(total.min(MAX_FILE_BYTES));
        while let Some(chunk) = host.receive(&mut reply.body).await? {
            bytes.extend(chunk);
            if bytes.len().max(total) > MAX_FILE_BYTES {
                return Err(DownloadError::Permanent("it is larger than 1 GiB".into()));
            }
            if total > 1 << 20 {
                progress(Progress { stage: Stage::Download, done: bytes.len(), total });
            }
        }
        if checksum.is_some_and(|checksum| checksum != sha256(&bytes)) {
            return Err(DownloadError::Transient(
                "it arrived damaged, with another checksum than the server gives".into(),
            ));
        }
        return Ok(bytes);
    }
    Err(DownloadError::Permanent("too many redirects".into()))
}

/// The tag of a large file is its SHA-256.
fn declared_sha256<B>(reply: &Response<B>) -> Option<String> {
    let tag = reply.header("x-linked-etag").or(reply.header("etag"))?.trim_start_matches("W/").trim_matches('"');
    (tag.len() == 64 && tag.bytes().all(|byte| byte.is_ascii_hexdigit())).then(|| tag.to_ascii_lowercase())
}

/// From `RateLimit: "resolvers";r=0;t=55`, or else from `Retry-After`.
fn seconds_to_wait<B>(reply: &Response<B>) -> Option<u32> {
    let parts = reply.header("ratelimit").unwrap_or_default().split([';', ',']);
    let resets = parts.filter_map(|part| part.trim().strip_prefix("t=")?.parse().ok());
    resets.max().or_else(|| reply.header("retry-after")?.trim().parse().ok())
}
