//! Where a model is, who provides it, and how it should sample.

use askbook_core::Problem;
use askbook_protocol::{LlmServer, Provider, Sampling};

use crate::service::{Address, Service, clean_key};

fn guess_provider(address: &Address) -> Provider {
    match address.host.to_ascii_lowercase().as_str() {
        "api.openai.com" => Provider::OpenAi,
        "openrouter.ai" => Provider::OpenRouter,
        "generativelanguage.googleapis.com" => Provider::Gemini,
        "api.anthropic.com" => Provider::Anthropic,
        host if host.ends_with(".openai.azure.com") => Provider::OpenAi,
        _ if address.is_ollama() => Provider::Ollama,
        _ => Provider::OpenAiCompatible,
    }
}

/// Fills the gaps of `given` from `defaults`, and spells `deterministic` out. It outranks a default temperature.
fn merge_sampling(given: &Sampling, defaults: &Sampling) -> Sampling {
    let deterministic = given.deterministic.or(defaults.deterministic) == Some(true);
    let default_temperature = defaults.temperature.filter(|_| given.deterministic != Some(true));
    Sampling {
        max_tokens: given.max_tokens.or(defaults.max_tokens),
        temperature: given.temperature.or(default_temperature).or(deterministic.then_some(0.0)),
        top_k: given.top_k.or(defaults.top_k),
        seed: given.seed.or(defaults.seed).or(deterministic.then_some(0)),
        deterministic: None,
    }
}

/// A model behind an HTTP API. It has no `Debug`, so that the key cannot be logged by accident.
#[derive(Clone, Default)]
pub struct Endpoint {
    /// A base URL such as `https://example.org/v1`.
    pub endpoint: String,
    /// May be left out for a proxy, or a server with one model.
    pub model: Option<String>,
    /// Guessed from the endpoint when left out.
    pub provider: Option<Provider>,
    /// Sent to the endpoint and nowhere else.
    pub api_key: Option<String>,
    /// How long the server may stay silent.
    pub timeout_ms: Option<u32>,
    /// Further attempts after a passing failure. The default is 2.
    pub max_retries: Option<u32>,
    /// The defaults for every question.
    pub sampling: Sampling,
}

impl From<(LlmServer, Sampling)> for Endpoint {
    fn from((server, sampling): (LlmServer, Sampling)) -> Self {
        let LlmServer { endpoint, model, provider, api_key, timeout_ms, max_retries } = server;
        Self { endpoint, model, provider, api_key, timeout_ms, max_retries, sampling }
    }
}

/// An endpoint that has been checked, with the sampling for one question.
pub(super) struct Target<'a> {
    pub address: Address<'a>,
    pub provider: Provider,
    pub model: Option<&'a str>,
    pub key: Option<&'a str>,
    pub sampling: Sampling,
}

impl Endpoint {
    /// Long enough for a model on a laptop to read the prompt.
    pub const DEFAULT_TIMEOUT_MS: u32 = 60_000;

    /// Finds the mistakes that need no request to find.
    pub fn check(&self) -> Result<(), Problem> {
        self.target(&Sampling::default()).map(drop)
    }

    /// Whether it runs on the reader's machine or network, where contexts are small and reading is slow.
    /// A server at the site's own `origin` is its proxy.
    pub fn is_local_server(&self, origin: &str) -> bool {
        self.target(&Sampling::default()).is_ok_and(|Target { provider, address, .. }| {
            matches!(provider, Provider::Ollama | Provider::LlamaCpp)
                || (address.is_local() && address.origin != origin)
        })
    }

    pub(super) fn target(&self, overrides: &Sampling) -> Result<Target<'_>, Problem> {
        let address = Address::parse(&self.endpoint)?;
        let sampling = merge_sampling(overrides, &self.sampling);
        sampling.validate()?;
        Ok(Target {
            provider: self.provider.unwrap_or_else(|| guess_provider(&address)),
            address,
            model: self.model.as_deref().map(str::trim).filter(|model| !model.is_empty()),
            key: clean_key(self.api_key.as_deref(), Service::Llm)?,
            sampling,
        })
    }
}
