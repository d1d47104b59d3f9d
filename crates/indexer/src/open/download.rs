//! Downloads one file of a published site.

use std::io::Read;

use askbook_chat::Fault;
use askbook_core::ReadError;
use flate2::read::GzDecoder;
use url::Url;

use crate::host::{Host, Response};
use crate::http;

/// How patient a download is.
#[derive(Clone, Copy)]
pub struct Limits {
    silence_ms: u32,
    megabytes: usize,
    /// Whether the file may change under its name, so that no cache on the way may answer.
    may_change: bool,
}

/// A file whose name holds its hash.
pub const FILE: Limits = Limits { silence_ms: 30_000, megabytes: 512, may_change: false };
/// A manifest, or a page of the site.
pub const PAGE: Limits = Limits { silence_ms: 30_000, megabytes: 20, may_change: true };
/// A manifest of which there is a copy to go on with.
pub const CHECK: Limits = Limits { silence_ms: 3000, ..PAGE };

pub struct Reply {
    /// Where the redirects ended.
    pub url: Url,
    pub is_html: bool,
    pub bytes: Vec<u8>,
}

enum Failure {
    /// The reply did not arrive whole.
    Transport(Fault),
    /// It did, and holds no file to use.
    Reply(ReadError),
}

impl From<Fault> for Failure {
    fn from(fault: Fault) -> Self {
        Self::Transport(fault)
    }
}

fn unusable(cause: String) -> Failure {
    Failure::Reply(ReadError::Failed(cause))
}

/// The file at `url`.
pub async fn get(host: &impl Host, url: &Url, limits: Limits) -> Result<Reply, ReadError> {
    let outcome = match attempt(host, url, limits).await {
        // The server may just have closed a connection that was kept open.
        Err(Failure::Transport(Fault::Network(_))) => attempt(host, url, limits).await,
        outcome => outcome,
    };
    outcome.map_err(|failure| match failure {
        Failure::Transport(fault) => ReadError::Failed(http::cause(fault)),
        Failure::Reply(error) => error,
    })
}

async fn attempt<H: Host>(host: &H, url: &Url, limits: Limits) -> Result<Reply, Failure> {
    let fresh = [("accept-encoding", "gzip".into()), ("cache-control", "no-cache".into())];
    let headers = if limits.may_change { &fresh[..] } else { &[] };
    let mut url = url.clone();
    for _ in 0..http::MAX_REDIRECTS {
        let response = http::send(host, url.as_str(), headers, None, limits.silence_ms).await?;
        match (response.status, response.header("location")) {
            (200, _) => return receive(host, url, response, limits.megabytes).await,
            (301..=308, Some(location)) => url = http::redirected(&url, location).map_err(unusable)?,
            // Storage services say "forbidden" of a file that they do not have.
            (400 | 403 | 404 | 410, _) => return Err(Failure::Reply(ReadError::NotFound)),
            (status, _) => return Err(unusable(format!("the server answered {status}"))),
        }
    }
    Err(unusable("too many redirects".into()))
}

async fn receive<H: Host>(
    host: &H,
    url: Url,
    mut response: Response<H::Body>,
    megabytes: usize,
) -> Result<Reply, Failure> {
    let (most, mut bytes) = (megabytes << 20, Vec::new());
    while bytes.len() <= most
        && let Some(chunk) = host.receive(&mut response.body).await?
    {
        bytes.extend(chunk);
    }
    if response.header("content-encoding") == Some("gzip") {
        let packed = std::mem::take(&mut bytes);
        let unpacked = GzDecoder::new(&packed[..]).take(most as u64 + 1).read_to_end(&mut bytes);
        unpacked.map_err(|error| Fault::Network(error.to_string()))?;
    }
    if bytes.len() > most {
        return Err(unusable(format!("it is larger than {megabytes} MB")));
    }
    let is_html = response.header("content-type").is_some_and(|kind| kind.contains("html"));
    Ok(Reply { url, is_html, bytes })
}
