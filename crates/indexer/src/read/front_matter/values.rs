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
pub struct FrontMatter {
    values: BTreeMap<String, Vec<String>>,
    /// How many lines of the file come before its body.
    pub lines: usize,
}

impl FrontMatter {
    pub(super) fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    pub(super) fn add(&mut self, key: &str, value: &str) {
        // Sphinx asks only whether these keys are there.
        let value =
            if value.trim().is_empty() && matches!(key, "nosearch" | "no-search") { "true" } else { value.trim() };
        if !key.is_empty() && !matches!(value, "" | "~" | "null") {
            self.values.entry(key.into()).or_default().push(value.into());
        }
    }

    /// The value of `key`.
    pub fn get(&self, key: &str) -> Option<&str> {
        Some(self.values.get(key)?.first()?)
    }

    /// The value of `key` as a truth value, in any of YAML's spellings.
    pub fn flag(&self, key: &str) -> Option<bool> {
        match self.get(key)?.to_ascii_lowercase().as_str() {
            "true" | "yes" | "on" | "y" | "1" => Some(true),
            "false" | "no" | "off" | "n" | "0" => Some(false),
            _ => None,
        }
    }

    /// Every key, with each of its values.
    pub(super) fn pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.values.iter().flat_map(|(key, values)| values.iter().map(move |value| (key.as_str(), value.as_str())))
    }

    /// The method and path that early versions of docusaurus-plugin-openapi-docs give nowhere else.
    pub fn endpoint(&self) -> Option<(&str, &str)> {
        if self.flag("hide_title") == Some(true) { self.get("api.method").zip(self.get("api.path")) } else { None }
    }

    /// The keys in which docusaurus-plugin-openapi-docs keeps data for its theme, as JSON or deflated in base64.
    fn openapi_keys(&self) -> &'static [&'static str] {
        let is_packed = |api: &str| api.starts_with("eJ") && !api.contains(' ');
        if self.endpoint().is_some() || self.get("api").is_some_and(is_packed) {
            &["api", "info_path"]
        } else if self.flag("schema") == Some(true) {
            &["sample", "schema"]
        } else {
            &[]
        }
    }

    /// The tags, whether given as names, as objects with a label or as one line with commas.
    pub fn tags(&self) -> Vec<String> {
        let values = ["tags", "tags.label"].into_iter().filter_map(|key| self.values.get(key)).flatten();
        values.flat_map(|tags| tags.split(',')).map(|tag| tag.trim().to_owned()).filter(|tag| !tag.is_empty()).collect()
    }

    /// Every key with its value. Lists are joined with commas.
    pub fn entries(&self) -> impl Iterator<Item = (String, String)> {
        self.values.iter().map(|(key, values)| (key.clone(), values.join(", ")))
    }

    /// The entries that describe the page.
    pub fn metadata(&self) -> impl Iterator<Item = (String, String)> {
        let generated = self.openapi_keys();
        let describes = move |key: &str| {
            let extends = |rest: &str| rest.is_empty() || rest.starts_with(['_', '.']);
            !PRESENTATION_KEYS.iter().chain(generated).any(|known| key.strip_prefix(known).is_some_and(extends))
        };
        self.entries().filter(move |(key, _)| describes(key))
    }
}
