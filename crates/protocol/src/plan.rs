//! The plan of a search: what a planner is told, and what it decides.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::prompt::EarlierTurn;

/// What the reader is asking about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Intent {
    /// Something that the book may say anywhere.
    #[default]
    Book,
    /// The page that is open.
    Page,
    /// Nothing. The reader is just talking.
    Chat,
}

/// Where to look for an answer. A turn stores it, so a new field must be optional.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Plan {
    /// What the reader is asking about.
    #[serde(default)]
    pub intent: Intent,
    /// Further searches. A planner gives up to three, which are fused with the question.
    #[serde(default)]
    pub queries: Vec<String>,
    /// The pages and sections that the model asked to read, by their labels. A planner gives none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pages: Vec<String>,
}

/// What a planner is told. All of it is untrusted text.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PlanRequest {
    /// What the reader asked.
    pub question: String,
    /// What the reader has selected.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selected_text: Option<String>,
    /// The latest turns, oldest first, with the start of each answer.
    pub history: Vec<EarlierTurn>,
    /// The page that is open, if the index has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub page: Option<OpenPage>,
    /// As many of the book's chapters, pages and sections as fit, one a line and indented. Empty without an index.
    pub outline: String,
}

/// The page that the reader is on.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct OpenPage {
    /// Its title.
    pub title: String,
    /// Its file.
    pub path: String,
    /// Its link.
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
