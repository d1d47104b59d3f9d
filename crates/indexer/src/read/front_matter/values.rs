//! What a page's front matter says, whichever syntax it was written in.

use std::collections::BTreeMap;

/// How deep mappings and lists may nest.
pub(super) const MAX_DEPTH: usize = 32;

/// Keys, and prefixes of keys, that steer the site generator and say nothing about the page.
const PRESENTATION_KEYS: &[&str] = &[
    "askbook",
    "chapter",
    "custom_edit_url",
    "displayed_sidebar",
    "draft",
    "hide",
    "id",
    "image",
    "last_update",
    "mdx",
    "pagination",
    "parse_number_prefixes",
    "sidebar",
    "slug",
    "tags",
    "title",
    "toc",
    "unlisted",
];

/// The values of a mapping as written. Nested keys are joined with dots, and a list is several values.
#[derive(Default, Clone)]
pub struct FrontMatter(BTreeMap<String, Vec<String>>);

impl FrontMatter {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn add(&mut self, key: &str, value: &str) {
        let value = value.trim();
        if !key.is_empty() && !matches!(value, "" | "~" | "null") {
            self.0.entry(key.into()).or_default().push(value.into());
        }
    }

    /// The value of `key`.
    pub fn get(&self, key: &str) -> Option<&str> {
        Some(self.0.get(key)?.first()?)
    }

    /// The value of `key` as a truth value, in any of YAML's spellings.
    pub fn flag(&self, key: &str) -> Option<bool> {
        match self.get(key)?.to_ascii_lowercase().as_str() {
            "true" | "yes" | "on" | "y" | "1" => Some(true),
            "false" | "no" | "off" | "n" | "0" => Some(false),
            _ => None,
        }
    }

    /// Whether the page asks to stay out of the index.
    pub fn is_hidden(&self) -> bool {
        self.flag("draft") == Some(true) || self.flag("unlisted") == Some(true) || self.flag("askbook") == Some(false)
    }

    /// The tags, whether given as names, as objects with a label or as one line with commas.
    pub fn tags(&self) -> Vec<String> {
        let values = ["tags", "tags.label"].into_iter().filter_map(|key| self.0.get(key)).flatten();
        values.flat_map(|tags| tags.split(',')).map(|tag| tag.trim().to_owned()).filter(|tag| !tag.is_empty()).collect()
    }

    /// Every key with its value. Lists are joined with commas.
    pub fn entries(&self) -> impl Iterator<Item = (String, String)> {
        self.0.iter().map(|(key, values)| (key.clone(), values.join(", ")))
    }

    /// The entries that describe the page.
    pub fn metadata(&self) -> impl Iterator<Item = (String, String)> {
        let describes = |key: &str| {
            let extends = |rest: &str| rest.is_empty() || rest.starts_with(['_', '.']);
            !PRESENTATION_KEYS.iter().any(|known| key.strip_prefix(known).is_some_and(extends))
        };
        self.entries().filter(move |(key, _)| describes(key))
    }
}
