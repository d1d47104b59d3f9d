//! The way from a citation into the book.

use askbook_protocol::{Destination, Storage};
use leptos::prelude::*;

use super::answering::Answering;
use super::chat::Chat;
use super::current_book::CurrentBook;
use super::landing::Landing;
use super::site::Site;

/// "Open in book".
#[derive(Clone, Copy)]
pub struct Navigation {
    site: Site,
    landing: Landing,
    book: CurrentBook,
    chat: Chat,
    answering: Answering,
}

impl Navigation {
    pub fn new() -> Self {
        Self {
            site: expect_context(),
            landing: expect_context(),
            book: expect_context(),
            chat: expect_context(),
            answering: expect_context(),
        }
    }

    /// Goes to a passage. An open chat stays open.
    ///
    /// If the book `has_changed` there, the page is loaded afresh, since this tab may hold it as it was.
    pub fn open_in_book(self, destination: Destination, has_changed: bool) {
        if let Some(here) = self.site.bridge().navigate(&destination, self.would_lose_chat()) {
            self.land(here);
            if has_changed {
                self.reload();
            }
        }
    }

    /// Lands on a passage that takes no page load, unless it turns out that only the server's copy of the page has it.
    pub fn land(self, destination: Destination) {
        self.landing.begin(destination);
        self.landing.if_page_is_stale(move || self.reload());
    }

    fn reload(self) {
        if !self.would_lose_chat() && self.landing.hand_over() {
            _ = location().reload();
        }
    }

    /// Leaving the page would lose an answer under way, and put at risk a chat that is held only in memory.
    pub fn would_lose_chat(self) -> bool {
        let is_in_memory = || self.book.status.read().as_ref().is_some_and(|status| status.storage == Storage::Memory);
        self.answering.is_busy() || untrack(|| (is_in_memory() || self.chat.is_temporary()) && !self.chat.is_empty())
    }
}
