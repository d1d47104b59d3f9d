//! The plan of a search: what a planner is told, and what it decides.
//!
//! A turn stores its [`Plan`], so a new field of that must be optional.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::prompt::EarlierTurn;

/// What a question is about, which decides its sources.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Intent {
    /// Something that the book may say anywhere. The sources are the hits for the question and the plan's `queries`.
    #[default]
    Book,
    /// The page that the reader has open, which is then the source.
    Page,
    /// Nothing in the book, as with a greeting. There are no sources.
    Chat,
}

/// Where to look for an answer. Your planner function returns one, and a turn records the one that was followed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Plan {
    /// What the question is about.
    #[serde(default)]
    pub intent: Intent,
    /// Further searches. A planner function may give up to three, whose hits are merged with those of the question.
    #[serde(default)]
    pub queries: Vec<String>,
    /// The labels of the pages and sections that the model asked to read. A planner function gives none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pages: Vec<String>,
}

/// What your planner function is told. All of it is untrusted text.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PlanRequest {
    /// What the reader asked.
    pub question: String,
    /// The text that the reader has selected, if any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selected_text: Option<String>,
    /// The latest turns, oldest first, with the start of each answer.
    pub history: Vec<EarlierTurn>,
    /// The page that the reader has open, if the index has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub page: Option<OpenPage>,
    /// As many of the book's chapters, pages and sections as fit, one on each line and indented. It is empty if the
    /// book has no index.
    pub outline: String,
}

/// The page that the reader is on.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct OpenPage {
    /// The page's title.
    pub title: String,
    /// The path of the page's source file.
    pub path: String,
    /// The link to the page.
    pub url: String,
}

/// Who plans a book's searches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Planner {
    /// Nobody.
    Off,
    /// The model that answers, which may search and read before it does.
    Model,
    /// The model that answers, if it is an endpoint. A function may be slow, or expect one call for each question.
    Auto,
    /// The application's own, which the engine reaches by a callback.
    Function,
}
