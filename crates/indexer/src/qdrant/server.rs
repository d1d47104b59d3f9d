//! Calls Qdrant's REST API, and words its failures.

use askbook_chat::Fault;
use askbook_protocol::{Problem, one_line, shorten};
use serde_json::Value;
use url::Url;

use crate::host::Host;
use crate::http;

/// The environment variable that holds Qdrant's key.
pub const KEY_VARIABLE: &str = "ASKBOOK_QDRANT_KEY";
const TIMEOUT_MS: u32 = 120_000;
const PAUSES_MS: [u32; 2] = [500, 2000];
const MAX_REPLY_BYTES: usize = 16 << 20;

/// One Qdrant.
pub struct Server<'a, H> {
    host: &'a H,
    base: String,
    key: Option<String>,
}

/// `what` completes a sentence about Qdrant.
pub(super) fn failed(what: &str) -> Problem {
    Problem::new("qdrant_failed", format!("Qdrant {what}. Readers see no change. Run the command again to go on."))
}

impl<'a, H: Host> Server<'a, H> {
    pub fn new(host: &'a H, url: &Url) -> Result<Self, Problem> {
        let key = host.env(KEY_VARIABLE).map(|key| key.trim().to_owned());
        if key.iter().flat_map(|key| key.bytes()).any(|byte| !byte.is_ascii_graphic()) {
            let message = format!("{KEY_VARIABLE} holds a character that no key has. Copy it again.");
            return Err(Problem::new("invalid_option", message));
        }
        Ok(Self { host, base: url.origin().ascii_serialization() + url.path().trim_end_matches('/'), key })
    }

    /// The `result` of the reply. What may be a passing failure is tried again.
    pub(super) async fn call(&self, method: &str, path: &str, body: Option<Value>) -> Result<Value, Problem> {
        let (url, body) = (format!("{}/{path}", self.base), body.map(|body| body.to_string()));
        let mut outcome = self.exchange(method, &url, body.as_deref()).await;
        for pause in PAUSES_MS {
            if matches!(outcome, Err(_) | Ok((429 | 500.., _))) {
                self.host.sleep(pause).await;
                outcome = self.exchange(method, &url, body.as_deref()).await;
            }
        }
        let (status, mut reply) = outcome.map_err(|fault| match fault {
            Fault::Network(cause) => failed(&format!("at {} could not be reached ({cause})", self.base)),
            _ => failed(&format!("at {} stopped responding", self.base)),
        })?;
        match (status, reply["status"]["error"].as_str()) {
            (401 | 403, _) => {
                let message =
                    format!("Qdrant refused the request. Put a key that may manage collections in {KEY_VARIABLE}.");
                Err(Problem::new("qdrant_unauthorized", message))
            }
            (_, Some(cause)) => Err(failed(&format!("answered with HTTP {status} ({})", self.without_key(cause)))),
            (200, _) if !reply["result"].is_null() => Ok(reply["result"].take()),
            (429 | 500.., _) => Err(failed(&format!("answered with HTTP {status}"))),
            _ => {
                let message = format!(
                    "{} does not answer as Qdrant does. Give its REST address, usually on port 6333.",
                    self.base
                );
                Err(Problem::new("qdrant_failed", message))
            }
        }
    }

    async fn exchange(&self, method: &str, url: &str, body: Option<&str>) -> Result<(u16, Value), Fault> {
        let mut headers = vec![("content-type", "application/json".into())];
        headers.extend(self.key.clone().map(|key| ("api-key", key)));
        let mut response = http::send_as(self.host, Some(method), url, &headers, body, TIMEOUT_MS).await?;
        let mut bytes = Vec::new();
        while bytes.len() < MAX_REPLY_BYTES
            && let Some(more) = self.host.receive(&mut response.body).await?
        {
            bytes.extend(more);
        }
        Ok((response.status, serde_json::from_slice(&bytes).unwrap_or_default()))
    }

    fn without_key(&self, text: &str) -> String {
        let text =
            self.key.iter().filter(|key| !key.is_empty()).fold(one_line(text), |text, key| text.replace(key, "[key]"));
        shorten(&text, 400)
    }
}
