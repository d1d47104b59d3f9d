//! What every call to an outside service shares: the transport, addresses and keys, failures and retries.

mod address;
mod failure;
mod hints;
mod transport;

pub use address::Address;
pub(crate) use address::clean_key;
use askbook_core::{parse_json, to_json};
pub(crate) use failure::{Failure, Service};
pub use hints::likely_causes;
use serde_json::Value;
pub use transport::{Fault, HttpRequest, HttpResponse, Transport};

/// The most that is read of one reply. The largest honest one, a batch of wide embeddings, is about 3 MB.
pub(crate) const MAX_REPLY_BYTES: usize = 32 << 20;
const FIRST_BACKOFF_MS: u32 = 500;
const MAX_BACKOFF_MS: u32 = 8000;

impl HttpRequest {
    /// A JSON request, with the key as a bearer token if there is one.
    pub(crate) fn json(url: String, key: Option<&str>, body: &Value) -> Self {
        let mut headers = vec![("content-type", "application/json".into())];
        headers.extend(key.map(|key| ("authorization", format!("Bearer {key}"))));
        Self { url, headers, body: to_json(&body) }
    }
}

/// A JSON object of the fields that are not null.
pub(crate) fn object<const N: usize>(fields: [(&str, Value); N]) -> Value {
    fields.into_iter().filter(|(_, value)| !value.is_null()).collect()
}

/// Sends a request, and returns the body of a successful response.
pub(crate) async fn open<T: Transport>(
    transport: &T,
    request: &HttpRequest,
    timeout_ms: u32,
) -> Result<T::Body, Failure> {
    let response = transport.send(request, timeout_ms).await.map_err(Failure::before_reply)?;
    let HttpResponse { status, retry_after, mut body } = response;
    if (200..300).contains(&status) {
        return Ok(body);
    }
    // The status says enough even if its explanation never arrives.
    let explanation = match read_to_end(transport, &mut body, timeout_ms.min(5000)).await {
        Err(failure) if failure.is_stop() => return Err(failure),
        other => other.unwrap_or_default(),
    };
    Err(Failure::from_status(status, &explanation, retry_after.as_deref()))
}

async fn read_to_end<T: Transport>(transport: &T, body: &mut T::Body, timeout_ms: u32) -> Result<Vec<u8>, Failure> {
    let deadline = transport.now_ms() + 3.0 * f64::from(timeout_ms);
    let mut all = Vec::new();
    while let Some(bytes) = transport.read(body, timeout_ms).await.map_err(Failure::during_reply)? {
        all.extend(bytes);
        if all.len() > MAX_REPLY_BYTES {
            return Err(Failure::bad_reply());
        }
        if transport.now_ms() > deadline {
            return Err(Failure::during_reply(Fault::TimedOut));
        }
    }
    Ok(all)
}

/// Sends a request whose reply is one JSON value.
pub(crate) async fn fetch_json<T: Transport>(
    transport: &T,
    request: &HttpRequest,
    timeout_ms: u32,
) -> Result<Value, Failure> {
    let mut body = open(transport, request, timeout_ms).await?;
    let bytes = read_to_end(transport, &mut body, timeout_ms).await?;
    let reply = parse_json(&String::from_utf8_lossy(&bytes)).map_err(|_| Failure::bad_reply())?;
    Failure::inside(&reply).map_or(Ok(reply), Err)
}

/// Decides whether to try again, and waits first.
pub(crate) struct Retries {
    left: u32,
    backoff_ms: u32,
    /// A server that asks for a longer pause is not waited for.
    max_retry_after_ms: u32,
}

impl Retries {
    pub fn new(count: u32, max_retry_after_ms: u32) -> Self {
        Self { left: count, backoff_ms: FIRST_BACKOFF_MS, max_retry_after_ms }
    }

    /// Waits if `failure` may pass, and gives it back if there is to be no further attempt.
    pub async fn pause(&mut self, transport: &impl Transport, failure: Failure) -> Result<(), Failure> {
        let asked_ms = failure.retry_after_seconds.unwrap_or(0).saturating_mul(1000);
        if !failure.is_transient || self.left == 0 || asked_ms > self.max_retry_after_ms {
            return Err(failure);
        }
        // The clock's last digits keep readers who failed together from returning together.
        let jitter = (transport.now_ms() as u64 % u64::from(self.backoff_ms / 4)) as u32;
        let wait = asked_ms.max(self.backoff_ms + jitter);
        self.left -= 1;
        self.backoff_ms = MAX_BACKOFF_MS.min(self.backoff_ms * 2);
        transport.sleep(wait).await.map_err(Failure::before_reply)
    }
}
