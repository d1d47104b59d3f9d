//! Where answers come from, and what a model is sent.

use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::json::MAX_SAFE_INTEGER;
use crate::problem::{Problem, code};

/// Who runs an endpoint. No single request suits them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Provider {
    /// Any server with OpenAI's chat API, including Askbook's proxy.
    #[serde(rename = "openai-compatible")]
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
    #[serde(rename = "llama.cpp")]
    LlamaCpp,
    /// Anthropic's Messages API.
    Anthropic,
}

impl FromStr for Provider {
    type Err = Problem;

    fn from_str(name: &str) -> Result<Self, Problem> {
        serde_json::from_value(name.into())
            .map_err(|error| Problem::new(code::INVALID_OPTION, format!("The provider is not known: {error}.")))
    }
}

/// How a model samples. Each field is sent only when set, and only to providers that accept it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct Sampling {
    /// The most tokens to write, reasoning included.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = Sampling::MIN_TOKENS))]
    pub max_tokens: Option<u32>,
    /// From 0 to 2.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 0, max = Sampling::MAX_TEMPERATURE))]
    pub temperature: Option<f64>,
    /// How many of the likeliest tokens to choose among. It has nothing to do with the number of passages.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 1))]
    pub top_k: Option<u32>,
    /// Seeds the sampler.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 0, max = MAX_SAFE_INTEGER))]
    pub seed: Option<i64>,
    /// Stands for a temperature of 0 and a seed of 0, where those are not set.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deterministic: Option<bool>,
}

impl Sampling {
    const MIN_TOKENS: u32 = 1;
    const MAX_TEMPERATURE: f64 = 2.0;

    /// Refuses what no provider accepts. Callers in Rust do not pass through the schema's rules.
    pub fn validate(&self) -> Result<(), Problem> {
        let (min, max) = (Self::MIN_TOKENS, Self::MAX_TEMPERATURE);
        if self.max_tokens.is_some_and(|it| it < min) || self.temperature.is_some_and(|it| !(0.0..=max).contains(&it)) {
            let message = format!("maxTokens must be at least {min}, and temperature from 0 to {max}.");
            return Err(Problem::new(code::INVALID_OPTION, message));
        }
        Ok(())
    }
}

/// A model behind an HTTP API.
#[derive(Clone, Default, PartialEq, Serialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct LlmEndpoint {
    /// Where it is.
    #[serde(flatten)]
    pub server: LlmServer,
    /// The defaults for every question.
    #[serde(flatten)]
    pub sampling: Sampling,
}

/// Where a model is, and how to call it.
// It has no `Debug`, so that the key cannot be logged by accident.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct LlmServer {
    /// A base URL such as `https://example.org/v1`.
    #[schemars(length(min = 1))]
    pub endpoint: String,
    /// May be left out for a proxy, or a server with one model.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// Guessed from the endpoint when left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub provider: Option<Provider>,
    /// The reader's own key. Never put the author's key in a page.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub api_key: Option<String>,
    /// How long the server may stay silent before the answer counts as stalled.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 1))]
    pub timeout_ms: Option<u32>,
    /// Further attempts after a passing failure, made only before the first text. Default 2.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(max = 10))]
    pub max_retries: Option<u32>,
}

/// The model that is to write an answer.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Llm {
    /// One that the engine calls itself.
    #[allow(missing_docs, reason = "they are the parts of an `LlmEndpoint`")]
    Endpoint { server: LlmServer, sampling: Sampling },
    /// The application's own, which the engine reaches by callbacks.
    Function,
}

/// Who a message is from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// The instructions.
    System,
    /// The reader.
    User,
    /// The model.
    Assistant,
}

/// One message of a prompt.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct ChatMessage {
    /// Who it is from.
    pub role: Role,
    /// What it says.
    pub content: String,
}

/// What the application's own model is asked.
#[derive(Serialize, JsonSchema)]
pub struct LlmRequest<'a> {
    /// The prompt.
    pub messages: &'a [ChatMessage],
    /// What the question's options say of sampling.
    #[serde(flatten)]
    pub sampling: Sampling,
}

/// How to begin OpenRouter's sign-in.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(deny_unknown_fields)]
pub struct SignInOptions {
    /// The full address that the reader comes back to.
    #[schemars(length(min = 1))]
    pub return_url: String,
    /// By default, OpenRouter's API.
    #[schemars(length(min = 1))]
    pub endpoint: Option<String>,
}

/// A sign-in that has begun. Keep it in `sessionStorage`, and send the reader to `url`.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct PendingSignIn {
    /// Where to send the reader.
    #[serde(default)]
    pub url: String,
    /// The secret which proves that whoever trades the code also began the sign-in.
    #[schemars(length(min = 1))]
    pub verifier: String,
    /// The API that the key will be for.
    #[schemars(length(min = 1))]
    pub endpoint: String,
}
