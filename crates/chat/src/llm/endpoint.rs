//! Where a model is, who provides it, and how it should sample.

use std::str::FromStr;

use askbook_core::Problem;
use serde::{Deserialize, Serialize};

use crate::service::{Address, Service, clean_key};

/// Who runs an endpoint. No single request suits them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Provider {
    /// Any server with OpenAI's chat API, including Askbook's proxy.
    OpenAiCompatible,
    /// OpenAI itself.
    OpenAi,
    /// OpenRouter.
    OpenRouter,
    /// Gemini's OpenAI-compatible API.
    Gemini,
    /// Ollama's OpenAI-compatible API.
    Ollama,
    /// llama.cpp's server.
    LlamaCpp,
    /// Anthropic's Messages API.
    Anthropic,
}

const PROVIDERS: [(&str, Provider); 7] = [
    ("openai-compatible", Provider::OpenAiCompatible),
    ("openai", Provider::OpenAi),
    ("openrouter", Provider::OpenRouter),
    ("gemini", Provider::Gemini),
    ("ollama", Provider::Ollama),
    ("llama.cpp", Provider::LlamaCpp),
    ("anthropic", Provider::Anthropic),
];

impl FromStr for Provider {
    type Err = Problem;

    fn from_str(name: &str) -> Result<Self, Problem> {
        PROVIDERS.iter().find(|(known, _)| *known == name).map(|&(_, provider)| provider).ok_or_else(|| {
            let names = PROVIDERS.map(|(name, _)| name).join(", ");
            Problem::new("invalid_option", format!("The provider must be one of: {names}."))
        })
    }
}

impl Provider {
    fn guess(address: &Address) -> Self {
        match address.host.to_ascii_lowercase().as_str() {
            "api.openai.com" => Self::OpenAi,
            "openrouter.ai" => Self::OpenRouter,
            "generativelanguage.googleapis.com" => Self::Gemini,
            "api.anthropic.com" => Self::Anthropic,
            _ if address.is_ollama() => Self::Ollama,
            _ => Self::OpenAiCompatible,
        }
    }
}

/// How a model samples. Each field is sent only when set, and only to providers that accept it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Sampling {
    /// The most tokens to write, reasoning included.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_tokens: Option<u32>,
    /// From 0 to 2.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub temperature: Option<f64>,
    /// How many of the likeliest tokens to choose among. It has nothing to do with the number of passages.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub top_k: Option<u32>,
    /// Seeds the sampler.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<i64>,
    /// Stands for a temperature of 0 and a seed of 0, where those are not set.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deterministic: Option<bool>,
}

impl Sampling {
    /// Fills the gaps from `defaults`, and spells `deterministic` out. It outranks a default temperature.
    fn over(&self, defaults: &Self) -> Self {
        let deterministic = self.deterministic.or(defaults.deterministic) == Some(true);
        let default_temperature = defaults.temperature.filter(|_| self.deterministic != Some(true));
        Self {
            max_tokens: self.max_tokens.or(defaults.max_tokens),
            temperature: self.temperature.or(default_temperature).or(deterministic.then_some(0.0)),
            top_k: self.top_k.or(defaults.top_k),
            seed: self.seed.or(defaults.seed).or(deterministic.then_some(0)),
            deterministic: None,
        }
    }

    fn check(&self) -> Result<(), Problem> {
        if self.max_tokens == Some(0) || self.temperature.is_some_and(|it| !(0.0..=2.0).contains(&it)) {
            return Err(Problem::new("invalid_option", "maxTokens must be at least 1, and temperature from 0 to 2."));
        }
        Ok(())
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

    pub(super) fn target(&self, overrides: &Sampling) -> Result<Target<'_>, Problem> {
        let address = Address::parse(&self.endpoint)?;
        let sampling = overrides.over(&self.sampling);
        sampling.check()?;
        Ok(Target {
            provider: self.provider.unwrap_or_else(|| Provider::guess(&address)),
            address,
            model: self.model.as_deref().map(str::trim).filter(|model| !model.is_empty()),
            key: clean_key(self.api_key.as_deref(), Service::Llm)?,
            sampling,
        })
    }
}
