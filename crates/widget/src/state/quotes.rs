//! Text from the page that is attached to the next question.

use leptos::prelude::*;
use wasm_bindgen::JsValue;

use super::State;
use crate::js;

/// The most characters that the library accepts as a selection.
const MAX_CHARS: usize = 5000;
const SEPARATOR: &str = "\n\n";

/// One selection, and where it stands.
#[derive(Clone, Default)]
pub struct Quote {
    pub text: String,
    /// The word or two that the reader selected, if `text` was widened from them.
    pub focus: String,
    pub url: String,
    pub title: String,
    pub section: String,
}

impl Quote {
    /// The quote as a plain object.
    pub fn to_js(&self) -> JsValue {
        let source = self.source();
        js::set(&source, "text", &(&self.text).into());
        js::set(&source, "focus", &(&self.focus).into());
        source
    }

    /// Reads what `to_js` wrote.
    pub fn from_js(object: &JsValue) -> Self {
        let field = |name| js::string(object, name);
        Self {
            text: field("text"),
            focus: field("focus"),
            url: field("url"),
            title: field("title"),
            section: field("section"),
        }
    }

    fn source(&self) -> JsValue {
        js::object(&[("url", (&self.url).into()), ("title", (&self.title).into()), ("section", (&self.section).into())])
    }
}

/// The words in focus, across all quotes.
pub fn focus(quotes: &[Quote]) -> String {
    quotes.iter().map(|quote| quote.focus.as_str()).filter(|focus| !focus.is_empty()).collect::<Vec<_>>().join(", ")
}

fn joined(quotes: &[Quote]) -> String {
    quotes.iter().map(|quote| quote.text.as_str()).collect::<Vec<_>>().join(SEPARATOR)
}

/// Adds quotes to the options of `ask`. They make one source, which links to the first of them.
pub fn add_to_options(quotes: &[Quote], options: &JsValue) {
    if let Some(first) = quotes.first() {
        js::set(options, "selectedText", &joined(quotes).into());
        js::set(options, "selectionSource", &first.source());
    }
}

impl State {
    /// Attaches a quote, unless that would make the selection too long.
    pub fn attach(&'static self, quote: Quote) {
        let mut quotes = self.quotes.get_untracked();
        quotes.retain(|other| other.text != quote.text);
        quotes.push(quote);
        let count = joined(&quotes).chars().count();
        if count > MAX_CHARS {
            let values = [("count", &*count.to_string()), ("limit", &*MAX_CHARS.to_string())];
            return self.tell(self.fill("selectionTooLong", &values), true);
        }
        self.notice.set(None);
        self.quotes.set(quotes);
    }

    /// Removes the quote with this text.
    pub fn detach(&'static self, text: &str) {
        let mut quotes = self.quotes.get_untracked();
        quotes.retain(|quote| quote.text != text);
        self.quotes.set(quotes);
        self.focus_field();
    }

    /// Asks a ready-made question about the quotes: `explain`, `simplify` or `example`.
    pub fn ask_ready_made(&'static self, action: &str) {
        let focus = focus(&self.quotes.get_untracked());
        let key = format!("{action}{}", if focus.is_empty() { "Question" } else { "Focus" });
        self.submit(self.fill(&key, &[("focus", &focus)]), false);
    }
}
