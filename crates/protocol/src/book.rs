//! What a book is opened with, and what it says of itself from then on.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::problem::Problem;
use crate::prompt::PromptOptions;
use crate::search::{RankingOptions, SearchResult};
use crate::study::Reader;
use crate::turn::Turn;

/// What a book is opened with, beside its model.
#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(deny_unknown_fields)]
pub struct BookOptions {
    /// The index folder's URL, or its path in Node. Optional only with `retriever`.
    #[schemars(extend("tsType" = "Address"))]
    pub index: Option<String>,
    /// Where questions are embedded, for an index built with remote embeddings.
    pub embeddings: Option<EmbeddingService>,
    /// `auto` (the default) downloads the encoder after the first search, unless the reader saves data, or searches are
    /// planned and the link is slow or metered. `always` does so on any link. `manual` waits for `loadEncoder`.
    pub encoder: Option<EncoderLoading>,
    /// How every prompt is built.
    pub prompt: Option<PromptOptions>,
    /// Stands in for the default of `prompt.maxContextChars` while the model is an endpoint other than Ollama or
    /// llama.cpp. The widget sets it to 12,000.
    #[schemars(range(min = 1))]
    pub hosted_context_chars: Option<usize>,
    /// Gives a turn quotations as its text, beside its `error`, when the model fails before it writes. The widget sets it.
    pub quote_on_failure: Option<bool>,
    /// The defaults for the `search` option of every question.
    pub search: Option<RankingOptions>,
    /// Who is reading, so that answers suit them.
    pub reader: Option<Reader>,
    /// What prompts call the book.
    pub title: Option<String>,
    /// Keeps one user's history from another's.
    #[schemars(length(min = 1))]
    pub user_id: Option<String>,
    /// Names the history. Defaults to the index's address.
    #[schemars(length(min = 1))]
    pub book_id: Option<String>,
    /// Where history is kept: by default in IndexedDB, or in memory under Node.
    pub storage: Option<Storage>,
    /// Sessions idle for longer are deleted. By default they are kept.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub expire_after_days: Option<f64>,
    /// How long a question may be.
    pub question_chars: Option<QuestionChars>,
}

/// Where questions are embedded, in place of the endpoint that the index names.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(deny_unknown_fields)]
pub struct EmbeddingService {
    /// A base URL such as `https://example.org/v1`.
    #[schemars(length(min = 1))]
    pub endpoint: String,
    /// Sent to that endpoint and nowhere else.
    pub api_key: Option<String>,
}

/// What starts the encoder's download.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum EncoderLoading {
    /// The first search, if the link allows.
    #[default]
    Auto,
    /// The first search, on any link.
    Always,
    /// Only `loadEncoder`.
    Manual,
}

/// How to load the encoder.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields)]
pub struct LoadEncoderOptions {
    /// Download it even though it is `waiting`.
    pub force: bool,
}

/// A place for history.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Storage {
    /// It outlasts the page.
    #[default]
    IndexedDb,
    /// It does not.
    Memory,
}

/// The lengths between which a question is accepted.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct QuestionChars {
    /// Default 1.
    #[schemars(range(min = 1))]
    pub min: Option<usize>,
    /// Default 4,000, which leaves room for code.
    #[schemars(range(min = 1))]
    pub max: Option<usize>,
}

/// How far the encoder has loaded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum EncoderState {
    /// The index has keywords only.
    #[default]
    None,
    /// It has not been asked for.
    Idle,
    /// It needs the reader's consent, since data is to be saved.
    Waiting,
    /// It is on its way.
    Loading,
    /// Search is hybrid.
    Ready,
    /// Search goes on with keywords.
    Failed,
}

/// How far a book has loaded, and where its history is kept.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct BookStatus {
    /// `waiting` means that data is to be saved, so only `loadEncoder({ force: true })` downloads it.
    pub encoder: EncoderState,
    /// From 0 to 1 while the encoder loads.
    pub progress: f64,
    /// Why the encoder failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub encoder_problem: Option<Problem>,
    /// Where new turns go.
    pub storage: Storage,
    /// Why history is in memory, if that was not asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub storage_problem: Option<Problem>,
}

/// What an index holds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct BookInfo {
    /// Changes whenever the index does.
    pub version: String,
    /// A tag such as `de`.
    pub language: String,
    /// How many documents it has.
    pub documents: u32,
    /// How many passages it has.
    pub passages: u32,
    /// The embedding model, unless it has keywords only.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// The service to which the index has questions sent for embedding, if it names one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub embeddings_endpoint: Option<String>,
    /// Milliseconds since 1970, if the index records its time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub indexed_at: Option<f64>,
    /// The path of the book's `llms.txt` on its site, if the build wrote its pages as Markdown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub llms: Option<String>,
    /// Titles of sections from across the book, for suggesting first questions.
    pub topics: Vec<String>,
}

/// What `onEvent` is told.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[allow(missing_docs, reason = "each variant describes its fields")]
pub enum BookEvent {
    /// The book's status changed.
    Status { status: BookStatus },
    /// `search` resolved.
    Search { question: String, result: SearchResult },
    /// `ask` or `regenerate` resolved.
    Answer { turn: Turn },
    /// The reader rated an answer, or added a comment to a rating.
    Rating {
        turn: Turn,
        #[serde(skip_serializing_if = "Option::is_none")]
        comment: Option<String>,
        /// Whether the reader chose to send the answer too.
        #[serde(skip_serializing_if = "Option::is_none")]
        include_answer: Option<bool>,
    },
    /// `botToken` was called, or is no longer waited for. Meanwhile the reader may need to reach its box.
    BotCheck { is_running: bool },
    /// History changed, here or in another tab. Without `sessionId`, any session may have.
    History {
        #[serde(skip_serializing_if = "Option::is_none")]
        session_id: Option<String>,
        other_tab: bool,
    },
}

/// What the engine says outside any call.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Announcement<'a> {
    /// The index has opened, or a newer one has taken its place.
    Info(&'a BookInfo),
    /// For the application.
    Event(&'a BookEvent),
}
