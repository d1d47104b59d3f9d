//! The next question: what the reader has typed, and the quotes attached to it. Both outlast a page load.

use leptos::prelude::*;

use super::notices::Notices;
use crate::browser::storage::Storage;
use crate::quote::{self, Quote};

/// The loader's stand-in for the panel uses it too.
const TEXT_KEY: &str = "askbook:draft";
const QUOTES_KEY: &str = "askbook:quotes";

/// The contents of the composer.
#[derive(Clone, Copy)]
pub struct Draft {
    notices: Notices,
    pub text: RwSignal<String>,
    pub quotes: RwSignal<Vec<Quote>>,
}

impl Draft {
    /// Starts from what this tab's last page had.
    pub fn new() -> Self {
        let text = RwSignal::new(Storage::Tab.read::<String>(TEXT_KEY).unwrap_or_default());
        Effect::new(move || _ = Storage::Tab.write(TEXT_KEY, &*text.read()));
        let quotes = RwSignal::new(Storage::Tab.read::<Vec<Quote>>(QUOTES_KEY).unwrap_or_default());
        Effect::new(move || {
            Storage::Tab.remove(QUOTES_KEY);
            if !quotes.read().is_empty() {
                Storage::Tab.write(QUOTES_KEY, &*quotes.read());
            }
        });
        Self { notices: expect_context(), text, quotes }
    }

    /// Whether any quote is attached.
    pub fn has_quotes(self) -> bool {
        !self.quotes.read().is_empty()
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
