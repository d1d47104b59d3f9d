//! The browser's part of OpenRouter's sign-in: randomness, hashing and the request.

use askbook_chat::{OPENROUTER_ENDPOINT, SignIn};
use askbook_protocol::{LlmEndpoint, PendingSignIn, Problem, Provider, SignInOptions};
use js_sys::{Promise, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use crate::transport::Fetch;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = crypto, js_name = getRandomValues, catch)]
    fn fill_randomly(bytes: &mut [u8]) -> Result<(), JsValue>;
    #[wasm_bindgen(js_namespace = ["crypto", "subtle"], catch)]
    fn digest(algorithm: &str, bytes: &[u8]) -> Result<Promise, JsValue>;
}

pub async fn start(options: SignInOptions) -> Result<PendingSignIn, Problem> {
    let insecure =
        |_| Problem::new("sign_in_failed", "Sign-in needs a page that is served over https or from localhost.");
    let mut random = [0; 32];
    fill_randomly(&mut random).map_err(insecure)?;
    let verifier = SignIn::verifier(&random);
    let hash = JsFuture::from(digest("SHA-256", verifier.as_bytes()).map_err(insecure)?).await.map_err(insecure)?;

    let endpoint = options.endpoint.as_deref().unwrap_or(OPENROUTER_ENDPOINT);
    let SignIn { url, verifier, endpoint } =
        SignIn::begin(endpoint, &options.return_url, verifier, &Uint8Array::new(&hash).to_vec())?;
    Ok(PendingSignIn { url, verifier, endpoint })
}

/// Gives an endpoint with the reader's key, for the URL that they came back to.
pub async fn finish(pending: PendingSignIn, returned_url: &str) -> Result<LlmEndpoint, Problem> {
    let sign_in = SignIn { url: pending.url, verifier: pending.verifier, endpoint: pending.endpoint };
    let api_key = Some(sign_in.finish(&Fetch::default(), returned_url).await?);
    Ok(LlmEndpoint { endpoint: sign_in.endpoint, provider: Some(Provider::OpenRouter), api_key, ..Default::default() })
}
