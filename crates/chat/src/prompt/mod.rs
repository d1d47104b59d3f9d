//! Builds the messages for a model from a question, its passages and its conversation, within a budget.

mod history;
mod instructions;
mod packing;
mod quiz;
pub(crate) mod rewrite;
mod sources;
#[cfg(test)]
mod tests;

use askbook_protocol::{ChatMessage, Problem, PromptOptions, Role, shorten};
use serde_json::Value;

use crate::text::chars;
use crate::{Ask, Purpose, Source, ToolCall, Tools};
use history::MAX_OLDER_ANSWER_CHARS;
pub use packing::completes;
pub use quiz::{QuizStep, build_quiz_prompt};
use sources::{CitationFormat, escape_tags, tag};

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
    pub(crate) has_choices: bool,
    /// The book's language tag, or "".
    pub language: String,
    /// What the model may do beside answering.
    pub tools: Tools,
}

impl Prompt {
    /// One whose reply is only text: it cites nothing, and none of its lines is a tool's.
    pub fn plain(messages: Vec<ChatMessage>) -> Self {
        let (sources, language) = Default::default();
        Self {
            messages,
            sources,
            format: Format::Text,
            citations: false,
            has_choices: false,
            language,
            tools: Tools::Off,
        }
    }

    /// Adds the model's `calls`, and what they found: the hits of `ask` that it has not seen, in at most `room`
    /// characters. The earlier messages and numbers stay as they are. Gives the room that was taken.
    pub fn extend(&mut self, calls: &[ToolCall], ask: &Ask, options: &PromptOptions, room: usize) -> usize {
        let packed = packing::pack(ask, options, &self.sources, room).unwrap_or_default();
        let lines: Vec<_> = calls.iter().map(|call| escape_tags(&call.line())).collect();
        self.sources.extend(packed.sources.iter().cloned());
        (self.tools, self.citations) = (ask.tools, !ask.no_citations && !self.sources.is_empty());
        // Providers refuse an empty message.
        let content = if lines.is_empty() { "…".into() } else { lines.join("\n") };
        self.messages.push(ChatMessage { role: Role::Assistant, content });
        let nothing = match packed.sources.is_empty() {
            true if ask.is_out_of_reach => "The book is out of reach just now, and may hold more than you have seen.\n",
            true => "That found nothing that you have not seen.\n",
            false => "",
        };
        let content = [&packed.text, nothing, &instructions::request(ask, self, &packed)].concat();
        self.messages.push(ChatMessage { role: Role::User, content });
        packed.counted
    }
}

/// Finds the mistakes in `options` that need no question to find.
pub fn check_prompt_options(options: &PromptOptions) -> Result<(), Problem> {
    CitationFormat::new(options.citation_format.as_deref()).map(drop)
}

/// Builds the prompt for a question. It fails only on options that cannot work.
///
/// Passages come first in the budget, but leave up to a third of it to earlier turns. The instructions, the question,
/// the selection and an outline that only guides the model's tools are outside the budget.
pub fn build_prompt(ask: &Ask, options: &PromptOptions) -> Result<Prompt, Problem> {
    let outline = shorten(&escape_tags(ask.outline.trim_end()), options.budget() / 3);
    let outline = if outline.is_empty() { outline } else { tag(" kind=\"outline\"", &outline) };
    let budget = options.budget().saturating_sub(if ask.purpose == Purpose::Contents { chars(&outline) } else { 0 });
    let earlier = |room: usize| history::fit(ask.history, room, MAX_OLDER_ANSWER_CHARS);
    let reserved: usize = earlier(budget / 3).iter().map(|it| chars(&it.content)).sum();
    let packed =
        packing::pack(ask, options, &[], budget - reserved).or_else(|_| packing::pack(ask, options, &[], budget))?;

    let format = match ask.json {
        None | Some(Value::Null | Value::Bool(false)) => Format::Text,
        Some(json) => json.get("schema").map_or(Format::Json, |schema| Format::Schema(schema.clone())),
    };
    let citations = !ask.no_citations && !packed.sources.is_empty();
    let (sources, language) = (packed.sources.clone(), ask.language.into());
    let has_choices = ask.offers_choices && format == Format::Text;
    let mut prompt =
        Prompt { messages: Vec::new(), sources, format, citations, has_choices, language, tools: ask.tools };

    let system = instructions::system(ask, &prompt, options, &CitationFormat::new(options.citation_format.as_deref())?);
    let book = ask.book.map(instructions::describe).unwrap_or_default();
    let mut request = instructions::describe_reader(&ask.reader) + &instructions::request(ask, &prompt, &packed);
    if !prompt.sources.is_empty() || ask.tools != Tools::Off {
        request = [outline, packed.text, book, request].concat();
    }
    prompt.messages.push(ChatMessage { role: Role::System, content: system });
    prompt.messages.extend(earlier(budget - packed.counted));
    prompt.messages.push(ChatMessage { role: Role::User, content: request });
    Ok(prompt)
}
