//! Builds the messages for a model from a question, its passages and its conversation, within a budget.

mod history;
mod instructions;
mod packing;
mod sources;
#[cfg(test)]
mod tests;

use askbook_protocol::{ChatMessage, Problem, PromptOptions, Role};
use serde_json::Value;

use crate::text::chars;
use crate::{Ask, Source};
pub(crate) use instructions::describe;
pub(crate) use sources::{escape_tags, tag};

/// The form of answer that a prompt asks for.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Format {
    Text,
    Json,
    Schema(Value),
}

/// What is sent to a model, and what its answer may cite.
#[derive(Clone, Debug)]
pub struct Prompt {
    /// The system message, then the reader and the model in turn, ending with the reader.
    pub messages: Vec<ChatMessage>,
    /// The selection and the passages that fitted.
    pub sources: Vec<Source>,
    pub(crate) format: Format,
    pub(crate) citations: bool,
    pub(crate) language: String,
    /// A reply that takes longer is of no use, so the request is not repeated either.
    pub(crate) time_limit_ms: Option<u32>,
}

impl Prompt {
    /// Whether it asks for a plan, and not for an answer.
    pub fn is_for_plan(&self) -> bool {
        self.time_limit_ms.is_some()
    }
}

/// Finds the mistakes in `options` that need no question to find.
pub fn check_prompt_options(options: &PromptOptions) -> Result<(), Problem> {
    sources::CitationFormat::new(options.citation_format.as_deref()).map(drop)
}

/// Builds the prompt for a question. It fails only on options that cannot work.
///
/// Passages come first in the budget, but leave up to a third of it to earlier turns. The instructions, the question
/// and the selection are outside the budget, and are never cut.
pub fn build_prompt(ask: &Ask, options: &PromptOptions) -> Result<Prompt, Problem> {
    let budget = options.budget();
    let markers = sources::CitationFormat::new(options.citation_format.as_deref())?;
    let reserved: usize = history::fit(ask.history, budget / 3).iter().map(|it| chars(&it.content)).sum();
    let max_chunks = options.max_chunks.unwrap_or(PromptOptions::DEFAULT_CHUNKS);
    let packed = packing::pack(ask, &markers, max_chunks, budget - reserved)
        .or_else(|_| packing::pack(ask, &markers, max_chunks, budget))?;

    let format = match ask.json {
        None | Some(Value::Null | Value::Bool(false)) => Format::Text,
        Some(json) => json.get("schema").map_or(Format::Json, |schema| Format::Schema(schema.clone())),
    };
    let citations = !ask.no_citations && !packed.sources.is_empty();
    let (sources, language) = (packed.sources, ask.language.into());
    let mut prompt = Prompt { messages: Vec::new(), sources, format, citations, language, time_limit_ms: None };

    let system = instructions::system(ask, &prompt, options, &markers);
    let request = packed.text + &instructions::request(ask, &prompt);
    prompt.messages.push(ChatMessage { role: Role::System, content: system });
    prompt.messages.extend(history::fit(ask.history, budget - packed.counted));
    prompt.messages.push(ChatMessage { role: Role::User, content: request });
    Ok(prompt)
}
