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

/// A line of a book's outline. The entries after it that are deeper stand under it: a page's sections, then its pages.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct OutlineEntry {
    /// What it stands for.
    pub kind: OutlineKind,
    /// 0 at the top, and one more than that of the entry that it stands under.
    pub depth: u32,
    /// As the sidebar or the heading has it: "Chapter 3: Sensors".
    pub label: String,
    /// The number that its label, or else a page's title, starts with: "3", "2.2" or "A". Empty if there is none.
    pub number: String,
    /// The label without its number: "Sensors".
    pub name: String,
    /// Its link. Empty for a group.
    pub url: String,
    /// The id of its page. Empty for a group.
    pub document_id: String,
    /// The title of its page. Empty for a group.
    pub title: String,
    /// The path of its page. Empty for a group.
    pub path: String,
    /// The `index` of its first passage among those of its page.
    pub first_passage: u32,
    /// How many passages hold its text and that of its sections. Short sections share one. 0 for a group.
    pub passage_count: u32,
}

/// A page, a section or a group of pages, read whole.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct BookPart {
    /// Its entry in the outline.
    #[serde(flatten)]
    pub entry: OutlineEntry,
    /// Its text. Treat it as untrusted.
    pub markdown: String,
    /// The passages that hold that text, in order. Short sections share one.
    pub passages: Vec<Passage>,
}
