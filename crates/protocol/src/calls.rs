//! The calls that the JavaScript library makes to the wasm, and those that the wasm makes back.
//!
//! A request's fields bear the names of the public method's parameters, since a refusal names the one at fault.
//! Options that a caller gives in one flat object come in their parts, which serde reads in place. It would first copy
//! a flattened struct into a buffer, with code that is a large share of the download.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::ask::{QuestionContext, TurnOptions};
use crate::book::{BookOptions, LoadEncoderOptions};
use crate::chunking::{ChunkOptions, EmbeddingModel, MemoryStart};
use crate::document::{Document, Passage};
use crate::history::{ExportOptions, ImportOptions, Imported, ListOptions, Summary};
use crate::llm::{Llm, LlmEndpoint, LlmRequest, PendingSignIn, Sampling, SignInOptions};
use crate::plan::{PlanRequest, Planner};
use crate::prompt::{BuiltPrompt, PromptContext, PromptOptions};
use crate::qdrant::QdrantCollection;
use crate::reference::{CitedText, FoundReference};
use crate::report::QuestionReport;
use crate::search::{HitParts, LookupResult, RankingOptions, SearchResult};
use crate::session::{Conversation, Session, SessionData};
use crate::turn::{Rating, Turn};

/// A call that it takes to open a chat and get an answer.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
#[allow(missing_docs, reason = "the public methods of the same names describe them")]
pub enum Request {
    OpenBook {
        options: BookOptions,
        llm: Option<Llm>,
        planner: Option<Planner>,
        qdrant: Option<QdrantCollection>,
        has_retriever: bool,
        is_widget: bool,
        saves_data: bool,
        is_slow_link: bool,
        /// The index's, if it has come while the wasm did.
        manifest: Option<String>,
    },
    Search {
        question: String,
        ranking: RankingOptions,
        history: Vec<String>,
        queries: Vec<String>,
    },
    Lookup {
        text: String,
        ranking: RankingOptions,
    },
    Topics {
        page: Option<String>,
    },
    Ask {
        question: String,
        context: QuestionContext,
        turn: TurnOptions,
        sampling: Sampling,
        llm: Option<Llm>,
    },
    ReportTurn {
        turn_id: String,
        comment: Option<String>,
    },
    LoadEncoder {
        options: LoadEncoderOptions,
    },
    ListSessions {
        options: ListOptions,
    },
    GetSession {
        id: String,
    },
}

/// Any other call. In a browser, the code that reads and serves these is fetched on first use.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
#[allow(missing_docs, reason = "the public methods of the same names describe them")]
#[allow(clippy::large_enum_variant, reason = "none is kept: each lives for one call")]
pub enum LaterRequest {
    // A book.
    Regenerate {
        turn_id: String,
        turn: TurnOptions,
        sampling: Sampling,
        llm: Option<Llm>,
    },
    FindReference {
        reference: CitedText,
    },
    StartSignIn {
        options: SignInOptions,
    },
    FinishSignIn {
        pending: PendingSignIn,
        url: String,
    },

    // Its history.
    CreateSession {
        title: Option<String>,
        temporary: bool,
        data: SessionData,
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
    ClearHistory {},
    // The file comes as `Progress::Text`.
    ExportHistory {
        options: ExportOptions,
    },
    ImportHistory {
        json: String,
        options: ImportOptions,
    },
    SummarizeHistory {},

    // An index in memory.
    CreateIndex {
        start: MemoryStart,
        encoder_index: Option<String>,
        service: Option<EmbeddingModel>,
    },
    UpsertDocuments {
        // Only the second wasm reads documents and passages. To the first they are JSON that passes through.
        #[schemars(with = "Vec<Document>")]
        documents: Value,
    },
    RemoveDocument {
        id: String,
    },
    SearchIndex {
        question: String,
        ranking: RankingOptions,
        history: Vec<String>,
        queries: Vec<String>,
    },
    SerializeIndex {},

    // Neither.
    BuildPrompt {
        question: String,
        hits: Vec<HitParts>,
        prompt: PromptOptions,
        context: PromptContext,
    },
    ChunkDocument {
        #[schemars(with = "Document")]
        document: Value,
        options: ChunkOptions,
    },
}

/// Only `null` clears a rating. As a plain `Option`, a forgotten argument would too.
#[derive(Deserialize, JsonSchema)]
pub struct RatingOrNone(pub Option<Rating>);

/// What the request of the same name gives. The others give `done`.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[allow(missing_docs)]
#[allow(clippy::large_enum_variant, reason = "none is kept: each lives for one call")]
pub enum Reply {
    Done {},
    Topics(Vec<String>),
    Ask(Turn),
    ListSessions(Vec<Session>),
    GetSession(Option<Conversation>),
}

/// The replies whose code, like that which serves them, is fetched on first use.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[allow(missing_docs)]
pub enum LaterReply {
    Done {},
    Search(SearchResult),
    Lookup(LookupResult),
    Regenerate(Turn),
    FindReference(FoundReference),
    StartSignIn(PendingSignIn),
    FinishSignIn(LlmEndpoint),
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
    ChunkDocument(#[schemars(with = "Vec<Passage>")] Value),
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
