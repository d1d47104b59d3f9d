//! The browser's part of OpenRouter's sign-in: randomness, hashing and the request.

use askbook_chat::{OPENROUTER_ENDPOINT, SignIn};
use askbook_core::Problem;
use js_sys::{JSON, Promise, Reflect, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use super::fetch::Fetch;
use crate::{js, to_json};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = crypto, js_name = getRandomValues, catch)]
    fn fill_randomly(bytes: &mut [u8]) -> Result<(), JsValue>;
    #[wasm_bindgen(js_namespace = ["crypto", "subtle"], catch)]
    fn digest(algorithm: &str, bytes: &[u8]) -> Result<Promise, JsValue>;
}

/// Takes `{ returnUrl, endpoint? }` and gives a `PendingSignIn`.
pub async fn start_sign_in(options: JsValue) -> Result<JsValue, Problem> {
    let insecure =
        |_| Problem::new("sign_in_failed", "Sign-in needs a page that is served over https or from localhost.");
    let mut random = [0; 32];
    fill_randomly(&mut random).map_err(insecure)?;
    let verifier = SignIn::verifier(&random);
    let hash = JsFuture::from(digest("SHA-256", verifier.as_bytes()).map_err(insecure)?).await.map_err(insecure)?;

    let endpoint = js::get(&options, "endpoint").as_string().unwrap_or_else(|| OPENROUTER_ENDPOINT.into());
    let return_url = js::get(&options, "returnUrl").as_string().unwrap_or_default();
    let pending = SignIn::begin(&endpoint, &return_url, verifier, &Uint8Array::new(&hash).to_vec())?;
    Ok(JSON::parse(&to_json(&pending)).unwrap_or_default())
}

/// Takes a `PendingSignIn` and the URL that the reader came back to, and gives an `LlmEndpoint` with their key.
pub async fn finish_sign_in(pending: JsValue, returned_url: &str) -> Result<JsValue, Problem> {
    let text = |name| js::get(&pending, name).as_string().unwrap_or_default();
    let pending = SignIn { url: text("url"), verifier: text("verifier"), endpoint: text("endpoint") };
    let key = pending.finish(&Fetch::new(None), returned_url).await?;
    let llm = js::object("endpoint", &pending.endpoint.into());
    for (name, value) in [("provider", "openrouter"), ("apiKey", &key)] {
        let _ = Reflect::set(&llm, &name.into(), &value.into());
    }
    Ok(llm)
}
