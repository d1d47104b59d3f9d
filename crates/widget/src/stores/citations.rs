//! The source that the reader is looking at: previewed over its badge, or open in full.

use std::time::Duration;

use askbook_protocol::Turn;
use askbook_text::numbering::Numbering;
use leptos::html::{Div, Section};
use leptos::prelude::*;
use web_sys::Element;

use super::focus::{Focus, focus_when_drawn};
use crate::answer::citation::Citation;
use crate::browser::dom;

/// How long a preview waits for the pointer to cross over to it.
const LINGER: Duration = Duration::from_millis(160);

/// A citation, with the badge or row that stands for it on screen.
#[derive(Clone)]
pub struct PickedCitation {
    pub turn: Signal<Turn>,
    pub numbering: Memo<Numbering>,
    /// As the turn has it.
    pub number: usize,
    /// Which of the turn's claims it is, or else comes after.
    pub first_claim: usize,
    pub origin: Element,
}

impl PickedCitation {
    /// As the turn has it now. It has a claim and a supporting sentence only once the answer has ended.
    pub fn citation(&self) -> Option<Citation> {
        let citation = Citation::new(&*self.turn.try_read()?, self.number, self.first_claim)?;
        Some(citation.numbered(&*self.numbering.try_read()?))
    }
}

/// The open passage and the preview.
#[derive(Clone, Copy)]
pub struct Citations {
    focus: Focus,
    pub passage: RwSignal<Option<PickedCitation>>,
    pub passage_card: NodeRef<Section>,
    pub preview: RwSignal<Option<PickedCitation>>,
    pub preview_card: NodeRef<Div>,
}

impl Citations {
    pub fn new() -> Self {
        Self {
            focus: expect_context(),
            passage: RwSignal::default(),
            passage_card: NodeRef::new(),
            preview: RwSignal::default(),
            preview_card: NodeRef::new(),
        }
    }

    /// Shows a source's full passage.
    pub fn open_passage(self, picked: PickedCitation) {
        self.preview.set(None);
        self.passage.set(Some(picked));
        focus_when_drawn(self.passage_card);
    }

    /// Hides it, and returns the focus to what opened it.
    pub fn close_passage(self) {
        match self.passage.get_untracked().filter(|picked| picked.origin.is_connected()) {
            Some(picked) => dom::focus(&picked.origin),
            None => self.focus.return_to_chat(),
        }
        self.clear();
    }

    /// Shows a badge's preview, unless its passage is open already.
    pub fn show_preview(self, picked: PickedCitation) {
        if self.passage.read_untracked().as_ref().is_none_or(|open| open.origin != picked.origin) {
            self.preview.set(Some(picked));
        }
    }

    /// Hides the preview in a moment, unless the pointer or the focus comes to rest on it or on its badge.
    pub fn release_preview(self) {
        let hide_unless_held = move || {
            let Some(picked) = self.preview.get_untracked() else { return };
            let is_on_card = self.preview_card.get_untracked().is_some_and(|card| dom::matches(&card, ":hover"));
            if !is_on_card && !dom::matches(&picked.origin, ":hover,:focus-visible") {
                self.preview.set(None);
            }
        };
        set_timeout(hide_unless_held, LINGER);
    }

    /// Hides both, and leaves the focus alone.
    pub fn clear(self) {
        self.passage.set(None);
        self.preview.set(None);
    }
}
