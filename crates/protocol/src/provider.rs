//! The providers of models, and how their APIs differ. The build copies the table for the proxy.

use std::collections::BTreeMap;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};

use crate::problem::{Problem, code};

/// Whose API an endpoint has. Providers refuse fields that they do not know, so each is sent only those that it
/// accepts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Provider {
    /// Any server with OpenAI's chat API, including Askbook's proxy. This is the guess for an unknown address.
    #[serde(rename = "openai-compatible")]
    OpenAiCompatible,
    /// OpenAI itself. It is guessed for `api.openai.com` and `*.openai.azure.com`.
    OpenAi,
    /// OpenRouter. It is guessed for `openrouter.ai`.
    OpenRouter,
    /// Gemini's OpenAI-compatible API. It is guessed for `generativelanguage.googleapis.com`.
    Gemini,
    /// Ollama's OpenAI-compatible API. It is guessed for port 11434.
    Ollama,
    /// llama.cpp's server. It is never guessed, so name it to keep prompts small enough for a local model.
    #[serde(rename = "llama.cpp")]
    LlamaCpp,
    /// Anthropic's Messages API. It is guessed for `api.anthropic.com`.
    Anthropic,
}

impl FromStr for Provider {
    type Err = Problem;

    fn from_str(name: &str) -> Result<Self, Problem> {
        serde_json::from_value(name.into())
            .map_err(|error| Problem::new(code::INVALID_OPTION, format!("The provider is not known: {error}.")))
    }
}

/// How to call one provider.
#[derive(Clone, Copy, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Dialect {
    /// Whose it is.
    pub provider: Provider,
    /// The hosts by which it is known. One that starts with a dot stands for its subdomains.
    pub hosts: &'static [&'static str],
    /// The port by which it is known on any other host.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub port: Option<u16>,
    /// The API's path, for an endpoint that is a bare origin.
    pub base_path: &'static str,
    /// Where a chat request goes, under that.
    pub route: &'static str,
    /// The header that takes the key.
    pub key_header: &'static str,
    /// What stands before the key there.
    pub key_prefix: &'static str,
    /// Further headers of each request.
    #[serde(serialize_with = "as_map")]
    #[schemars(with = "BTreeMap<String, String>")]
    pub headers: &'static [(&'static str, &'static str)],
    /// Further fields of each request, as a JSON object.
    pub extra_fields: &'static str,
    /// The fields that keep a prompt from being trained on, as a JSON object.
    pub no_training_fields: &'static str,
    /// How the names of its free models end. Those may train, so those fields would rule them out.
    pub free_model_endings: &'static [&'static str],
    /// The fields that it refuses.
    pub refused_fields: &'static [&'static str],
    /// The fields that ask for little reasoning, as a JSON object. They are dropped if the model refuses them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub effort: Option<&'static str>,
    /// Words in lower case, one of which such a refusal holds.
    pub effort_refusal_signs: &'static [&'static str],
    /// Whether the instructions go in a field `system`, and not among the messages.
    pub has_system_field: bool,
    /// The field that caps an answer's length.
    pub max_tokens_field: &'static str,
    /// Whether each request must have that cap.
    pub needs_max_tokens: bool,
}

fn as_map<S: Serializer>(pairs: &[(&str, &str)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().copied())
}

/// A local model reasons too slowly to wait for.
const NO_EFFORT: &str = r#"{"reasoning_effort":"none"}"#;
const LOW_EFFORT: &str = r#"{"reasoning_effort":"low"}"#;

const COMPATIBLE: Dialect = Dialect {
    provider: Provider::OpenAiCompatible,
    hosts: &[],
    port: None,
    base_path: "",
    route: "/chat/completions",
    key_header: "authorization",
    key_prefix: "Bearer ",
    headers: &[],
    extra_fields: "{}",
    no_training_fields: "{}",
    free_model_endings: &[],
    refused_fields: &[],
    effort: None,
    effort_refusal_signs: &["reasoning", "think", "effort"],
    has_system_field: false,
    max_tokens_field: "max_tokens",
    needs_max_tokens: false,
};

/// Every provider's dialect. The first is for an unknown server.
pub const DIALECTS: &[Dialect] = &[
    COMPATIBLE,
    Dialect {
        provider: Provider::OpenAi,
        hosts: &["api.openai.com", ".openai.azure.com"],
        base_path: "/v1",
        refused_fields: &["top_k"],
        effort: Some(LOW_EFFORT),
        max_tokens_field: "max_completion_tokens",
        ..COMPATIBLE
    },
    Dialect {
        provider: Provider::OpenRouter,
        hosts: &["openrouter.ai"],
        base_path: "/api/v1",
        // It would otherwise cut sources out of the middle of a long prompt, and leave their numbers.
        extra_fields: r#"{"plugins":[{"id":"context-compression","enabled":false}]}"#,
        no_training_fields: r#"{"provider":{"data_collection":"deny"}}"#,
        free_model_endings: &[":free", "/free"],
        refused_fields: &["stream_options"],
        effort: Some(r#"{"reasoning":{"effort":"low"}}"#),
        // Some of its providers keep billing after a stop.
        needs_max_tokens: true,
        ..COMPATIBLE
    },
    Dialect {
        provider: Provider::Gemini,
        hosts: &["generativelanguage.googleapis.com"],
        base_path: "/v1beta/openai",
        refused_fields: &["top_k", "seed"],
        effort: Some(LOW_EFFORT),
        // Some of its refusals do not say which argument they mean.
        effort_refusal_signs: &["reasoning", "think", "effort", "an invalid argument"],
        ..COMPATIBLE
    },
    Dialect {
        provider: Provider::Anthropic,
        hosts: &["api.anthropic.com"],
        base_path: "/v1",
        route: "/messages",
        key_header: "x-api-key",
        key_prefix: "",
        headers: &[("anthropic-version", "2023-06-01"), ("anthropic-dangerous-direct-browser-access", "true")],
        refused_fields: &["seed", "stream_options", "response_format"],
        // This switches no thinking on.
        effort: Some(r#"{"output_config":{"effort":"low"}}"#),
        effort_refusal_signs: &["output_config", "think", "effort"],
        has_system_field: true,
        needs_max_tokens: true,
        ..COMPATIBLE
    },
    Dialect {
        provider: Provider::Ollama,
        port: Some(11434),
        base_path: "/v1",
        refused_fields: &["top_k"],
        effort: Some(NO_EFFORT),
        ..COMPATIBLE
    },
    Dialect { provider: Provider::LlamaCpp, base_path: "/v1", ..COMPATIBLE },
];

impl Dialect {
    /// The dialect of `provider`.
    pub fn of(provider: Provider) -> &'static Self {
        DIALECTS.iter().find(|dialect| dialect.provider == provider).unwrap_or(&COMPATIBLE)
    }

    /// The dialect that a server at this address most likely has.
    pub fn guess(host: &str, port: Option<u16>) -> &'static Self {
        let host = host.to_ascii_lowercase();
        let is_host = |known: &&str| host == *known || (known.starts_with('.') && host.ends_with(known));
        let by_host = DIALECTS.iter().find(|dialect| dialect.hosts.iter().any(is_host));
        let by_port = DIALECTS.iter().find(|dialect| port.is_some() && dialect.port == port);
        by_host.or(by_port).unwrap_or(&COMPATIBLE)
    }
}
