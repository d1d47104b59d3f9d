//! Reaches models from a page, a worker or Node. What is said to them, and how replies are read, is in `askbook_chat`.

mod fetch;
mod function;
mod sign_in;

use askbook_chat::{Answer, Embedded, Endpoint, Event, Prompt, RemoteEmbeddings, Sampling};
use askbook_core::{Embedder, Problem};
use js_sys::Function;
use wasm_bindgen::prelude::*;
use web_sys::AbortSignal;

use crate::js;
use fetch::Fetch;
pub use sign_in::{finish_sign_in, start_sign_in};

/// Where answers come from.
#[derive(Clone)]
pub enum Llm {
    /// A model behind an HTTP API.
    Endpoint(Endpoint),
    /// The application's own `LlmFunction`.
    Function(Function),
}

impl Llm {
    /// Reads an `LlmEndpoint` or an `LlmFunction`.
    pub fn from_js(value: &JsValue) -> Result<Self, Problem> {
        if let Some(function) = value.dyn_ref::<Function>() {
            return Ok(Self::Function(function.clone()));
        }
        let text = |name| js::get(value, name).as_string();
        let count = |name| js::get(value, name).as_f64().map(|number| number as u32);
        let endpoint = Endpoint {
            endpoint: text("endpoint").unwrap_or_default(),
            model: text("model"),
            provider: text("provider").map(|name| name.parse()).transpose()?,
            api_key: text("apiKey"),
            timeout_ms: count("timeoutMs"),
            max_retries: count("maxRetries"),
            sampling: js::from_js(value)?,
        };
        endpoint.check()?;
        Ok(Self::Endpoint(endpoint))
    }

    /// Streams the answer to `prompt`. It always ends: a failure or a stop comes back inside the answer.
    pub async fn generate(
        &self,
        prompt: &Prompt,
        sampling: &Sampling,
        signal: Option<&AbortSignal>,
        on_event: &mut dyn FnMut(Event),
    ) -> Answer {
        let fetch = Fetch::new(signal);
        match self {
            Self::Endpoint(endpoint) => askbook_chat::generate(&fetch, endpoint, prompt, sampling, on_event).await,
            Self::Function(function) => function::generate(&fetch, function, prompt, sampling, on_event).await,
        }
    }
}

/// Embeds through an OpenAI-compatible service. Dropping a call ends its request.
#[derive(Clone)]
pub struct RemoteEmbedder(pub RemoteEmbeddings);

impl RemoteEmbedder {
    /// One unit vector for each text.
    pub async fn embed_passages(&self, texts: &[String]) -> Result<Embedded, Problem> {
        self.0.embed_passages(&Fetch::new(None), texts, &mut |_| {}).await
    }
}

impl Embedder for RemoteEmbedder {
    async fn embed(&self, text: &str) -> Result<Vec<f32>, Problem> {
        self.0.embed_query(&Fetch::new(None), text).await
    }
}
