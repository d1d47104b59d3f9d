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
    /// The URL of the folder that `askbook index` wrote, or its path in Node. It is required unless you give a
    /// `retriever`.
    #[schemars(extend("tsType" = "Address"))]
    pub index: Option<String>,
    /// The service that turns questions into vectors, for an index that was built with an embedding service. Without
    /// any address, search uses keywords alone. Default: the public endpoint that the index records.
    pub embeddings: Option<EmbeddingService>,
    /// When to download the encoder, the small model that lets the browser search by meaning. Until it has loaded,
    /// search uses keywords alone. Default: `'auto'`.
    pub encoder: Option<EncoderLoading>,
    /// How much of the book the model is sent, and what it is told to do.
    pub prompt: Option<PromptOptions>,
    /// The default of `prompt.maxContextChars` while the model is hosted, which means any endpoint whose provider is
    /// not `ollama` or `llama.cpp`. Default: none, but 12,000 in the widget and the Docusaurus plugin.
    #[schemars(range(min = 1))]
    pub hosted_context_chars: Option<usize>,
    /// True answers with quotations from the book when the model fails before it has written anything. The turn still
    /// has its `error`. Default: false, but true in the widget.
    pub quote_on_failure: Option<bool>,
    /// The defaults for the `search` option of every question, such as a filter.
    pub search: Option<RankingOptions>,
    /// The reader's background and language, so that answers suit them.
    pub reader: Option<Reader>,
    /// The book's title, which prompts tell the model. Default: none, but the site's title in the widget.
    pub title: Option<String>,
    /// The id of the signed-in user, each of whom gets a separate history. It does not protect users from each other,
    /// since any script of the same origin can read every history.
    #[schemars(length(min = 1))]
    pub user_id: Option<String>,
    /// The name under which the history is stored. Set it to share one history between indexes, or to keep apart two
    /// books of one origin that have a `retriever` and no index. Default: the index's address, or else `retriever`.
    #[schemars(length(min = 1))]
    pub book_id: Option<String>,
    /// Where conversations are kept. Default: `'indexeddb'`, or `'memory'` in Node.
    pub storage: Option<Storage>,
    /// Deletes each conversation that has been idle for more than this many days, archived or not, when the book opens.
    /// Default: never.
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub expire_after_days: Option<f64>,
    /// The shortest and the longest question that is accepted.
    pub question_chars: Option<QuestionChars>,
}

/// A service that turns questions into vectors, in place of the one that the index records.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(deny_unknown_fields)]
pub struct EmbeddingService {
    /// The base URL of an OpenAI-compatible `/embeddings` service, such as `https://example.org/v1`.
    #[schemars(length(min = 1))]
    pub endpoint: String,
    /// The service's key, which is sent to `endpoint` and nowhere else. Never put the author's key in a page.
    pub api_key: Option<String>,
}

/// When the encoder, the small model that lets the browser search by meaning, is downloaded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum EncoderLoading {
    /// After the first search. The download waits for the reader's consent if their browser asks to save data, or if
    /// `planner` is on and the connection is slow or metered.
    #[default]
    Auto,
    /// After the first search, on any connection.
    Always,
    /// Only when `book.loadEncoder()` is called. The widget never calls it, so there this turns the encoder off.
    Manual,
}

/// The options of `book.loadEncoder`.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields)]
pub struct LoadEncoderOptions {
    /// True downloads the encoder even though its status is `waiting`. Set it once the reader has agreed.
    pub force: bool,
}

/// Where conversations are kept.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Storage {
    /// In the browser's IndexedDB, so they outlast the page.
    #[default]
    IndexedDb,
    /// In memory, so they are lost when the page or the process ends.
    Memory,
}

/// The lengths between which a question is accepted. Any other is rejected with `question_too_short` or
/// `question_too_long`.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct QuestionChars {
    /// The fewest characters. It does not apply to follow-up questions, or to those in Chinese, Japanese or Thai.
    /// Default: 1.
    #[schemars(range(min = 1))]
    pub min: Option<usize>,
    /// The most characters, counting any code that the reader pastes. Default: 4,000.
    #[schemars(range(min = 1))]
    pub max: Option<usize>,
}

/// How far the encoder, the small model that lets the browser search by meaning, has loaded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum EncoderState {
    /// The index has keywords only, so there is nothing to load.
    #[default]
    None,
    /// The download has not started.
    Idle,
    /// The download is held back to save the reader's data. `loadEncoder({ force: true })` starts it.
    Waiting,
    /// The download is under way.
    Loading,
    /// Search uses both keywords and meaning.
    Ready,
    /// The encoder could not be loaded, and search goes on with keywords.
    Failed,
}

/// How far a book has loaded, and where its history is kept.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct BookStatus {
    /// How far the encoder has loaded.
    pub encoder: EncoderState,
    /// The share of the encoder that has been downloaded, from 0 to 1.
    pub progress: f64,
    /// Why the encoder failed to load, if it did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub encoder_problem: Option<Problem>,
    /// Where new turns are stored. It becomes `memory` if IndexedDB fails.
    pub storage: Storage,
    /// Why the history is in memory, if that was not asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub storage_problem: Option<Problem>,
}

/// What an index holds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct BookInfo {
    /// An id of this build of the index. It changes whenever the index does.
    pub version: String,
    /// The book's language, as a tag such as `de`.
    pub language: String,
    /// The number of documents in the index.
    pub documents: u32,
    /// The number of passages in the index.
    pub passages: u32,
    /// The name of the embedding model. It is absent if the index has keywords only.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// The embedding service that questions are sent to, if the index records one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub embeddings_endpoint: Option<String>,
    /// When the index was built, if `SOURCE_DATE_EPOCH` was set for the build.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub indexed_at: Option<f64>,
    /// The path of the book's `llms.txt` on its site, if the build wrote its pages as Markdown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub llms: Option<String>,
    /// Titles of sections from across the book, for suggesting first questions.
    pub topics: Vec<String>,
}

/// What the `onEvent` option of `openBook` is called with. `type` tells the events apart.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[allow(missing_docs, reason = "each variant describes its fields")]
pub enum BookEvent {
    /// `book.status` changed.
    Status { status: BookStatus },
    /// A call of `book.search` resolved.
    Search { question: String, result: SearchResult },
    /// A call of `book.ask` or `book.regenerate` resolved.
    Answer { turn: Turn },
    /// The reader rated an answer, or added a comment to a rating. `includeAnswer` says whether they chose to send the
    /// answer too.
    Rating {
        turn: Turn,
        #[serde(skip_serializing_if = "Option::is_none")]
        comment: Option<String>,
        /// Whether the reader chose to send the answer too.
        #[serde(skip_serializing_if = "Option::is_none")]
        include_answer: Option<bool>,
    },
    /// A bot check began or ended. While `isRunning` is true, the reader may need to reach the check's box.
    BotCheck { is_running: bool },
    /// The stored conversations changed, in this tab or in another. Without a `sessionId`, any of them may have.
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
