//! What a page's front matter says, whichever syntax it was written in.

use std::collections::BTreeMap;

/// How deep mappings and lists may nest.
pub(super) const MAX_DEPTH: usize = 32;

/// Keys that are published without being named, since they help to find a page. Sites show them in a page's head too.
const SEARCHED_KEYS: [&str; 2] = ["description", "keywords"];

/// Keys, and prefixes of keys, that steer Askbook or the site generator, so that no author misses them as metadata.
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
    /// The items of `cascade` and `defaults`, each with that key. In `values` they run together.
    rules: Vec<(String, Self)>,
    /// How many lines of the file come before its body.
    pub lines: usize,
}

impl FrontMatter {
    pub(super) fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    pub fn add(&mut self, key: &str, value: &str) {
        // Sphinx asks only whether these keys are there.
        let value =
            if value.trim().is_empty() && matches!(key, "nosearch" | "no-search") { "true" } else { value.trim() };
        if !key.is_empty() && !matches!(value, "" | "~" | "null") {
            self.values.entry(key.into()).or_default().push(value.into());
            if let Some((list @ ("cascade" | "defaults"), inner)) = key.split_once('.') {
                if self.rules.last().is_none_or(|(own, _)| own != list) {
                    self.start_item(list);
                }
                if let Some((_, rule)) = self.rules.last_mut() {
                    rule.values.entry(inner.into()).or_default().push(value.into());
                }
            }
        }
    }

    /// Marks where a new item of the top-level `list` starts.
    pub(super) fn start_item(&mut self, list: &str) {
        if matches!(list, "cascade" | "defaults") {
            self.rules.push((list.into(), Self::default()));
        }
    }

    /// Each item of Hugo's `cascade` or Jekyll's `defaults`.
    pub fn rules(&self, list: &str) -> impl Iterator<Item = &Self> {
        self.rules.iter().filter(move |(own, _)| own == list).map(|(_, rule)| rule)
    }

    /// Takes from `giver` each key that is not set here, and its rules.
    pub fn inherit(&mut self, giver: &Self) {
        for (key, values) in &giver.values {
            self.values.entry(key.clone()).or_insert_with(|| values.clone());
        }
        self.rules.extend_from_slice(&giver.rules);
    }

    /// The keys that are nested in `name`.
    pub fn table(&self, name: &str) -> Self {
        let inner = |key: &str| Some(key.strip_prefix(name)?.strip_prefix('.')?.to_owned());
        let values = self.values.iter().filter_map(|(key, values)| Some((inner(key)?, values.clone())));
        Self { values: values.collect(), ..Self::default() }
    }

    /// Each value of `key`.
    pub fn all(&self, key: &str) -> impl Iterator<Item = &str> {
        self.values.get(key).into_iter().flatten().map(String::as_str)
    }

    /// The value of `key` as Hugo finds it, whatever its case.
    pub fn in_any_case(&self, key: &str) -> Option<&str> {
        self.all_in_any_case(key).next()
    }

    /// Each value of `key`, whatever its case.
    pub fn all_in_any_case<'a>(&'a self, key: &str) -> impl Iterator<Item = &'a str> {
        self.pairs().filter(move |(own, _)| own.eq_ignore_ascii_case(key)).map(|(_, value)| value)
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
    pub(super) fn openapi_keys(&self) -> &'static [&'static str] {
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

    /// The entries that are published: those that find a page, and those that the author has `named`.
    pub fn metadata(&self, named: &[String]) -> impl Iterator<Item = (String, String)> {
        self.entries().filter(|(key, _)| is_published(key, named))
    }

    /// The outermost name of each other key that describes the page.
    pub fn dropped_keys(&self, named: &[String]) -> impl Iterator<Item = String> {
        let steers = |key: &str| {
            let extends = |rest: &str| rest.is_empty() || rest.starts_with(['_', '.']);
            PRESENTATION_KEYS.iter().chain(self.openapi_keys()).any(|it| key.strip_prefix(it).is_some_and(extends))
        };
        let dropped = self.values.keys().filter(move |key| !is_published(key, named) && !steers(key));
        dropped.filter_map(|key| key.split('.').next()).map(Into::into)
    }
}

/// A name stands for the keys that are nested in it too.
fn is_published(key: &str, named: &[String]) -> bool {
    let is_named = |name: &String| key.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
    SEARCHED_KEYS.contains(&key) || named.iter().any(is_named)
}
