//! The way from a citation into the book.

use askbook_protocol::Storage;
use leptos::prelude::*;

use super::answering::Answering;
use super::chat::Chat;
use super::current_book::CurrentBook;
use super::draft::Draft;
use super::handover::{self, Errand};
use super::landing::{Destination, Landing};
use super::layout::Layout;
use super::site::{Site, SiteEvent};
use crate::answer::citation::Citation;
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
    draft: Draft,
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
            draft: expect_context(),
        }
    }

    /// Goes to a cited passage, and keeps the chat open.
    pub fn open_in_book(self, Citation { reference, support, .. }: Citation) {
        let Some(url) = address::safe_url(&reference.url) else { return };
        let href = url.href();
        let destination =
            Destination { url: href.clone(), passage: reference.full_text, start: support.start, end: support.end };
        let is_routed = !self.site.emit(SiteEvent::Navigate(&href));
        if is_routed {
            self.land(destination);
        } else if address::is_here(&url) {
            if !url.hash().is_empty() {
                _ = location().set_hash(&url.hash());
            }
            self.land(destination);
        } else if url.origin() != address::origin() {
            _ = window().open_with_url_and_target_and_features(&href, "_blank", "noopener,noreferrer");
        } else if self.would_lose_chat() {
            // The new tab starts with a copy of this one's storage, and so finds the note.
            handover::leave(self.draft, Errand::Land(destination));
            _ = window().open_with_url_and_target(&href, "_blank");
            handover::withdraw();
        } else {
            handover::leave(self.draft, Errand::Land(destination));
            _ = location().assign(&href);
        }
    }

    /// Shows a passage in this page, once the page has it.
    pub fn land(self, destination: Destination) {
        self.layout.peek();
        self.landing.begin(destination);
    }

    /// Leaving the page would lose an answer under way, and a chat that is held only in memory.
    fn would_lose_chat(self) -> bool {
        let is_in_memory = self.book.status.read().as_ref().is_some_and(|status| status.storage == Storage::Memory);
        is_in_memory || self.answering.is_busy.get() || self.chat.is_temporary.get()
    }
}
