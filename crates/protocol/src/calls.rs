//! The calls that the JavaScript library makes to the wasm, and those that the wasm makes back.
//!
//! A request's fields bear the names of the public method's parameters, since a refusal names the one at fault.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::ask::{AnswerOptions, AskOptions};
use crate::book::{BookOptions, LoadEncoderOptions};
use crate::chunking::{ChunkOptions, MemoryIndexOptions};
use crate::document::{Document, Passage};
use crate::history::{ExportOptions, GetSessionOptions, ImportOptions, Imported, ListOptions, RateOptions, Summary};
use crate::llm::{Llm, LlmEndpoint, LlmRequest, PendingSignIn, SignInOptions};
use crate::outline::{BookPart, OutlineEntry};
use crate::plan::{PlanRequest, Planner};
use crate::problem::Problem;
use crate::prompt::{BuildPromptOptions, BuiltPrompt};
use crate::qdrant::QdrantCollection;
use crate::reference::{CitedText, FoundReference};
use crate::report::QuestionReport;
use crate::rewrite::{RewriteOptions, RewritePartOptions, RewritePlan};
use crate::search::{ExternalHit, LookupOptions, LookupResult, RankingOptions, SearchOptions, SearchResult};
use crate::session::{Conversation, NewSession, Session, SessionData};
use crate::turn::{Rating, Turn};

/// A call to the engine.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
#[allow(missing_docs, reason = "the public methods of the same names describe them")]
#[allow(clippy::large_enum_variant, reason = "none is kept: each lives for one call")]
pub enum Request {
    // A book.
    OpenBook(Opening),
    Search {
        question: String,
        options: SearchOptions,
    },
    Lookup {
        text: String,
        options: LookupOptions,
    },
    Prefetch {
        question: String,
    },
    Topics {
        page: Option<String>,
    },
    Outline {},
    Read {
        #[schemars(length(min = 1))]
        page: String,
    },
    Ask {
        question: String,
        options: AskOptions,
        llm: Option<Llm>,
    },
    Regenerate {
        turn_id: String,
        options: AnswerOptions,
        llm: Option<Llm>,
    },
    PlanRewrite {
        #[schemars(length(min = 1))]
        page: String,
        options: RewriteOptions,
    },
    RewritePart {
        #[schemars(length(min = 1))]
        page: String,
        index: usize,
        options: RewritePartOptions,
        llm: Option<Llm>,
    },
    FindReference {
        reference: CitedText,
    },
    LoadEncoder {
        options: LoadEncoderOptions,
    },
    // For each request whose address starts with `base`.
    UsePass {
        base: String,
        pass: String,
    },
    StartSignIn {
        options: SignInOptions,
    },
    FinishSignIn {
        pending: PendingSignIn,
        url: String,
    },

    // Its history.
    ListSessions {
        options: ListOptions,
    },
    GetSession {
        id: String,
        options: GetSessionOptions,
    },
    CreateSession {
        options: NewSession,
    },
    UpdateSession {
        id: String,
        changes: SessionData,
    },
    RenameSession {
        id: String,
        #[schemars(length(min = 1))]
        title: String,
    },
    ArchiveSession {
        id: String,
        archived: bool,
    },
    EndSession {
        id: String,
        ended: bool,
    },
    DeleteSession {
        id: String,
    },
    GetTurn {
        turn_id: String,
    },
    RateTurn {
        turn_id: String,
        rating: RatingOrNone,
    },
    ReportTurn {
        turn_id: String,
        options: RateOptions,
        /// That of the answer which has just ended. It is not stored if an earlier answer was kept.
        error: Option<Problem>,
    },
    ClearHistory {},
    // The file comes as `Progress::Text`.
    ExportHistory {
        options: ExportOptions,
        page_url: Option<String>,
    },
    ImportHistory {
        json: String,
        options: ImportOptions,
    },
    SummarizeHistory {},

    // An index in memory.
    CreateIndex {
        options: MemoryIndexOptions,
    },
    UpsertDocuments {
        documents: Vec<Document>,
    },
    RemoveDocument {
        id: String,
    },
    SearchIndex {
        question: String,
        options: SearchOptions,
    },
    SerializeIndex {},

    // Neither.
    BuildPrompt {
        question: String,
        hits: Vec<ExternalHit>,
        options: BuildPromptOptions,
    },
    ChunkDocument {
        document: Document,
        options: ChunkOptions,
    },
}

/// What a book is opened with: its options, and what the library knows of the application and the reader's link.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Opening {
    /// The options that are data.
    pub options: BookOptions,
    /// The first model.
    pub llm: Option<Llm>,
    /// Who plans the searches.
    pub planner: Planner,
    /// Where the vectors and postings are, if they are not to be downloaded.
    pub qdrant: Option<QdrantCollection>,
    /// Whether the application searches in the index's place.
    pub has_retriever: bool,
    /// Whether the reader has asked the browser to use less data.
    pub saves_data: bool,
    /// Whether the link is slow or metered.
    pub is_slow_link: bool,
    /// The index's, if it has come while the wasm did.
    pub manifest: Option<String>,
}

/// Only `null` clears a rating. As a plain `Option`, a forgotten argument would too.
#[derive(Deserialize, JsonSchema)]
pub struct RatingOrNone(pub Option<Rating>);

/// What the request of the same name gives. The others give `done`.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[allow(missing_docs, reason = "the public methods of the same names describe them")]
pub enum Reply {
    Done {},
    Search(SearchResult),
    Lookup(LookupResult),
    Topics(Vec<String>),
    Outline(Vec<OutlineEntry>),
    Read(BookPart),
    Ask(Turn),
    Regenerate(Turn),
    PlanRewrite(RewritePlan),
    RewritePart(Turn),
    FindReference(FoundReference),
    StartSignIn(PendingSignIn),
    FinishSignIn(LlmEndpoint),
    ListSessions(Vec<Session>),
    GetSession(Option<Conversation>),
    CreateSession(Session),
    GetTurn(Turn),
    RateTurn(Turn),
    ReportTurn(Option<QuestionReport>),
    ImportHistory(Imported),
    SummarizeHistory(Summary),
    RemoveDocument(bool),
    SearchIndex(SearchResult),
    SerializeIndex(
        #[serde(serialize_with = "serde_bytes::serialize")]
        #[schemars(extend("tsType" = "Uint8Array"))]
        Vec<u8>,
    ),
    BuildPrompt(BuiltPrompt),
    ChunkDocument(Vec<Passage>),
}

/// What the engine asks of the application during a call.
#[derive(Serialize, JsonSchema)]
#[serde(tag = "type", rename_all = "camelCase")]
#[allow(missing_docs, reason = "each variant describes its fields")]
pub enum Callback<'a> {
    /// Runs its retriever for a question and the earlier ones. The reply is a `RetrieverReply`.
    Retrieve { question: &'a str, options: RankingOptions, history: &'a [String] },
    /// Starts its model on a request. The reply is the first piece of the answer, or `null` if there is none.
    StartAnswer { request: LlmRequest<'a> },
    /// The reply is the next piece, or `null` after the last.
    ContinueAnswer,
    /// Runs its planner. The reply is a `Plan`.
    Plan { request: &'a PlanRequest },
    /// Stops its planner or its model, whose reply is no longer awaited.
    Abandon,
}
