//! Builds the messages for a model from a question, its passages and its conversation, within a budget.

mod history;
mod instructions;
mod sources;
#[cfg(test)]
mod tests;

use askbook_core::Problem;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::text::chars;
use crate::{Ask, Source};

/// How a prompt is built. See `docs/answers.md`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct PromptOptions {
    /// The most characters of passages (with their tags) and earlier turns together. The default is 4,000.
    pub max_context_chars: Option<usize>,
    /// The most passages. The default is 5.
    pub max_chunks: Option<usize>,
    /// The system message. The built-in rules go at `{rules}`, or else after it.
    pub system_template: Option<String>,
    /// Asks the model to end with a list of its sources.
    pub sources_section: Option<bool>,
    /// `[n]` by default, or a template such as `[doc:{title}#{chunkId}]`.
    pub citation_format: Option<String>,
}

/// Who a message is from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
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
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct ChatMessage {
    /// Who it is from.
    pub role: Role,
    /// What it says.
    pub content: String,
}

/// The form of answer that a prompt asks for.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Format {
    Text,
    Json,
    Schema(Value),
}

/// What is sent to a model, and what its answer may cite.
#[derive(Clone, Debug, Serialize)]
pub struct Prompt {
    /// The system message, then the reader and the model in turn, ending with the reader.
    pub messages: Vec<ChatMessage>,
    /// The selection and the passages that fitted.
    pub sources: Vec<Source>,
    #[serde(skip)]
    pub(crate) format: Format,
    #[serde(skip)]
    pub(crate) citations: bool,
    #[serde(skip)]
    pub(crate) language: String,
}

/// Builds the prompt for a question. It fails only on options that cannot work.
///
/// Passages come first in the budget, but leave up to a third of it to earlier turns. The instructions, the question
/// and the selection are outside the budget, and are never cut.
pub fn build_prompt(ask: &Ask, options: &PromptOptions) -> Result<Prompt, Problem> {
    let budget = options.max_context_chars.unwrap_or(4000);
    let markers = sources::CitationFormat::new(options.citation_format.as_deref())?;
    let reserved: usize = history::fit(ask.history, budget / 3).iter().map(|it| chars(&it.content)).sum();
    let max_chunks = options.max_chunks.unwrap_or(5);
    let packed = sources::pack(ask, &markers, max_chunks, budget - reserved)
        .or_else(|_| sources::pack(ask, &markers, max_chunks, budget))?;

    let format = match ask.json {
        None | Some(Value::Null | Value::Bool(false)) => Format::Text,
        Some(json) => json.get("schema").map_or(Format::Json, |schema| Format::Schema(schema.clone())),
    };
    let citations = !ask.no_citations && !packed.sources.is_empty();
    let mut prompt =
        Prompt { messages: Vec::new(), sources: packed.sources, format, citations, language: ask.language.into() };

    let system = instructions::system(ask, &prompt, options, &markers);
    let request = packed.text + &instructions::request(ask, &prompt);
    prompt.messages.push(ChatMessage { role: Role::System, content: system });
    prompt.messages.extend(history::fit(ask.history, budget - packed.counted));
    prompt.messages.push(ChatMessage { role: Role::User, content: request });
    Ok(prompt)
}
