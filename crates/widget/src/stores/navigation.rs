//! The way from a citation or a search result into the book.

use askbook_protocol::Storage;
use leptos::prelude::*;

use super::answering::Answering;
use super::chat::Chat;
use super::current_book::CurrentBook;
use super::handover::{self, Note};
use super::landing::{Destination, Landing};
use super::layout::Layout;
use super::site::{Site, SiteEvent};
use crate::browser::address;

/// "Open in book".
#[derive(Clone, Copy)]
pub struct Navigation {
    site: Site,
    layout: Layout,
    landing: Landing,
    book: CurrentBook,
    chat: Chat,
    answering: Answering,
}

impl Navigation {
    pub fn new() -> Self {
        Self {
            site: expect_context(),
            layout: expect_context(),
            landing: expect_context(),
            book: expect_context(),
            chat: expect_context(),
            answering: expect_context(),
        }
    }

    /// Goes to a passage. An open chat stays open.
    pub fn open_in_book(self, destination: Destination) {
        let Some(url) = address::safe_url(&destination.url) else { return };
        let href = url.href();
        let destination = Destination { url: href.clone(), ..destination };
        let note = |landing| Note { landing: Some(landing), stays_closed: !self.layout.is_open(), ..Note::default() };
        let is_routed = !self.site.emit(SiteEvent::Navigate(&href));
        if is_routed {
            self.landing.begin(destination);
        } else if address::is_here(&url) {
            if !url.hash().is_empty() {
                _ = location().set_hash(&url.hash());
            }
            self.landing.begin(destination);
        } else if url.origin() != address::origin() {
            _ = window().open_with_url_and_target_and_features(&href, "_blank", "noopener,noreferrer");
        } else if self.would_lose_chat() {
            // The new tab starts with a copy of this one's storage, and so finds the note.
            handover::leave(note(destination));
            _ = window().open_with_url_and_target(&href, "_blank");
            handover::withdraw();
        } else {
            handover::leave(note(destination));
            _ = location().assign(&href);
        }
    }

    /// Leaving the page would lose an answer under way, and put at risk a chat that is held only in memory.
    fn would_lose_chat(self) -> bool {
        let is_in_memory = self.book.status.read().as_ref().is_some_and(|status| status.storage == Storage::Memory);
        self.answering.is_busy() || ((is_in_memory || self.chat.is_temporary()) && !self.chat.is_empty())
    }
}
