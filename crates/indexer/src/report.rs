//! What a finished build tells its caller.

use std::collections::BTreeSet;

use serde::Serialize;

/// A link that a citation can have.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Link {
    /// The path of its page.
    pub path: String,
    /// The link, with its anchor.
    pub url: String,
}

/// What a build did.
#[derive(Debug, Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// How many pages the index holds.
    pub pages: usize,
    /// How many passages it holds.
    pub passages: usize,
    /// How many of those were not in the cache.
    pub embedded: usize,
    /// The language, as given or detected.
    pub language: String,
    /// `None` for an index of keywords alone.
    pub model: Option<String>,
    /// Seconds since 1970: `SOURCE_DATE_EPOCH`, or else the clock's time, which the index does not record.
    pub indexed_at: u64,
    /// Each names a file and a cause.
    pub warnings: Vec<String>,
    /// Facts that are no fault.
    pub notes: Vec<String>,
    /// Every distinct link of the index.
    pub links: BTreeSet<Link>,
}
