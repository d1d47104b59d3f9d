//! The hits of a search box, ready to be listed.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::text::Span;

/// The search results on one page, ready to be listed.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct ResultGroup {
    /// The page's title, after the names of the sidebar's groups that hold the page.
    pub trail: MarkedText,
    /// One result for each section that matches, best first.
    pub rows: Vec<ResultRow>,
}

/// One search result, ready to be listed.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct ResultRow {
    /// The headings that lead to the result, or else the title of its page.
    pub name: MarkedText,
    /// The hit's snippet, as plain text.
    pub snippet: MarkedText,
    /// Where choosing the result leads.
    pub destination: Destination,
}

/// Plain text, cut into pieces so that the words which matched can be highlighted.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct MarkedText {
    /// The text in order. The second piece, the fourth and so on are the matches.
    pub pieces: Vec<String>,
    /// The value for an element's `dir` attribute: `ltr`, `rtl` or `auto`.
    pub direction: &'static str,
}

/// A passage to go to and highlight.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Destination {
    /// The link to the passage's section. It is empty if there is none.
    pub url: String,
    /// The passage's Markdown. It is empty if the page was found by its title.
    pub passage: String,
    /// The part of `passage` to scroll to.
    pub target: Span,
}
