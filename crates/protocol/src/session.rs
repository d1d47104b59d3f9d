//! A conversation as it is stored and exported, and the changes that can be made to it.
//!
//! [`Session`] is a lasting format: a new field must be optional. Times are milliseconds since 1970.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::json;
use crate::turn::{Mode, Turn};

/// Whether a session is going on. Any of them can be continued.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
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

/// A conversation, without its turns.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Session {
    /// A UUID.
    pub id: String,
    /// The id that the book was opened with, if any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub user_id: Option<String>,
    /// The start of the first question, until it is renamed.
    pub title: String,
    /// When it began.
    pub started_at: u64,
    /// Asking, answering and reopening count as activity.
    pub last_activity_at: u64,
    /// The mode of the latest question.
    pub mode: Mode,
    /// `ended`: the reader closed the chat. `abandoned`: 30 idle minutes. Asking again reopens either.
    pub status: Status,
    /// Whether it is left out of the usual list. A new question brings it back.
    pub archived: bool,
    /// When it was last renamed. An import goes by this, and by the next two.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub renamed_at: Option<u64>,
    /// When `archived` last changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub archived_at: Option<u64>,
    /// When `metadata` or `state` last changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub updated_at: Option<u64>,
    /// How many questions it has.
    pub query_count: usize,
    /// The `key` of each translation or adaptation that it holds parts of.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rewrites: Vec<String>,
    /// The application's own labels.
    #[serde(serialize_with = "json::write")]
    #[schemars(extend("tsType" = "JsonObject"))]
    pub metadata: Value,
    /// The application's own state.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[serde(deserialize_with = "json::present", serialize_with = "json::write_optional")]
    #[schemars(extend("tsType" = "Json"))]
    pub state: Option<Value>,
    /// Only in the results of a search: the turn that matches best, unless only the title matches.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub matched_turn_id: Option<String>,
}

/// A session with its turns.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Conversation {
    /// The session.
    #[serde(flatten)]
    pub session: Session,
    /// Those that could be read, oldest first.
    pub turns: Vec<Turn>,
    /// How many of its stored turns could not be read.
    pub damaged_turns: usize,
}

/// The fields of a session that belong to the application. Those that are given are replaced.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct SessionData {
    /// The application's own labels.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(extend("tsType" = "JsonObject"))]
    pub metadata: Option<Value>,
    /// The application's own state, for which `null` is a value.
    #[serde(default, deserialize_with = "json::present", skip_serializing_if = "Option::is_none")]
    #[schemars(extend("tsType" = "Json"))]
    pub state: Option<Value>,
}

/// What a session starts with.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct NewSession {
    /// By default, the start of its first question.
    pub title: Option<String>,
    /// A temporary session is never written to disk or listed, and is exported only by its id.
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
