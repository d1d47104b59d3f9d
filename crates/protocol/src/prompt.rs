//! The options of a prompt, and the prompt as `buildPrompt` gives it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::llm::ChatMessage;

/// How a prompt is built.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
#[schemars(deny_unknown_fields)]
pub struct PromptOptions {
    /// The most characters of passages (with their tags) and earlier turns together. Default 4,000.
    #[schemars(range(min = 1))]
    pub max_context_chars: Option<usize>,
    /// The most passages. Default 5. A book allows more with a larger budget, and for a page or a procedure.
    #[schemars(range(min = 1, max = 1000))]
    pub max_chunks: Option<usize>,
    /// The system message. The built-in rules go at `{rules}`, or else after it.
    pub system_template: Option<String>,
    /// Replaces the built-in rules on language, length, manner and exercises. Those on sources and citations stay.
    pub style: Option<String>,
    /// Tells the model never to give the solution of an exercise. By default it gives a hint, and then the solution on request.
    pub hints_only: Option<bool>,
    /// False leaves out a turn's `choices`, other than those of a quiz. `buildPrompt` never asks for any.
    pub choices: Option<bool>,
    /// Asks the model to end with a list of its sources.
    pub sources_section: Option<bool>,
    /// `[n]` by default, or a template such as `[doc:{title}#{chunkId}]`.
    #[schemars(length(min = 1))]
    pub citation_format: Option<String>,
}

impl PromptOptions {
    /// The default of `max_context_chars`. It fits a context of 4,096 tokens.
    pub const DEFAULT_CONTEXT_CHARS: usize = 4000;
    /// The default of `max_chunks`.
    pub const DEFAULT_CHUNKS: usize = 5;

    /// `max_context_chars`, or its default.
    pub fn budget(&self) -> usize {
        self.max_context_chars.unwrap_or(Self::DEFAULT_CONTEXT_CHARS)
    }
}

/// How to build a prompt without a book.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(deny_unknown_fields)]
pub struct BuildPromptOptions {
    /// What a book would have been opened with.
    #[serde(flatten)]
    pub prompt: PromptOptions,
    /// Earlier questions with their answers, oldest first. Stored turns fit.
    #[serde(default)]
    pub history: Vec<EarlierTurn>,
    /// Text that the question is about. It becomes source 1.
    pub selected_text: Option<String>,
    /// Default true.
    pub citations: Option<bool>,
}

/// As much of a turn as a later prompt repeats.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct EarlierTurn {
    /// What the reader asked.
    pub question: String,
    /// The answer.
    pub text: String,
    /// What the reader had selected.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selected_text: Option<String>,
}

/// Messages for any chat model, and what its answer may cite.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct BuiltPrompt {
    /// The system message, then the reader and the model in turn, ending with the reader.
    pub messages: Vec<ChatMessage>,
    /// The selection and the passages that fitted.
    pub sources: Vec<PromptSource>,
}

/// A passage or selection in a prompt.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PromptSource {
    /// From 1.
    pub number: usize,
    /// The passage's id, or `selection`.
    pub chunk_id: String,
    /// What the model is told to write in order to cite it.
    pub marker: String,
}
