//! Writes a chat request with only the fields that its provider accepts.

use serde_json::Value;

use super::endpoint::Target;
use crate::Provider::{Anthropic, Gemini, LlamaCpp, Ollama, OpenAi, OpenAiCompatible, OpenRouter};
use crate::Role;
use crate::prompt::{Format, Prompt};
use crate::service::{Failure, HttpRequest, object};

/// Anthropic requires a cap, and some of OpenRouter's providers keep billing after a stop. It leaves room to reason.
const DEFAULT_MAX_TOKENS: u32 = 4096;

/// The choices that a server's refusal may change.
#[derive(Clone, Copy)]
pub(super) struct Dialect {
    pub asks_for_usage: bool,
    /// OpenAI's newer models refuse `max_tokens`, wherever they are hosted.
    pub has_completion_tokens: bool,
}

impl Dialect {
    pub fn of(target: &Target) -> Self {
        Self { asks_for_usage: true, has_completion_tokens: target.provider == OpenAi }
    }

    /// Gives up what `failure` blames, and says whether there was such a thing.
    pub fn yield_to(&mut self, failure: &Failure) -> bool {
        if self.asks_for_usage && failure.blames("stream_options") {
            self.asks_for_usage = false;
        } else if !self.has_completion_tokens && failure.blames("max_completion_tokens") {
            self.has_completion_tokens = true;
        } else {
            return false;
        }
        true
    }
}

pub(super) fn build(target: &Target, prompt: &Prompt, dialect: Dialect) -> HttpRequest {
    let &Target { provider, sampling, key, .. } = target;
    let anthropic = provider == Anthropic;
    let (mut system, mut messages) = (None, Vec::new());
    for message in &prompt.messages {
        let role = match message.role {
            Role::System if anthropic => {
                system = Some(message.content.as_str());
                continue;
            }
            Role::System => "system",
            Role::User => "user",
            Role::Assistant => "assistant",
        };
        messages.push(object([("role", role.into()), ("content", message.content.as_str().into())]));
    }
    let max_tokens = sampling.max_tokens.or(matches!(provider, Anthropic | OpenRouter).then_some(DEFAULT_MAX_TOKENS));
    let usage = dialect.asks_for_usage && !matches!(provider, Anthropic | OpenRouter);
    // OpenRouter would otherwise cut sources out of the middle of a long prompt, and leave their numbers.
    let no_compression = || vec![object([("id", "context-compression".into()), ("enabled", false.into())])];
    let body = object([
        ("model", target.model.into()),
        ("system", system.into()),
        ("messages", messages.into()),
        ("stream", true.into()),
        ("stream_options", usage.then(|| object([("include_usage", true.into())])).into()),
        (if dialect.has_completion_tokens { "max_completion_tokens" } else { "max_tokens" }, max_tokens.into()),
        ("temperature", sampling.temperature.into()),
        ("top_k", sampling.top_k.filter(|_| !matches!(provider, OpenAi | Gemini | Ollama)).into()),
        ("seed", sampling.seed.filter(|_| !matches!(provider, Anthropic | Gemini)).into()),
        ("response_format", if anthropic { Value::Null } else { response_format(&prompt.format) }),
        ("plugins", (provider == OpenRouter).then(no_compression).into()),
    ]);

    let default_path = match provider {
        OpenAi | Anthropic | Ollama | LlamaCpp => "/v1",
        OpenRouter => "/api/v1",
        Gemini => "/v1beta/openai",
        OpenAiCompatible => "",
    };
    if !anthropic {
        return HttpRequest::json(target.address.join(default_path, "/chat/completions"), key, &body);
    }
    let mut request = HttpRequest::json(target.address.join(default_path, "/messages"), None, &body);
    request.headers.push(("anthropic-version", "2023-06-01".into()));
    request.headers.push(("anthropic-dangerous-direct-browser-access", "true".into()));
    request.headers.extend(key.map(|key| ("x-api-key", key.into())));
    request
}

fn response_format(format: &Format) -> Value {
    match format {
        Format::Text => Value::Null,
        Format::Json => object([("type", "json_object".into())]),
        Format::Schema(schema) => object([
            ("type", "json_schema".into()),
            ("json_schema", object([("name", "answer".into()), ("schema", schema.clone())])),
        ]),
    }
}
