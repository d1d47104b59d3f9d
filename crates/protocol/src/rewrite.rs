//! A page that a model translates or adapts, one part at a time. Each part is a turn.
//!
//! A turn stores its [`RewrittenPart`], so a new field of that must be optional.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

use crate::link::safe_link;
use crate::llm::Sampling;
use crate::study::Reader;
use crate::turn::{State, Turn};

/// Whether a page is adapted, and how.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum Adapt {
    /// True suits it to the reader's background, or simplifies it if they have given none.
    ToReader(bool),
    /// As these words ask, such as "for a 12-year-old". A prompt takes 500 characters of them.
    AsAsked(String),
}

/// What to make of a page.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(deny_unknown_fields)]
pub struct RewriteOptions {
    /// A name or a tag, such as "Urdu" or "ur". By default the reader's, or else for an adaptation the book's.
    pub language: Option<String>,
    /// By default the page is only translated.
    pub adapt: Option<Adapt>,
    /// Who is reading. What is blank here is taken from the book's own `reader`.
    pub reader: Option<Reader>,
    /// The session for new parts, such as a temporary one. By default, the one that has most of the others.
    pub session_id: Option<String>,
    /// That of an earlier rewrite of the page, to go on with it although the reader's background has changed.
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
    /// A hash of the page's id, the language and, for an adaptation, its request and the reader's background.
    pub key: String,
    /// What to call the page in `planRewrite` and `rewritePart`.
    pub page: String,
    /// The original's title.
    pub title: String,
    /// Its language: in English if that is a known one, or else as it was given. Empty if an adaptation keeps the book's.
    pub language: String,
    /// The tag of its language, such as `ur`, if that is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub language_tag: Option<String>,
    /// Which way its language is written, if that is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub direction: Option<Direction>,
    /// Absent for a translation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adapt: Option<Adapt>,
    /// A hash of the original's text.
    pub version: String,
}

/// What a turn is a part of, as the page stood when it was last written to.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct RewrittenPart {
    /// What is being made.
    #[serde(flatten)]
    pub whole: Rewrite,
    /// Its position among the parts, from 0.
    pub index: usize,
    /// How many parts there are.
    pub count: usize,
    /// The original's heading, or the one that it goes on under.
    pub heading: String,
    /// The link to the original. Empty if there is no safe one.
    #[serde(deserialize_with = "link")]
    #[schemars(with = "String")]
    pub url: String,
    /// Whether the reader typed the turn's question. Otherwise that only names the page.
    pub asked: bool,
    /// A hash of each block of the original, by which the part is found again after the page has changed.
    pub hashes: Vec<u32>,
}

/// A stored link may have come from an imported file.
fn link<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    Ok(safe_link(&String::deserialize(deserializer)?))
}

/// A page as it is now, in parts, with what has been written of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RewritePlan {
    /// What is being made.
    #[serde(flatten)]
    pub whole: Rewrite,
    /// The link to the original. Empty if there is no safe one.
    pub url: String,
    /// The session that new parts will join. Absent until one is written.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session_id: Option<String>,
    /// Whether the page has changed since a part was last written, or still has a part that has.
    pub changed: bool,
    /// All of the page, in order. There is at least one.
    pub parts: Vec<PlannedPart>,
    /// The page that follows in the book, if any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next: Option<NextPage>,
}

/// As much of a page as one call to the model rewrites.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PlannedPart {
    /// The original's heading, or the one that it goes on under.
    pub heading: String,
    /// The link to the original. Empty if there is no safe one.
    pub url: String,
    /// The original. Treat it as untrusted.
    pub markdown: String,
    /// What has been written of it, whole or not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turn: Option<Turn>,
    /// Whether the original has changed since `turn` was written.
    pub changed: bool,
    /// Whether `turn` is complete and up to date, so that `rewritePart` would give it with no call.
    pub done: bool,
}

impl PlannedPart {
    /// Sets `turn`, and `changed` and `done` with it.
    pub fn set_turn(&mut self, turn: Turn, changed: bool) {
        (self.done, self.changed) = (!changed && turn.state == State::Completed, changed);
        self.turn = Some(turn);
    }
}

/// Where a reader can go on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct NextPage {
    /// What to call it in `planRewrite`.
    pub page: String,
    /// Its title.
    pub title: String,
    /// Its link. Empty if there is no safe one.
    pub url: String,
}
