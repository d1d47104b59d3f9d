//! The hits of a search box, ready to be listed.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::text::Span;

/// The rows of one page.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct ResultGroup {
    /// The page's title, after the groups that it stands in.
    pub trail: MarkedText,
    /// One for each section, best first.
    pub rows: Vec<ResultRow>,
}

/// One place in the book.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct ResultRow {
    /// The headings that lead to it, or else its page's title.
    pub name: MarkedText,
    /// The hit's snippet, without its Markdown.
    pub snippet: MarkedText,
    /// Where it leads.
    pub destination: Destination,
}

/// Plain text, and which parts of it matched.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct MarkedText {
    /// The text in order. The second piece, the fourth and so on are the matches.
    pub pieces: Vec<String>,
    /// For the `dir` attribute: `ltr`, `rtl` or `auto`.
    pub direction: &'static str,
}

/// A passage to go to and highlight.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Destination {
    /// The link to its section. Empty if it has none.
    pub url: String,
    /// Its Markdown.
    pub passage: String,
    /// The part of `passage` to land on.
    pub target: Span,
}
