//! Questions about a reader's whole history, and their answers.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Which sessions to list.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct ListOptions {
    /// How many. Default 50.
    #[schemars(range(min = 1))]
    pub limit: Option<usize>,
    /// How many to skip.
    pub offset: Option<usize>,
    /// Lists the archived sessions instead of the others.
    pub archived: Option<bool>,
    /// Keeps the sessions that show all these words, in any order, whatever their case and accents.
    pub search: Option<String>,
}

/// What an export is written in.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ExportFormat {
    /// Every field, so that it can be imported.
    #[default]
    Json,
    /// For people to read.
    Markdown,
}

/// What to export.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(deny_unknown_fields)]
pub struct ExportOptions {
    /// JSON by default, which `import` reads back.
    pub format: ExportFormat,
    /// One session. By default, all that are not temporary.
    pub session_id: Option<String>,
}

/// How to import.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(deny_unknown_fields)]
pub struct ImportOptions {
    /// Brings the sessions back as temporary ones, so nothing is written to disk.
    pub temporary: bool,
    /// Holds in memory what does not fit on disk, as with new questions, instead of failing. It suits undoing a deletion.
    pub overflow_to_memory: bool,
}

/// What goes with a rating.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(deny_unknown_fields)]
pub struct RateOptions {
    /// The reader's own words. They are reported, and not stored.
    pub comment: Option<String>,
    /// Reports the answer's text too, if the rating is `down`. Set it only when the reader has chosen that.
    pub include_answer: Option<bool>,
}

/// How many records an imported file held.
#[derive(Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[allow(missing_docs)]
pub struct Imported {
    pub sessions: usize,
    pub turns: usize,
}

/// A passage, and how many answers cite it.
#[derive(Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[allow(missing_docs)]
pub struct CitedPassage {
    pub chunk_id: String,
    pub source_name: String,
    pub section: String,
    pub url: String,
    pub count: u64,
}

/// A question that the book did not seem to answer.
#[derive(Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[allow(missing_docs)]
pub struct UncoveredQuestion {
    pub question: String,
    pub asked_at: u64,
}

/// The passages that helped, and the questions that found none.
#[derive(Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    /// The most cited first.
    pub most_cited: Vec<CitedPassage>,
    /// The newest first.
    pub uncovered: Vec<UncoveredQuestion>,
}
