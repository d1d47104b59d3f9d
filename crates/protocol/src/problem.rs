//! The one shape of every failure.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The codes that more than one module acts on. `docs/api.md` lists them all.
pub mod code {
    /// The caller stopped a search or an answer.
    pub const ABORTED: &str = "aborted";
    /// An option or an argument is unknown, of the wrong type or out of range.
    pub const INVALID_OPTION: &str = "invalid_option";
    /// The wasm or its worker cannot go on.
    pub const ENGINE_FAILED: &str = "engine_failed";
    /// The prompt is too long for the model or the proxy.
    pub const LLM_CONTEXT_OVERFLOW: &str = "llm_context_overflow";
    /// The history's database cannot be opened at all.
    pub const STORAGE_UNAVAILABLE: &str = "storage_unavailable";
    /// A later release has upgraded the history's database.
    pub const STORAGE_TOO_NEW: &str = "storage_too_new";
}

/// A failure that is recorded and not thrown, as in a turn's `error`. It has the same codes as `AskbookError`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, thiserror::Error)]
#[error("{message}")]
pub struct Problem {
    /// A stable name for the cause, such as `llm_rate_limited`, which programs may match on.
    pub code: String,
    /// The cause and the remedy, in English.
    pub message: String,
}

impl Problem {
    /// A problem with this code and message.
    pub fn new(code: impl Into<String>, message: impl Into<String>) -> Self {
        Self { code: code.into(), message: message.into() }
    }

    /// The page went away while an answer was written.
    pub fn interrupted() -> Self {
        Self::new("interrupted", "The page was closed or reloaded before the answer ended. Try again.")
    }

    /// The caller stopped a search or an answer.
    pub fn aborted() -> Self {
        Self::new(code::ABORTED, "Stopped on request.")
    }
}
