//! A conversation as it is stored and exported, and the changes that can be made to it.
//!
//! [`Session`] is a lasting format: a new field must be optional. Times are milliseconds since 1970.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::json;
use crate::turn::{Mode, Turn};

/// Whether a conversation is going on. A new question reopens it in any state.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// The conversation is in use.
    #[default]
    Active,
    /// The reader closed the chat.
    Ended,
    /// The conversation has been idle for 30 minutes.
    Abandoned,
}

/// A conversation, without its turns.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Session {
    /// The conversation's id, which is a UUID.
    pub id: String,
    /// The `userId` that the book was opened with, if any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub user_id: Option<String>,
    /// The start of the first question, until it is renamed.
    pub title: String,
    /// When the conversation began.
    pub started_at: u64,
    /// When a question was last asked or answered, or the conversation was reopened.
    pub last_activity_at: u64,
    /// Whether the latest question was about the whole book or about selected text.
    pub mode: Mode,
    /// Whether the conversation is going on.
    pub status: Status,
    /// True if the conversation is left out of the usual list. A new question brings it back.
    pub archived: bool,
    /// When the conversation was last renamed. An import keeps the later of two titles.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub renamed_at: Option<u64>,
    /// When `archived` last changed. An import keeps the later of two values.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub archived_at: Option<u64>,
    /// When `metadata` or `state` last changed. An import keeps the later of two values.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub updated_at: Option<u64>,
    /// How many questions the conversation has.
    pub query_count: usize,
    /// The `key` of each translation or adaptation whose parts the conversation holds.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rewrites: Vec<String>,
    /// Your application's own labels for the conversation.
    #[serde(serialize_with = "json::write")]
    #[schemars(extend("tsType" = "JsonObject"))]
    pub metadata: Value,
    /// Your application's own state for the conversation.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[serde(deserialize_with = "json::present", serialize_with = "json::write_optional")]
    #[schemars(extend("tsType" = "Json"))]
    pub state: Option<Value>,
    /// The id of the turn that best matches the `search` option of `book.sessions.list`. It is absent without that
    /// option, or if only the title matches.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub matched_turn_id: Option<String>,
    /// The ids of the latest turns, oldest first. Only the store's own row has them.
    #[serde(default, skip_serializing)]
    #[schemars(skip)]
    pub latest_turn_ids: Vec<String>,
}

/// A session with its turns.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Conversation {
    /// The session.
    #[serde(flatten)]
    pub session: Session,
    /// The turns that could be read, oldest first.
    pub turns: Vec<Turn>,
    /// How many stored turns could not be read.
    pub damaged_turns: usize,
}

/// The fields of a conversation that belong to your application. Each field that you give is replaced whole.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct SessionData {
    /// Your own labels, as a JSON object of at most 64 levels. The order of its keys is not kept.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(extend("tsType" = "JsonObject"))]
    pub metadata: Option<Value>,
    /// Your own state, as any JSON of at most 64 levels. Here `null` is a value, and is stored.
    #[serde(default, deserialize_with = "json::present", skip_serializing_if = "Option::is_none")]
    #[schemars(extend("tsType" = "Json"))]
    pub state: Option<Value>,
}

/// The options of `book.sessions.create`.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct NewSession {
    /// The conversation's title. Default: the start of its first question.
    pub title: Option<String>,
    /// True keeps the conversation in memory. It is never written to disk, listed or reported, and is exported only by
    /// its id.
    #[serde(default)]
    pub temporary: bool,
    /// The application's own fields.
    #[serde(flatten)]
    pub data: SessionData,
}

/// Fields of a session to set. The others stay as they are.
#[derive(Debug, Default, Deserialize)]
pub struct SessionChanges {
    /// Its title.
    pub title: Option<String>,
    /// Whether it is left out of the usual list.
    pub archived: Option<bool>,
    /// Ends it, or reopens it.
    pub ended: Option<bool>,
    /// A JSON object.
    pub metadata: Option<Value>,
    /// Any JSON.
    #[serde(default, deserialize_with = "json::present")]
    pub state: Option<Value>,
}

impl From<SessionData> for SessionChanges {
    fn from(SessionData { metadata, state }: SessionData) -> Self {
        Self { metadata, state, ..Self::default() }
    }
}
