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
    /// The question is stored, and its sources are still being found.
    #[default]
    Submitted,
    /// The sources are settled, and the answer is being written.
    Processing,
    /// The answer has ended.
    Completed,
    /// No full answer came.
    Failed,
}

/// What kind of answer a turn has.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum AnswerKind {
    /// A model wrote the answer.
    #[default]
    Generated,
    /// The answer is sentences quoted from the book.
    Quotations,
    /// The book does not seem to answer. The turn's `references` are the nearest passages.
    NotCovered,
}

/// Which fixed English reply a turn has, so that an interface can show its own translation.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum StockReply {
    /// The reply to a greeting.
    Greeting,
    /// The reply to thanks, or to a goodbye.
    Thanks,
    /// The reply to "What can you do?"
    Abilities,
    /// The reply to "Tell me more", when everything has been quoted.
    NothingMore,
    /// The reply to a question about "this page", when the index has no such page.
    UnknownPage,
    /// The reply to a question that finds nothing and is not in the book's language.
    OtherLanguage,
}

/// Why quotations may not be what was asked for. The first paragraph of their text says so, in English.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Caveat {
    /// The quotations are only from the nearest passages, and may not answer the question.
    WeakMatch,
    /// The reader set a task, such as a quiz or a translation, that only a model can do.
    NeedsModel,
}

/// How the reader rated an answer.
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
    /// The reader stopped the answer.
    Stopped,
    /// The model or the connection failed.
    Failed,
    /// The page was closed or reloaded.
    Interrupted,
    /// The answer reached the model's output limit, or 250,000 characters.
    Length,
}

/// One citation in an answer. Make links from these, and never by searching the answer's text for numbers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Claim {
    /// The `number` of the reference that is cited.
    pub number: usize,
    /// Where the marker, such as `[1]`, stands in the turn's `text`.
    pub marker: Span,
    /// The sentence of the reference's `fullText` that best supports the claim.
    pub support: Span,
    /// True if the source shares few words with the claim, or lacks its figures. This compares words and not meaning,
    /// so it is only a reason to read the passage.
    pub weak: bool,
}

/// A question, its answer and the answer's sources.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Turn {
    /// The turn's id, which is a UUID.
    pub id: String,
    /// The id of the turn's conversation. Pass it to `book.ask` to ask a follow-up question.
    pub session_id: String,
    /// What the reader asked.
    pub question: String,
    /// The text that the question is about, if `mode` is `selected_text`. Several selections are joined by blank lines.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selected_text: Option<String>,
    /// Whether the question is about the whole book or about selected text.
    pub mode: Mode,
    /// The options that shaped the answer, such as `retrieval` and `search`. `regenerate` starts from them.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "json::write_optional")]
    #[schemars(extend("tsType" = "JsonObject"))]
    pub options: Option<Value>,
    /// When the question was stored.
    pub asked_at: u64,
    /// How far the answer has got.
    pub state: State,
    /// How many milliseconds the answer took.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub processing_ms: Option<u64>,
    /// Why no full answer came. The turn keeps its sources and any partial text. With `quoteOnFailure`, `text` may hold
    /// quotations instead.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<Problem>,
    /// When the model will take questions again, if its server said so with the `error`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retry_at: Option<u64>,
    /// The answer, as Markdown with citations written as `[n]`. Treat it as untrusted.
    pub text: String,
    /// Whether a model wrote the answer, it is quoted from the book, or the book does not answer.
    pub kind: AnswerKind,
    /// Present if `text` is one of Askbook's fixed replies, as to a greeting.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stock_reply: Option<StockReply>,
    /// Present if `text` starts with a warning that the quotations may not answer. An interface may show its own
    /// translation of that paragraph.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub caveat: Option<Caveat>,
    /// What the conversation is about after this turn, if `question` alone does not say.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub topic: Option<String>,
    /// The further searches and pages that the model or your planner function asked for, if any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plan: Option<Plan>,
    /// What the reader may say next: follow-up questions, or the options of a question in `text`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub choices: Vec<Choice>,
    /// The quiz's score and state, if the turn starts, continues or ends a quiz.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quiz: Option<Quiz>,
    /// Present if `text` is a part of a page that a model has translated or adapted. `references` then hold the
    /// original.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rewrite: Option<RewrittenPart>,
    /// Why `text` stops early, if it does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub incomplete: Option<Incomplete>,
    /// How well the book seemed to answer the question. If a stored turn lacks this field, go by `covered`.
    #[serde(rename = "match", skip_serializing_if = "Option::is_none")]
    pub quality: Option<Match>,
    /// False if the book did not seem to answer, which is when `match` is `none`.
    pub covered: bool,
    /// How the passages were found.
    pub retrieval: Retrieval,
    /// Why the search fell back to keywords, if the encoder, the embedding service or Qdrant failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub notice: Option<Problem>,
    /// The name of the model that wrote the answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// The tokens of the prompt and the answer together, if the provider reported them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub token_count: Option<u32>,
    /// When the answer ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answered_at: Option<u64>,
    /// The `confidence` field of a JSON answer, if it is from 0 to 1. It is the model's own guess.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confidence: Option<f64>,
    /// The parsed answer, if the option `json` was set.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[serde(deserialize_with = "json::present", serialize_with = "json::write_optional")]
    #[schemars(extend("tsType" = "Json"))]
    pub structured: Option<Value>,
    /// How the reader rated the answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rating: Option<Rating>,
    /// When `rating` was last given or taken back.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rated_at: Option<u64>,
    /// In the store alone, while it is unfinished: when the tab that answers it last stored it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(skip)]
    pub saved_at: Option<u64>,
    /// Every source that the answer was given, cited or not, in the order of their numbers.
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
