//! Questions about a reader's whole history, and their answers.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The options of `book.sessions.list`.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct ListOptions {
    /// The most conversations to list. Default: 50.
    #[schemars(range(min = 1))]
    pub limit: Option<usize>,
    /// How many conversations to skip first. Default: 0.
    pub offset: Option<usize>,
    /// True lists the archived conversations instead of the others. Default: false.
    pub archived: Option<bool>,
    /// Lists only the conversations that hold all of these words, in their title, questions, selections or answers.
    /// Order, case and accents do not count. Each result then has its `matchedTurnId`.
    pub search: Option<String>,
}

/// The options of `book.sessions.get`.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct GetSessionOptions {
    /// Gives only this many of the latest turns. Up to 20 are read without reading the rest, and `damagedTurns` then
    /// leaves the rest out. Default: all.
    #[schemars(range(min = 1))]
    pub last: Option<usize>,
}

/// The format of exported conversations.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ExportFormat {
    /// Every field, so that `book.sessions.import` can read the file back.
    #[default]
    Json,
    /// For people to read. It cannot be imported.
    Markdown,
}

/// The options of `book.sessions.export`.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(deny_unknown_fields)]
pub struct ExportOptions {
    /// The format of the file.
    pub format: ExportFormat,
    /// The id of the one conversation to export. Default: all but the temporary ones.
    pub session_id: Option<String>,
}

/// The options of `book.sessions.import`.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(deny_unknown_fields)]
pub struct ImportOptions {
    /// True imports the conversations as temporary ones, so nothing is written to disk.
    pub temporary: bool,
    /// True holds in memory what does not fit on disk, instead of rejecting with `storage_full`. It suits undoing a
    /// deletion.
    pub overflow_to_memory: bool,
}

/// What goes into the report of a rating.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(deny_unknown_fields)]
pub struct RateOptions {
    /// What the reader wrote about the answer. It is reported to the author, and not stored with the turn.
    pub comment: Option<String>,
    /// True adds the answer's text to the report, if the rating is `down`. Set it only when the reader has chosen that.
    /// Default: false.
    pub include_answer: Option<bool>,
}

/// How many records an imported file held.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Imported {
    /// The number of conversations in the file.
    pub sessions: usize,
    /// The number of turns in the file.
    pub turns: usize,
}

/// A passage, and how many answers cite it.
#[derive(Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CitedPassage {
    /// The passage's id.
    pub chunk_id: String,
    /// The title of the passage's document.
    pub source_name: String,
    /// The nearest heading above the passage.
    pub section: String,
    /// The link to the passage.
    pub url: String,
    /// The number of stored answers that cite the passage.
    pub count: u64,
}

/// A question that the book did not seem to answer.
#[derive(Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct UncoveredQuestion {
    /// What the reader asked.
    pub question: String,
    /// When they asked it.
    pub asked_at: u64,
}

/// What one reader's stored conversations show: the passages that helped, and the questions that the book did not
/// answer.
#[derive(Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    /// The passages that answers cite, the most cited first.
    pub most_cited: Vec<CitedPassage>,
    /// The questions that the book did not seem to answer, the newest first.
    pub uncovered: Vec<UncoveredQuestion>,
}
