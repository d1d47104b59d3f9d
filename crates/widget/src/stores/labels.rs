//! The widget's words: the site's own where it has given any, else those of the page's language, and else the English of `labels.json`.

use std::collections::BTreeMap;

use js_sys::JSON;
use leptos::prelude::*;

use super::site::Site;
use crate::api::values::from_js;
use crate::text;

/// Labels by key. Whatever reads one runs again when the site changes them.
#[derive(Clone, Copy)]
pub struct Labels {
    english: StoredValue<BTreeMap<String, String>>,
    own: Memo<BTreeMap<String, String>>,
}

impl Labels {
    pub fn new() -> Self {
        let site = expect_context::<Site>();
        let english = JSON::parse(include_str!("../../labels.json")).and_then(from_js).unwrap_or_default();
        Self { english: StoredValue::new(english), own: Memo::new(move |_| site.labels()) }
    }

    /// A label. An unknown key gives an empty string.
    pub fn get(self, key: &str) -> String {
        self.own.read().get(key).cloned().unwrap_or_else(|| self.english(key))
    }

    /// A label with its `{names}` filled in.
    pub fn fill(self, key: &str, values: &[(&str, &str)]) -> String {
        text::fill(&self.get(key), values)
    }

    /// Whether a label is in other words than the English ones.
    pub fn is_translated(self, key: &str) -> bool {
        self.get(key) != self.english(key)
    }

    fn english(self, key: &str) -> String {
        self.english.read_value().get(key).cloned().unwrap_or_default()
    }
}

/// A label for an attribute in `view!`.
pub fn label(key: &'static str) -> impl Fn() -> String + Copy + Send + Sync {
    let labels = expect_context::<Labels>();
    move || labels.get(key)
}
