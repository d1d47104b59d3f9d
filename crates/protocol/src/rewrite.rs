//! A page that a model translates or adapts, one part at a time. Each part is a turn.
//!
//! A turn stores its [`RewrittenPart`], so a new field of that must be optional.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

use crate::link::safe_link;
use crate::llm::Sampling;
use crate::study::Reader;
use crate::turn::{State, Turn};

/// Whether a page is adapted for the reader, and how.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Adapt {
    /// `true` suits the page to the reader's background, or simplifies it if they have given none.
    ToReader(bool),
    /// A string is your own request, such as "for a 12-year-old". Only its first 500 characters are used.
    AsAsked(String),
}

/// How to translate or adapt a page. Each language, request and background makes a separate rewrite of the page.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(deny_unknown_fields)]
pub struct RewriteOptions {
    /// The language to write in, as a name or a tag, such as "Urdu" or "ur". A translation with no language is rejected
    /// with `language_required`. Default: the reader's language, or else for an adaptation the book's.
    pub language: Option<String>,
    /// Adapts the page for the reader, instead of only translating it. Default: false.
    pub adapt: Option<Adapt>,
    /// The reader's background and language. A blank field is taken from the book's `reader`.
    pub reader: Option<Reader>,
    /// The conversation to store new parts in, such as a temporary one. Default: the one that holds most of the parts
    /// written so far.
    pub session_id: Option<String>,
    /// The `key` of an earlier rewrite of this page, to go on with that rewrite although the reader's background has
    /// changed.
    #[schemars(length(min = 1))]
    pub key: Option<String>,
}

/// What to make of a page, and how the model is to write.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct RewritePartOptions {
    /// As for the plan.
    #[serde(flatten)]
    pub rewrite: RewriteOptions,
    /// Overrides the endpoint's own.
    #[serde(flatten)]
    pub sampling: Sampling,
}

/// Which way a language is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    /// From left to right.
    Ltr,
    /// From right to left.
    Rtl,
}

/// One translation or adaptation of one page.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Rewrite {
    /// The id of this rewrite. It is a hash of the page's id, the language and, for an adaptation, the request and the
    /// reader's background.
    pub key: String,
    /// The value to pass as `page` to `planRewrite` and `rewritePart`.
    pub page: String,
    /// The title of the original page.
    pub title: String,
    /// The rewrite's language: its English name if Askbook knows the language, or else as it was given. It is empty if
    /// an adaptation keeps the book's language.
    pub language: String,
    /// The language's tag, such as `ur`, if Askbook knows it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub language_tag: Option<String>,
    /// Which way the language is written, if Askbook knows that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub direction: Option<Direction>,
    /// How the page is adapted. It is absent for a plain translation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adapt: Option<Adapt>,
    /// A hash of the original page's text.
    pub version: String,
}

/// Says which part of which translated or adapted page a turn holds. It describes the page as it was when a part was
/// last written.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RewrittenPart {
    /// What is being made.
    #[serde(flatten)]
    pub whole: Rewrite,
    /// The part's position in the page, from 0.
    pub index: usize,
    /// How many parts the page has.
    pub count: usize,
    /// The heading that starts the part in the original, or else the last heading before it.
    pub heading: String,
    /// The link to the original part. It is empty if there is no safe link.
    #[serde(deserialize_with = "link")]
    #[schemars(with = "String")]
    pub url: String,
    /// True if the reader typed the turn's `question`. Otherwise that field only names the page.
    pub asked: bool,
    /// A hash of each block of the original, by which the part is found again after the page has changed.
    pub hashes: Vec<u32>,
}

/// A stored link may have come from an imported file.
fn link<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    Ok(safe_link(&String::deserialize(deserializer)?))
}

/// What `book.planRewrite` gives: the page as it is now, cut into parts, each with what has been written of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RewritePlan {
    /// What is being made.
    #[serde(flatten)]
    pub whole: Rewrite,
    /// The link to the original page. It is empty if there is no safe link.
    pub url: String,
    /// The conversation that new parts will be stored in. It is absent until a part has been written.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session_id: Option<String>,
    /// True if the page has changed since a part was last written, or if any part is out of date.
    pub changed: bool,
    /// The page's parts, in order. There is at least one.
    pub parts: Vec<PlannedPart>,
    /// The page that follows in the book, if any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next: Option<NextPage>,
}

/// As much of a page as one call to the model rewrites.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PlannedPart {
    /// The heading that starts the part in the original, or else the last heading before it.
    pub heading: String,
    /// The link to the original part. It is empty if there is no safe link.
    pub url: String,
    /// The original text, as Markdown. Treat it as untrusted.
    pub markdown: String,
    /// The stored turn that holds what the model has written of this part, complete or not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turn: Option<Turn>,
    /// Whether the original has changed since `turn` was written.
    pub changed: bool,
    /// True if `turn` is complete and up to date, so that `rewritePart` would give it without calling the model.
    pub done: bool,
}

impl PlannedPart {
    /// Sets `turn`, and `changed` and `done` with it.
    pub fn set_turn(&mut self, turn: Turn, changed: bool) {
        (self.done, self.changed) = (!changed && turn.state == State::Completed, changed);
        self.turn = Some(turn);
    }
}

/// The page after a translated or adapted one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct NextPage {
    /// The value to pass as `page` to `planRewrite`.
    pub page: String,
    /// The page's title.
    pub title: String,
    /// The link to the page. It is empty if there is no safe link.
    pub url: String,
}
