//! A book's chapters, pages and sections, in reading order.

use schemars::JsonSchema;
use serde::Deserialize;

/// An entry of a book's sidebar: a page, a group of pages, or a page with others under it.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ContentsEntry {
    /// As the sidebar shows it, with its number: "2.2 Bipedal Locomotion". When empty, the page's title serves.
    pub label: String,
    /// The id of its page, if it has one.
    pub document_id: Option<String>,
    /// What stands under it, in order.
    pub children: Vec<ContentsEntry>,
}
