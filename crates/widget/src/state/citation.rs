//! A source as one citation uses it, and the way from there into the book.

use std::ops::Range;

use leptos::prelude::*;
use web_sys::Element;

use super::State;
use crate::api::{Reference, Turn};
use crate::page::landing::{self, Landing};
use crate::text::sentence;
use crate::{dom, js};

/// A source, with the claim that cites it.
#[derive(Clone)]
pub struct Citation {
    pub reference: Reference,
    /// The bytes of the passage that support the claim.
    pub support: Range<usize>,
    /// Empty if the answer does not cite the source.
    pub claim: String,
    pub weak: bool,
    /// The badge or row that stands for it on screen.
    pub origin: Element,
}

impl Citation {
    /// Source `number` of a turn, with the claim at `index` or else the first claim that cites it.
    pub fn new(turn: &Turn, number: u32, index: Option<usize>, origin: Element) -> Option<Self> {
        let reference = turn.references().into_iter().find(|reference| reference.number() == number)?;
        let mut citation = Self { reference, support: 0..0, claim: String::new(), weak: false, origin };
        if let Some(claim) = turn.claims().iter().skip(index.unwrap_or(0)).find(|claim| claim.number() == number) {
            let text = turn.text();
            citation.support = claim.support().bytes(&citation.reference.full_text());
            citation.weak = claim.weak();
            // A quotation is its own support.
            if turn.kind() == "generated" {
                citation.claim = sentence::claim(&text[..claim.marker().bytes(&text).start]);
            }
        }
        Some(citation)
    }

    /// Differs between citations that look different.
    pub fn key(&self) -> String {
        format!("{} {} {}{}", self.reference.number(), self.support.start, self.claim, self.reference.full_text())
    }
}

impl State {
    /// A source's name: its section, and above that its page if they differ.
    pub fn name_of(&self, reference: &Reference) -> (String, String) {
        let (page, section) = (reference.source_name(), reference.section());
        if reference.kind() == "selection" {
            (self.label("yourSelection"), if section.is_empty() { page } else { section })
        } else if section.is_empty() || section == page {
            (page, String::new())
        } else {
            (section, page)
        }
    }

    /// Shows a source's full passage.
    pub fn open_passage(&'static self, citation: Citation) {
        self.preview.set(None);
        self.passage.set(Some(citation));
        self.focus(".passage");
    }

    /// Hides it, and returns the focus to what opened it.
    pub fn close_passage(&'static self) {
        match self.passage.get_untracked().filter(|citation| citation.origin.is_connected()) {
            Some(citation) => dom::focus(&citation.origin),
            None => self.focus_field(),
        }
        self.passage.set(None);
        self.preview.set(None);
    }

    /// Goes to a passage in the book, and keeps the chat open.
    pub fn open_in_book(&'static self, citation: &Citation) {
        let Some(url) = dom::safe_url(&citation.reference.url()) else { return };
        let place =
            Landing { url: url.href(), passage: citation.reference.full_text(), support: citation.support.clone() };
        let is_this_site = url.origin() == dom::here().origin();
        let routed = !self.emit("askbook:navigate", js::object(&[("url", place.url.as_str().into())]));
        if routed || landing::is_here(&url) {
            if !routed && !url.hash().is_empty() {
                _ = window().location().set_hash(&url.hash());
            }
            self.peek();
            return landing::begin(self, place);
        }
        // Leaving the page would lose an answer under way, and a chat that is held only in memory.
        let in_memory = self.library.status.get_untracked().is_some_and(|status| status.storage() == "memory");
        if !is_this_site || in_memory || self.chat.busy.get_untracked() || self.chat.temporary.get_untracked() {
            self.open_in_new_tab(&place, is_this_site);
        } else {
            self.leave_note("landing", place.to_js());
            _ = window().location().assign(&place.url);
        }
    }
}
