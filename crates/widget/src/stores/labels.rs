//! The widget's words: the site's own where it has given any, else those of the page's language, and else the English of `labels.json`.

use js_sys::{JSON, Reflect};
use leptos::prelude::*;
use wasm_bindgen::JsValue;

use super::site::Site;

/// Labels by key, in JavaScript objects. Whatever reads one runs again when the site changes them.
#[derive(Clone, Copy)]
pub struct Labels {
    english: StoredValue<JsValue>,
    own: Memo<JsValue>,
}

fn text_at(labels: &JsValue, key: &str) -> Option<String> {
    Reflect::get(labels, &key.into()).ok()?.as_string()
}

impl Labels {
    pub fn new() -> Self {
        let site = expect_context::<Site>();
        let english = JSON::parse(include_str!("../../labels.json")).unwrap_or_default();
        Self { english: StoredValue::new(english), own: Memo::new(move |_| site.labels()) }
    }

    /// A label. An unknown key gives an empty string.
    pub fn get(self, key: &str) -> String {
        text_at(&self.own.read(), key).unwrap_or_else(|| self.english(key))
    }

    /// A label with its `{names}` filled in.
    pub fn fill(self, key: &str, values: &[(&str, &str)]) -> String {
        askbook_text::fill(&self.get(key), values)
    }

    /// Whether a label is in other words than the English ones.
    pub fn is_translated(self, key: &str) -> bool {
        self.get(key) != self.english(key)
    }

    fn english(self, key: &str) -> String {
        text_at(&self.english.read_value(), key).unwrap_or_default()
    }
}

/// A label for an attribute in `view!`.
pub fn label(key: &'static str) -> impl Fn() -> String + Copy + Send + Sync {
    let labels = expect_context::<Labels>();
    move || labels.get(key)
}
