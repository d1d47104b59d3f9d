//! Where answers come from, and what a model is sent.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::json::MAX_SAFE_INTEGER;
use crate::provider::Provider;

/// How a model samples. Each field is sent only when set, and only to providers that accept it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
pub struct Sampling {
    /// The most tokens that the model may write, reasoning included. An answer that reaches the limit has
    /// `incomplete: 'length'`. Default: the server's limit, or 4,096 for OpenRouter and Anthropic.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 1))]
    pub max_tokens: Option<u32>,
    /// How much the model's wording may vary. Recent OpenAI and Anthropic models refuse this setting. Default: the
    /// server's.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 0, max = 2))]
    pub temperature: Option<f64>,
    /// The model's sampling setting: how many of the likeliest tokens it chooses among. To choose how many passages are
    /// found, set `search.topK`. It is not sent to OpenAI, Gemini or Ollama. Default: the server's.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 1))]
    pub top_k: Option<u32>,
    /// The seed of the model's random choices. It is not sent to Gemini or Anthropic.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 0, max = MAX_SAFE_INTEGER))]
    pub seed: Option<i64>,
    /// True sets `temperature` and `seed` to 0, unless you set them too. No provider promises the same text twice, even
    /// so. Default: false.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deterministic: Option<bool>,
}

/// A model behind an HTTP API.
// It has no `Debug`, so that the key cannot be logged by accident.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(deny_unknown_fields)]
pub struct LlmEndpoint {
    /// The API's base URL, such as `https://example.org/v1`. A query string in it is kept.
    #[schemars(length(min = 1))]
    pub endpoint: String,
    /// The model's name. Leave it out for Askbook's proxy, or for a server that has only one model.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// Whose API the endpoint has, which decides the fields that it is sent. Default: guessed from `endpoint`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub provider: Option<Provider>,
    /// The reader's own key. It is sent to `endpoint` and nowhere else, and the history never holds it. Never put the
    /// author's key in a page.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub api_key: Option<String>,
    /// How many milliseconds the server may stay silent before the answer fails with `llm_stalled`. It gets three times
    /// as long while it sends keep-alive comments. Default: 60,000.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 1))]
    pub timeout_ms: Option<u32>,
    /// How many times to try again after a temporary failure, such as a rate limit. Nothing is retried once the
    /// answer's text has begun. Default: 2.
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
    /// Who the message is from.
    pub role: Role,
    /// The message's text.
    pub content: String,
}

/// What your own model function is asked. A sampling setting is present only if the question was given it. The defaults
/// below are those of endpoints, and are not filled in.
#[derive(Serialize, JsonSchema)]
pub struct LlmRequest<'a> {
    /// The prompt: the system message, the earlier turns, and then the sources with the question.
    pub messages: &'a [ChatMessage],
    /// What the question's options say of sampling.
    #[serde(flatten)]
    pub sampling: Sampling,
}

/// The options of `book.startSignIn`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(deny_unknown_fields)]
pub struct SignInOptions {
    /// The full address of the page that OpenRouter sends the reader back to. It must be on https or localhost.
    #[schemars(length(min = 1))]
    pub return_url: String,
    /// The base URL of the API to sign in to. Default: OpenRouter's.
    #[schemars(length(min = 1))]
    pub endpoint: Option<String>,
}

/// A sign-in that has begun. Keep it in `sessionStorage`, and send the reader to `url`.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct PendingSignIn {
    /// The address of the sign-in page, to send the reader to.
    #[serde(default)]
    pub url: String,
    /// The secret which proves that whoever trades the code also began the sign-in.
    #[schemars(length(min = 1))]
    pub verifier: String,
    /// The base URL of the API that the key will be for.
    #[schemars(length(min = 1))]
    pub endpoint: String,
}
