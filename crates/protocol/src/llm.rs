//! Where answers come from, and what a model is sent.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::json::MAX_SAFE_INTEGER;
use crate::provider::Provider;

/// How a model samples. Each field is sent only when set, and only to providers that accept it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct Sampling {
    /// The most tokens to write, reasoning included.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 1))]
    pub max_tokens: Option<u32>,
    /// From 0 to 2.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 0, max = 2))]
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

/// A model behind an HTTP API.
// It has no `Debug`, so that the key cannot be logged by accident.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(deny_unknown_fields)]
pub struct LlmEndpoint {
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
    /// The defaults for every question.
    #[serde(flatten)]
    pub sampling: Sampling,
}

/// The model that is to write an answer.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Llm {
    /// One that the engine calls itself.
    Endpoint(LlmEndpoint),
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
