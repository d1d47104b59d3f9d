//! Everything that crosses a boundary of Askbook, declared once: options, requests, events, records and errors.
//!
//! The build writes the package's TypeScript types from these, with their comments, and the rules by which
//! the library and the Docusaurus plugin check what callers give them:
//!
//! | Attribute | Rule |
//! | --- | --- |
//! | `#[schemars(range(…))]` | The number is in that range. |
//! | `#[schemars(length(min = 1))]` | The text is not blank. |
//! | `#[schemars(deny_unknown_fields)]` | An unknown field is a mistake. Otherwise it is left out. |
//! | `#[schemars(extend("tsType" = …))]` | The value is of a type that only JavaScript can check. |
//!
//! `npm run reference` makes `docs/reference.md` of the same comments, so write them for a newcomer. End an option's
//! comment with a sentence such as `Default: 5.`, unless serde supplies the default. The build adds that, and the range.

#![warn(missing_docs)]

mod ask;
mod block;
mod book;
mod calls;
mod chunking;
mod document;
mod history;
mod index_error;
pub mod indexing;
mod json;
mod link;
mod llm;
pub mod markup;
mod outline;
mod plan;
mod problem;
mod prompt;
mod provider;
mod qdrant;
mod reference;
mod report;
mod results;
mod rewrite;
mod search;
mod session;
mod study;
mod text;
mod turn;

pub use ask::{AnswerOptions, AskOptions, Progress, SelectedPart, SelectionPlace, TurnOptions};
pub use block::{Block, BlockKind, Scope, ScopeKind};
pub use book::{
    Announcement, BookEvent, BookInfo, BookOptions, BookStatus, EmbeddingService, EncoderLoading, EncoderState,
    LoadEncoderOptions, QuestionChars, Storage,
};
pub use calls::{Callback, Opening, RatingOrNone, Reply, Request};
pub use chunking::{ChunkOptions, EmbeddingModel, MemoryEmbeddings, MemoryIndexOptions};
pub use document::{Annotations, Document, Figure, Heading, Metadata, PageRange, Passage, link_to};
pub use history::{
    CitedPassage, ExportFormat, ExportOptions, GetSessionOptions, ImportOptions, Imported, ListOptions, RateOptions,
    Summary, UncoveredQuestion,
};
pub use index_error::IndexError;
pub use link::{safe_image, safe_link};
pub use llm::{ChatMessage, Llm, LlmEndpoint, LlmRequest, PendingSignIn, Role, Sampling, SignInOptions};
pub use outline::{BookPart, ContentsEntry, OutlineEntry, OutlineKind};
pub use plan::{Intent, OpenPage, Plan, PlanRequest, Planner};
pub use problem::{Problem, code};
pub use prompt::{BuildPromptOptions, BuiltPrompt, EarlierTurn, PromptOptions, PromptSource};
pub use provider::{DIALECTS, Dialect, Provider};
pub use qdrant::QdrantCollection;
pub use reference::{
    BookVersion, CitedText, FoundReference, IndexedLocale, IndexedVersion, OwnIndex, Reference, ReferenceFigure,
    ReferenceKind, ReferenceStatus, SameText, selection_id,
};
pub use report::{QuestionReport, REPORT_LIMITS, ReportLimits, ReportOutcome, ReportedPassage};
pub use results::{Destination, MarkedText, ResultGroup, ResultRow};
pub use rewrite::{
    Adapt, Direction, NextPage, PlannedPart, Rewrite, RewriteOptions, RewritePartOptions, RewritePlan, RewrittenPart,
};
pub use search::{
    Correction, ExternalHit, Filter, Hit, LookupOptions, LookupResult, Match, RankingOptions, Retrieval,
    RetrieverReply, SearchOptions, SearchResult,
};
pub use session::{Conversation, NewSession, Session, SessionChanges, SessionData, Status};
pub use study::{Choice, NOT_FROM_THE_BOOK, Quiz, Reader, Verdict};
pub use text::{Span, letters, one_line, preview, shorten};
pub use turn::{
    AnswerKind, Caveat, Claim, Incomplete, Mode, NOT_COVERED, NOT_IN_SELECTION, Rating, State, StockReply, Turn,
};
