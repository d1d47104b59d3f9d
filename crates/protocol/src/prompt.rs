//! The options of a prompt, and the prompt as `buildPrompt` gives it.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::llm::ChatMessage;

/// How much of the book the model is sent, and what it is told to do.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", default)]
#[schemars(deny_unknown_fields)]
pub struct PromptOptions {
    /// The prompt's budget: the most characters of passages, with their tags, and earlier turns together. The system
    /// message, the question and the selection do not count. A model that searches further gets up to as much again.
    /// Default: 4,000, or the book's `hostedContextChars` with a hosted model.
    #[schemars(range(min = 1))]
    pub max_context_chars: Option<usize>,
    /// The most passages in a prompt, not counting a selection. A whole page or procedure is cut short only by a limit
    /// that you set. Default: 5, and in a book one more for each 500 characters of budget over 4,000.
    #[schemars(range(min = 1, max = 1000))]
    pub max_chunks: Option<usize>,
    /// Your own system message. Askbook's rules go where it has `{rules}`, or else after it. `{citation}` becomes the
    /// marker of the first source. Default: one line that gives the model its role.
    pub system_template: Option<String>,
    /// Your own rules on language, length, manner and exercises, in place of Askbook's. The rules on sources and
    /// citations stay, as do `hintsOnly` and the reader's own language.
    pub style: Option<String>,
    /// True tells the model to give hints and check the reader's attempt, but never to solve an exercise. Otherwise it
    /// gives a hint first, and the solution when the reader asks. Default: false.
    pub hints_only: Option<bool>,
    /// False stops answers from ending with suggested follow-up questions, the turn's `choices`. A quiz still has its
    /// choices, and `buildPrompt` never asks for any. Default: true.
    pub choices: Option<bool>,
    /// True asks the model to end its answer with a list of the sources that it cited. Default: false.
    pub sources_section: Option<bool>,
    /// How the model is told to write a citation, such as `[doc:{title}#{chunkId}]`. A template needs `{n}` or
    /// `{chunkId}`, and may use `{title}` and `{section}`. A turn's text holds `[n]` whatever this is. Default: `[n]`.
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

/// The options of `buildPrompt`.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(deny_unknown_fields)]
pub struct BuildPromptOptions {
    /// What a book would have been opened with.
    #[serde(flatten)]
    pub prompt: PromptOptions,
    /// Earlier questions with their answers, oldest first. You can pass stored turns as they are.
    #[serde(default)]
    pub history: Vec<EarlierTurn>,
    /// Text that the question is about. It becomes source 1.
    pub selected_text: Option<String>,
    /// False asks the model for an answer without citation markers. Default: true.
    pub citations: Option<bool>,
}

/// An earlier question of the conversation, with its answer.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct EarlierTurn {
    /// What the reader asked.
    pub question: String,
    /// The answer's text.
    pub text: String,
    /// The text that the reader had selected, if any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selected_text: Option<String>,
}

/// What `buildPrompt` gives: messages for any chat model, and the sources that its answer may cite.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct BuiltPrompt {
    /// The system message, then the reader and the model in turn, ending with the reader.
    pub messages: Vec<ChatMessage>,
    /// The selection and the passages that fitted into the prompt.
    pub sources: Vec<PromptSource>,
}

/// A passage or selection in a prompt.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PromptSource {
    /// The source's number in the prompt, from 1.
    pub number: usize,
    /// The passage's id, or `selection`.
    pub chunk_id: String,
    /// What the model is told to write in order to cite the source, such as `[1]`.
    pub marker: String,
}
