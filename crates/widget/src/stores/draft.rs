//! The next question, with its quotes, and those that were sent and are not stored yet.
//!
//! The tab keeps them all as one draft, so after a page load they are in the composer.

use std::sync::Arc;

use js_sys::Date;
use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use super::notices::Notices;
use super::site::Site;
use super::temporary::{Part, Temporary};
use crate::quote::{self, Quote};
use crate::unsent::Unsent;

/// A question on its way to the history.
#[derive(Clone, Serialize, Deserialize)]
pub struct Sent {
    pub question: String,
    /// What it was in the composer.
    pub draft: Unsent,
    is_temporary: bool,
}

/// The contents of the composer.
#[derive(Clone, Copy)]
pub struct Draft {
    site: Site,
    notices: Notices,
    temporary: Temporary,
    pub text: RwSignal<String>,
    pub quotes: RwSignal<Vec<Quote>>,
    waiting: RwSignal<Vec<Arc<Sent>>>,
    /// What a temporary chat left in the composer. It is not stored until the reader changes or sends it.
    private: StoredValue<Unsent>,
}

impl Draft {
    pub fn new() -> Self {
        let (text, quotes, waiting, private) = Default::default();
        let (site, notices, temporary) = (expect_context(), expect_context(), expect_context());
        let draft = Self { site, notices, temporary, text, quotes, waiting, private };
        draft.resume();
        Effect::new(move || draft.store());
        draft
    }

    /// Takes over from the tab's last page. That page had the waiting questions in its composer, so they are given up.
    pub fn resume(self) {
        self.waiting.set(Vec::new());
        self.private.set_value(Unsent::default());
        self.text.set(self.temporary.read(Part::Draft).unwrap_or_default());
        self.quotes.set(self.temporary.read(Part::Quotes).unwrap_or_default());
    }

    fn store(self) {
        self.temporary.track();
        let waiting = self.waiting.read().iter().fold(Unsent::default(), |all, sent| all.and(&sent.draft));
        let composed = Unsent { text: self.text.get(), quotes: self.quotes.get() };
        if self.temporary.is_on() || composed == Unsent::default() {
            self.private.set_value(Unsent::default());
        }
        let Unsent { text, quotes } = waiting.and(&composed.without(&self.private.read_value()));
        self.temporary.write(Part::Draft, &text);
        self.temporary.write(Part::Quotes, &quotes);
    }

    /// Lets nothing of a temporary chat pass into the saved one that follows it.
    pub fn leave_temporary(self) {
        self.private.set_value(self.get());
        self.waiting.write().retain(|sent| !sent.is_temporary);
    }

    pub fn get(self) -> Unsent {
        Unsent { text: self.text.get_untracked(), quotes: self.quotes.get_untracked() }
    }

    pub fn set(self, Unsent { text, quotes }: Unsent) {
        self.text.set(text);
        self.quotes.set(quotes);
    }

    /// Whether any quote is attached.
    pub fn has_quotes(self) -> bool {
        !self.quotes.read().is_empty()
    }

    /// Whether a question is to be answered from `quotes` alone.
    pub fn is_selection_only(self, quotes: &[Quote]) -> bool {
        !quotes.is_empty() && quote::chosen_mode(quotes).unwrap_or_else(|| self.site.is_selection_only())
    }

    /// Says so, or not, for the attached quotes.
    pub fn set_selection_only(self, is_on: bool) {
        self.quotes.write().iter_mut().for_each(|quote| quote.selection_only = Some(is_on));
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

    /// Keeps a question until it is released.
    pub fn hold(self, question: String, draft: Unsent) -> Arc<Sent> {
        let sent = Arc::new(Sent { question, draft, is_temporary: self.temporary.is_on() });
        self.waiting.write().push(sent.clone());
        sent
    }

    pub fn holds(self, sent: &Arc<Sent>) -> bool {
        self.waiting.read_untracked().iter().any(|other| Arc::ptr_eq(other, sent))
    }

    pub fn release(self, sent: &Arc<Sent>) {
        self.waiting.write().retain(|other| !Arc::ptr_eq(other, sent));
    }

    /// Brings back a question that was not stored, above anything entered since.
    pub fn put_back(self, sent: &Arc<Sent>) {
        if self.holds(sent) {
            self.release(sent);
            self.set(sent.draft.clone().and(&self.get()));
        }
    }

    /// Notes that the library has a question, which it may store without this page living to hear of it.
    pub fn mark_in_doubt(self, sent: &Sent) {
        self.temporary.write(Part::Sent, &(sent, Date::now()));
    }

    /// That question, and when the library got it.
    pub fn in_doubt(self) -> Option<(Sent, f64)> {
        self.temporary.read(Part::Sent)
    }

    pub fn clear_doubt(self) {
        self.temporary.remove(Part::Sent);
    }
}
