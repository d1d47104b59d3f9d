//! Sessions, turns and references, as they are stored and exported. Times are milliseconds since 1970.
//!
//! These shapes are a lasting format: a new field must be optional.

use askbook_chat::{Claim, Incomplete, Span};
use askbook_core::{PageRange, Problem, Retrieval};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use crate::link::safe_link;

/// The latest time that a JavaScript `Date` can hold.
const LAST_TIME: u64 = 8_640_000_000_000_000;
const MAX_ID_BYTES: usize = 128;

/// Tells a stored `null` from a field that is absent.
pub(super) fn present<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(deserializer).map(Some)
}

/// What a question is about.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    /// The whole book.
    #[default]
    FullBook,
    /// Text that the reader selected.
    SelectedText,
}

/// Whether a session is going on. Any of them can be continued.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// In use.
    #[default]
    Active,
    /// The reader closed the chat.
    Ended,
    /// Idle for 30 minutes.
    Abandoned,
}

/// How far a question has got.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    /// Stored, with no sources yet.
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
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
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

/// The reader's verdict on an answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Rating {
    /// Helpful.
    Up,
    /// Not helpful.
    Down,
}

/// Where a reference's text came from.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ReferenceKind {
    /// The index or a retriever.
    #[default]
    Passage,
    /// The reader's selection.
    Selection,
}

/// A conversation, without its turns. `docs/history.md` describes each field.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[allow(missing_docs)]
pub struct Session {
    pub id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub user_id: Option<String>,
    pub title: String,
    pub started_at: u64,
    pub last_activity_at: u64,
    pub mode: Mode,
    pub status: Status,
    pub archived: bool,
    pub query_count: usize,
    pub metadata: Value,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub state: Option<Value>,
}

/// A full copy of a source as it was when the question was answered. `docs/history.md` describes each field.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[allow(missing_docs)]
pub struct Reference {
    pub number: usize,
    pub kind: ReferenceKind,
    pub chunk_id: String,
    pub chunk_index: u32,
    pub source_id: String,
    pub source_name: String,
    pub chapter: String,
    pub section: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pages: Option<PageRange>,
    pub start: u32,
    pub end: u32,
    pub token_count: u32,
    pub score: f64,
    pub url: String,
    pub snippet: String,
    pub full_text: String,
    pub index_version: String,
    pub cited: bool,
}

/// A question, its answer and the answer's sources. `docs/history.md` describes each field.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[allow(missing_docs)]
pub struct Turn {
    pub id: String,
    pub session_id: String,
    pub question: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selected_text: Option<String>,
    pub mode: Mode,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub options: Option<Value>,
    pub asked_at: u64,
    pub state: State,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub processing_ms: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<Problem>,
    pub text: String,
    pub kind: AnswerKind,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub incomplete: Option<Incomplete>,
    pub covered: bool,
    pub retrieval: Retrieval,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub notice: Option<Problem>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub token_count: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answered_at: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub confidence: Option<f64>,
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    pub structured: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rating: Option<Rating>,
    pub references: Vec<Reference>,
    pub claims: Vec<Claim>,
}

impl Session {
    /// Whether a record from outside can be stored and shown.
    pub(super) fn is_sound(&self) -> bool {
        is_id(&self.id) && self.started_at.max(self.last_activity_at) <= LAST_TIME && self.metadata.is_object()
    }
}

impl Turn {
    /// A question that has no id, time or answer yet.
    pub fn new(question: String, selected_text: Option<String>) -> Self {
        let mode = if selected_text.is_some() { Mode::SelectedText } else { Mode::FullBook };
        Self { question, selected_text, mode, covered: true, ..Self::default() }
    }

    /// Whether the turn has neither completed nor failed.
    pub fn is_unfinished(&self) -> bool {
        matches!(self.state, State::Submitted | State::Processing)
    }

    /// Whether a record from outside can be stored and shown.
    pub(super) fn is_sound(&self) -> bool {
        is_id(&self.id)
            && is_id(&self.session_id)
            && self.asked_at.max(self.answered_at.unwrap_or(0)) <= LAST_TIME
            && (self.mode == Mode::SelectedText) == self.selected_text.is_some()
            && self.options.as_ref().is_none_or(Value::is_object)
    }

    /// Removes from an outside record what a page must not act on: unsafe links, and claims that point nowhere.
    /// Says whether there was any.
    pub(super) fn disarm(&mut self) -> bool {
        let fits = |span: &Span, length: usize| span.start <= span.end && span.end <= length;
        let (claims, mut changed) = (self.claims.len(), false);
        for reference in &mut self.references {
            let url = safe_link(&reference.url);
            changed |= url != reference.url;
            reference.url = url;
        }
        for share in self.references.iter_mut().map(|reference| &mut reference.score).chain(&mut self.confidence) {
            changed |= !(0.0..=1.0).contains(share);
            *share = share.clamp(0.0, 1.0);
        }
        let length = self.text.chars().count();
        self.claims.retain(|claim| {
            let cited = self.references.iter().find(|reference| reference.number == claim.number);
            fits(&claim.marker, length)
                && cited.is_some_and(|cited| fits(&claim.support, cited.full_text.chars().count()))
        });
        changed || self.claims.len() < claims
    }
}

/// Ids become parts of keys, so they cannot hold the separator.
pub(super) fn is_id(id: &str) -> bool {
    (1..=MAX_ID_BYTES).contains(&id.len()) && id.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'/')
}
