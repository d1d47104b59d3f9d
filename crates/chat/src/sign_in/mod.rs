//! OpenRouter's sign-in (OAuth with PKCE), by which a reader gets a key of their own on a site with no server.

use askbook_protocol::Problem;
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde::Serialize;

use crate::service::{Address, HttpRequest, Service, Transport, fetch_json, object};

/// OpenRouter's API.
pub const OPENROUTER_ENDPOINT: &str = "https://openrouter.ai/api/v1";
const TIMEOUT_MS: u32 = 30_000;
const NOT_IN_PARAMETERS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// A sign-in that has begun. The page keeps it while the reader is away.
#[derive(Clone, Serialize)]
pub struct SignIn {
    /// Where to send the reader.
    pub url: String,
    /// The secret which proves that whoever trades the code also began the sign-in.
    pub verifier: String,
    /// The API that the key will be for.
    pub endpoint: String,
}

impl SignIn {
    /// Makes a verifier from unpredictable bytes.
    pub fn verifier(random: &[u8; 32]) -> String {
        base64_url(random)
    }

    /// Begins a sign-in that comes back to `return_url`. `digest` is the SHA-256 of the verifier's text.
    pub fn begin(endpoint: &str, return_url: &str, verifier: String, digest: &[u8]) -> Result<Self, Problem> {
        let origin = Address::parse(endpoint)?.origin;
        if Address::parse(return_url).map_or(true, |address| address.origin.is_empty()) {
            return Err(Problem::new("invalid_option", "returnUrl must be a full http or https URL."));
        }
        // The code is added to the end of this, and would be lost inside a fragment.
        let callback = utf8_percent_encode(return_url.split('#').next().unwrap_or_default(), NOT_IN_PARAMETERS);
        let challenge = base64_url(digest);
        let url =
            format!("{origin}/auth?callback_url={callback}&code_challenge={challenge}&code_challenge_method=S256");
        Ok(Self { url, verifier, endpoint: endpoint.into() })
    }

    /// Trades the code in the URL that the reader came back to for their key.
    pub async fn finish(&self, transport: &impl Transport, returned_url: &str) -> Result<String, Problem> {
        let failed =
            |cause: &str| Problem::new("sign_in_failed", format!("Sign-in did not finish. Start it again. {cause}"));
        let address = Address::parse(&self.endpoint)?;
        let code = last_code(returned_url).ok_or_else(|| failed("It was cancelled, or no code came back."))?;
        let body = object([
            ("code", code.into()),
            ("code_verifier", self.verifier.as_str().into()),
            ("code_challenge_method", "S256".into()),
        ]);
        let request = HttpRequest::json(address.join("", "/auth/keys"), None, &body);
        let reply =
            fetch_json(transport, &request, TIMEOUT_MS).await.map_err(|failure| match failure.is_network() {
                true => failed(&failure.problem(Service::Llm, address.origin, None).message),
                false => failed("The code was not accepted: it works once, within ten minutes."),
            })?;
        let key = reply["key"].as_str().filter(|key| !key.is_empty());
        key.map(String::from).ok_or_else(|| failed("The reply held no key."))
    }
}

/// The page may have had a `code` parameter of its own before OpenRouter added one.
fn last_code(url: &str) -> Option<String> {
    let (_, query) = url.split('#').next()?.split_once('?')?;
    let code = query.rsplit(['&', '?']).find_map(|pair| pair.strip_prefix("code=")).filter(|code| !code.is_empty())?;
    let code = percent_decode_str(code).decode_utf8().ok()?;
    // OAuth allows a code nothing but ASCII.
    code.is_ascii().then(|| code.into())
}

fn base64_url(bytes: &[u8]) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(bytes)
}

#[cfg(test)]
mod tests;
