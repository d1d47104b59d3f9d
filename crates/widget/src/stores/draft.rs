//! The next question: what the reader has typed, and the quotes attached to it. Both outlast a page load.

use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::Range;

use super::notices::Notices;
use crate::browser::storage::Storage;
use crate::page::extract;
use crate::quote::{self, Quote};

const TEXT_KEY: &str = "askbook:draft";
const QUOTES_KEY: &str = "askbook:quotes";

/// The contents of the composer.
#[derive(Clone, Copy)]
pub struct Draft {
    notices: Notices,
    pub text: RwSignal<String>,
    pub quotes: RwSignal<Vec<Quote>>,
    /// A range was attached, and the code that reads it is still on its way.
    pub awaits_quote: StoredValue<bool>,
}

impl Draft {
    /// Starts from what this tab's last page had.
    pub fn new() -> Self {
        let text = RwSignal::new(Storage::Tab.read::<String>(TEXT_KEY).unwrap_or_default());
        Effect::new(move || _ = Storage::Tab.write(TEXT_KEY, &*text.read()));
        Self { notices: expect_context(), text, quotes: RwSignal::default(), awaits_quote: StoredValue::default() }
    }

    /// Whether the last page had quotes.
    pub fn has_stored_quotes() -> bool {
        Storage::Tab.has(QUOTES_KEY)
    }

    /// Brings back the last page's quotes, and keeps this one's for the next. It comes with the code that shows them.
    pub fn keep_quotes(self) {
        self.put_back(String::new(), Storage::Tab.read(QUOTES_KEY).unwrap_or_default());
        Effect::new(move || {
            Storage::Tab.remove(QUOTES_KEY);
            if self.has_quotes() {
                Storage::Tab.write(QUOTES_KEY, &*self.quotes.read());
            }
        });
    }

    /// Whether any quote is attached.
    pub fn has_quotes(self) -> bool {
        !self.quotes.read().is_empty()
    }

    /// Attaches the text of a range of the page.
    pub fn attach_range(self, range: Range) {
        self.awaits_quote.set_value(true);
        spawn_local(async move {
            match extract::fetch_quoter().await {
                Ok(quote) => quote(&range).into_iter().for_each(|quote| self.attach(quote)),
                Err(_) => self.notices.warn_of_missing_code(),
            }
            self.awaits_quote.set_value(false);
        });
    }

    /// Attaches a quote, unless that would make the selection too long.
    pub fn attach(self, added: Quote) {
        match quote::with_added(self.quotes.get_untracked(), added) {
            Ok(quotes) => {
                self.notices.clear();
                self.quotes.set(quotes);
            }
            Err(count) => {
                let (count, limit) = (count.to_string(), quote::MAX_CHARS.to_string());
                self.notices.warn("selectionTooLong", &[("count", &count), ("limit", &limit)]);
            }
        }
    }

    /// Removes the quote with this text.
    pub fn detach(self, text: &str) {
        self.quotes.write().retain(|quote| quote.text != text);
    }

    /// Brings back what went with a refused question, and keeps anything entered since.
    pub fn put_back(self, text: String, quotes: Vec<Quote>) {
        if self.text.read_untracked().is_empty() {
            self.text.set(text);
        }
        self.quotes.set([quotes, self.quotes.get_untracked()].concat());
    }
}
