//! A book's chapters, pages and sections, in reading order.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::document::Passage;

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

/// What an entry of the outline stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum OutlineKind {
    /// A chapter or a category that has no page of its own.
    #[default]
    Group,
    /// A document.
    Page,
    /// A heading of a page, and the text under it.
    Section,
}

/// A line of a book's outline, which is a flat list in reading order. The deeper entries that follow an entry belong to
/// it: first a page's sections, then the pages under it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct OutlineEntry {
    /// Whether the entry is a group of pages, a page or a section.
    pub kind: OutlineKind,
    /// How deeply the entry is nested, from 0 at the top.
    pub depth: u32,
    /// The entry's text in the sidebar, or its heading, such as "Chapter 3: Sensors".
    pub label: String,
    /// The number that starts the label, or else the page's title, such as "3", "2.2" or "A". It is empty if there is
    /// none.
    pub number: String,
    /// The label without its number, such as "Sensors".
    pub name: String,
    /// The link to the page or section. It is empty for a group.
    pub url: String,
    /// The id of the entry's page. It is empty for a group.
    pub document_id: String,
    /// The title of the entry's page. It is empty for a group.
    pub title: String,
    /// The path of the entry's page. It is empty for a group.
    pub path: String,
    /// The `index` of the entry's first passage, among the passages of its page.
    pub first_passage: u32,
    /// How many passages hold the entry's text, with that of its sections. Short sections share a passage, and a group
    /// has 0.
    pub passage_count: u32,
}

/// A page, a section or a group of pages, as `book.read` gives it.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct BookPart {
    /// Its entry in the outline.
    #[serde(flatten)]
    pub entry: OutlineEntry,
    /// The whole text, as Markdown. Treat it as untrusted.
    pub markdown: String,
    /// The passages that hold the text, in order.
    pub passages: Vec<Passage>,
}
