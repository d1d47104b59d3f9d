//! Builds the messages for a model from a question, its passages and its conversation, within a budget.

mod history;
mod instructions;
mod sources;
#[cfg(test)]
mod tests;

use askbook_core::Problem;
use askbook_protocol::{ChatMessage, PromptOptions, Role};
use serde::Serialize;
use serde_json::Value;

use crate::text::chars;
use crate::{Ask, Source};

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
