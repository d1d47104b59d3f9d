//! A question with its answer, as it is stored and exported.
//!
//! It is a lasting format: a new field must be optional. Times are milliseconds since 1970.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::json;
use crate::plan::Plan;
use crate::problem::Problem;
use crate::reference::Reference;
use crate::rewrite::RewrittenPart;
use crate::search::{Match, Retrieval};
use crate::study::{Choice, Quiz};
use crate::text::Span;

/// The text of a turn that is refused with no explanation from a model.
pub const NOT_COVERED: &str = "The book does not seem to answer this. The nearest sections are listed as sources.";

/// The same for a question that was asked of the selection alone.
pub const NOT_IN_SELECTION: &str = "The selection does not seem to answer this. The rest of the book may.";

/// What a question is about.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    /// The whole book.
    #[default]
    FullBook,
    /// Text that the reader selected.
    SelectedText,
}

/// How far a question has got.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum State {
    /// Stored. Its sources are not settled yet.
    #[default]
    Submitted,
    /// Being answered.
    Processing,
    /// Answered.
    Completed,
    /// Ended without a full answer.
    Failed,
}

/// Who wrote an answer.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum AnswerKind {
    /// A model.
    #[default]
    Generated,
    /// The book itself.
    Quotations,
    /// Nobody, since the book does not answer.
    NotCovered,
}

/// A fixed reply that needs neither a model nor the book. An interface may show its own translation.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum StockReply {
    /// To a greeting.
    Greeting,
    /// To thanks, or a goodbye.
    Thanks,
    /// To "What can you do?"
    Abilities,
    /// To "Tell me more", when all has been quoted.
    NothingMore,
    /// To a question about "this page", when the index has no such page.
    UnknownPage,
    /// To a question that is not in the book's language.
    OtherLanguage,
}

/// Why quotations may not be what was asked for. The first paragraph of their text says so, in English.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Caveat {
    /// They are only the nearest passages.
    WeakMatch,
    /// The reader set a task, such as a quiz or a translation, that only a model can do.
    NeedsModel,
}

/// The reader's verdict on an answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Rating {
    /// Helpful.
    Up,
    /// Not helpful.
    Down,
}

/// Why an answer stops early.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Incomplete {
    /// The reader stopped it.
    Stopped,
    /// The model or the connection failed.
    Failed,
    /// The page was closed or reloaded.
    Interrupted,
    /// The model reached its output limit.
    Length,
}

/// One citation marker of an answer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Claim {
    /// The source that it cites.
    pub number: usize,
    /// Where `[number]` stands in the answer.
    pub marker: Span,
    /// The sentence of the source that best supports the claim.
    pub support: Span,
    /// Whether the source says little of what is claimed.
    pub weak: bool,
}

/// A question, its answer and the answer's sources.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Turn {
    /// A UUID.
    pub id: String,
    /// The conversation that it belongs to.
    pub session_id: String,
    /// What the reader asked.
    pub question: String,
    /// Present exactly in `selected_text` mode.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selected_text: Option<String>,
    /// What the question is about.
    pub mode: Mode,
    /// The options that shaped the answer, such as `retrieval` and `search`. `regenerate` starts from them.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "json::write_optional")]
    #[schemars(extend("tsType" = "JsonObject"))]
    pub options: Option<Value>,
    /// When the question was stored.
    pub asked_at: u64,
    /// How far it has got.
    pub state: State,
    /// How long the answer took.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub processing_ms: Option<u64>,
    /// Why no full answer came. With `quoteOnFailure`, `text` may then hold quotations.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<Problem>,
    /// When the model will answer again, if it said so with its `error`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retry_at: Option<u64>,
    /// Markdown, with citations written as `[n]`. Treat it as untrusted.
    pub text: String,
    /// Who wrote `text`: a model, the book itself, or nobody because the book does not answer.
    pub kind: AnswerKind,
    /// Present if `text` is a fixed reply.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stock_reply: Option<StockReply>,
    /// Present if `text` starts with a warning. An interface may show its own translation of that paragraph.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub caveat: Option<Caveat>,
    /// What the conversation is about after this turn, if `question` alone does not say.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub topic: Option<String>,
    /// Where else a model or a planner had the book searched, if anywhere.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plan: Option<Plan>,
    /// What the reader may say next: follow-up questions, or the options of a question in `text`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<Choice>,
    /// Present if the turn starts, continues or ends a quiz.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quiz: Option<Quiz>,
    /// Present if `text` is a part of a page that a model has translated or adapted. `references` are the original.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rewrite: Option<RewrittenPart>,
    /// Why `text` stops early, if it does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub incomplete: Option<Incomplete>,
    /// How well the book seemed to answer. A turn that an earlier release stored has only `covered`.
    #[serde(rename = "match", skip_serializing_if = "Option::is_none")]
    pub quality: Option<Match>,
    /// Whether `match` is other than `none`.
    pub covered: bool,
    /// How the passages were found.
    pub retrieval: Retrieval,
    /// Why retrieval fell back to keywords, if the encoder or Qdrant failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub notice: Option<Problem>,
    /// The model that wrote the answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// Tokens of prompt and answer together, if the provider said.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub token_count: Option<u32>,
    /// When the answer ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answered_at: Option<u64>,
    /// The `confidence` of a JSON answer, if it is from 0 to 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confidence: Option<f64>,
    /// A JSON answer, parsed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[serde(deserialize_with = "json::present", serialize_with = "json::write_optional")]
    #[schemars(extend("tsType" = "Json"))]
    pub structured: Option<Value>,
    /// The reader's verdict.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rating: Option<Rating>,
    /// When `rating` was last given or taken back.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rated_at: Option<u64>,
    /// In the store alone, while it is unfinished: when the tab that answers it last stored it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    pub saved_at: Option<u64>,
    /// Every source that the answer was given, by number.
    pub references: Vec<Reference>,
    /// The answer's citation markers, in order.
    pub claims: Vec<Claim>,
}

impl Turn {
    /// A question that has no id, time or answer yet.
    pub fn new(question: String, selected_text: Option<String>) -> Self {
        let mode = if selected_text.is_some() { Mode::SelectedText } else { Mode::FullBook };
        Self { question, selected_text, mode, covered: true, ..Self::default() }
    }

    /// Sets `quality`, and `covered` with it.
    pub fn set_match(&mut self, quality: Match) {
        (self.quality, self.covered) = (Some(quality), quality != Match::None);
    }

    /// Whether `text` is one of Askbook's own sentences, and neither a model's nor the book's.
    pub fn has_fixed_text(&self) -> bool {
        self.stock_reply.is_some() || self.text == NOT_COVERED || self.text == NOT_IN_SELECTION
    }

    /// Whether it was asked of the selection alone.
    pub fn is_selection_only(&self) -> bool {
        self.options.as_ref().is_some_and(|options| options["selectionOnly"] == true)
    }

    /// Whether it asks or judges a question of a quiz, and is not a question of the reader's own that ended one.
    pub fn is_quiz_step(&self) -> bool {
        self.quiz.as_ref().is_some_and(|quiz| quiz.is_open() || quiz.answered == quiz.total)
    }

    /// Whether the turn has neither completed nor failed.
    pub fn is_unfinished(&self) -> bool {
        matches!(self.state, State::Submitted | State::Processing)
    }

    /// The references that the answer cites, or all of them if it cites none.
    pub fn citations(&self) -> impl Iterator<Item = &Reference> {
        let cites_any = self.references.iter().any(|reference| reference.cited);
        self.references.iter().filter(move |reference| reference.cited || !cites_any)
    }

    /// Marks a turn whose tab went away before the answer ended.
    pub fn interrupt(&mut self) {
        self.state = State::Failed;
        self.saved_at = None;
        self.incomplete = Some(Incomplete::Interrupted);
        self.error = Some(Problem::interrupted());
    }
}
