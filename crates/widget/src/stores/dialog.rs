//! Opening and closing the chat.

use leptos::prelude::*;
use web_sys::{Element, HtmlTextAreaElement, Range};

use super::chat::Chat;
use super::citations::Citations;
use super::current_book::CurrentBook;
use super::draft::Draft;
use super::focus::{Focus, focus_when_drawn};
use super::landing::Landing;
use super::layout::Layout;
use super::screens::{Screen, Screens};
use super::scroll::Scroll;
use super::site::{Site, SiteEvent};
use crate::browser::dom;
use crate::page::{extract, selection};

/// The ways into the chat and out of it.
#[derive(Clone, Copy)]
pub struct Dialog {
    site: Site,
    layout: Layout,
    screens: Screens,
    focus: Focus,
    scroll: Scroll,
    book: CurrentBook,
    chat: Chat,
    draft: Draft,
    citations: Citations,
    landing: Landing,
    /// Where the focus goes on closing.
    opener: StoredValue<Option<Element>>,
    /// The selection that "Ask about this" stands beside.
    /// It is a copy, since a tap on the button clears the real selection before the click arrives.
    pub offered_selection: RwSignal<Option<Range>>,
}

impl Dialog {
    pub fn new() -> Self {
        Self {
            site: expect_context(),
            layout: expect_context(),
            screens: expect_context(),
            focus: expect_context(),
            scroll: expect_context(),
            book: expect_context(),
            chat: expect_context(),
            draft: expect_context(),
            citations: expect_context(),
            landing: expect_context(),
            opener: StoredValue::default(),
            offered_selection: RwSignal::default(),
        }
    }

    /// Opens the chat. On closing, the focus returns to where it is now, or else to the text last clicked.
    pub fn open(self) {
        if !self.layout.has_focus() {
            let focused = self.site.root().active_element().or_else(|| document().active_element());
            let at_caret = || extract::block_of(&selection::caret()?.into());
            self.opener.set_value(focused.filter(|it| !is_body(it)).or_else(at_caret));
        }
        let was_open = self.layout.is_open();
        self.screens.show_chat();
        self.layout.show();
        // At once, for keys that are already on their way, and again in case the field has yet to be shown.
        self.focus.question_field.get_untracked().inspect(|field| dom::focus(field));
        focus_when_drawn(self.focus.question_field);
        if !was_open {
            self.scroll.follow();
            self.book.wake();
            self.site.emit(SiteEvent::Open);
        }
    }

    /// Opens the chat, about `range` if that holds text of the book.
    pub fn open_with(self, range: Option<Range>) {
        match range.and_then(|range| selection::clamp(range, &self.site.content_selector())) {
            Some(range) => self.open_about(&range),
            None => self.open(),
        }
    }

    /// Attaches the book's text in `range` to the next question. On closing, the focus returns to it in the page.
    pub fn attach(self, range: Range) {
        let is_chapter = selection::is_in_panel(&range);
        let range = if is_chapter { Some(range) } else { selection::clamp(range, &self.site.content_selector()) };
        let Some(range) = range else { return };
        if !is_chapter && let Some(block) = range.start_container().ok().and_then(|start| extract::block_of(&start)) {
            self.opener.set_value(Some(block));
        }
        if let Some(quote) = extract::quote(&range) {
            self.citations.clear();
            self.draft.attach(quote);
        }
    }

    /// Takes the place of the loader's stand-in, which has `early_field` and was opened from `opener`.
    pub fn replace_stand_in(self, early_field: &HtmlTextAreaElement, opener: Option<Element>) {
        // Text that was attached there comes first.
        self.opener.set_value(self.opener.get_value().or(opener));
        self.layout.skip_entrance();
        let typed = early_field.value();
        // At once, since the reader may be in the middle of a word.
        if let Some(field) = self.focus.question_field.get_untracked() {
            field.set_value(&typed);
            _ = field.set_selection_start(early_field.selection_start().unwrap_or_default());
            _ = field.set_selection_end(early_field.selection_end().unwrap_or_default());
        }
        if !typed.is_empty() && self.layout.is_open() {
            focus_when_drawn(self.focus.question_field);
        }
        self.draft.text.set(typed);
    }

    /// Brings the panel back from its bar. The reader was reading, so no keyboard is raised.
    pub fn return_from_book(self) {
        // A scroll that is still to come would shrink the panel again.
        self.landing.stop_scrolling();
        self.layout.show();
        if self.screens.current.get_untracked() == Screen::Reading {
            self.landing.clear();
            self.focus.return_to_screen()
        } else if self.citations.passage.read().is_some() {
            focus_when_drawn(self.citations.passage_card)
        } else {
            self.focus.return_to_chat()
        }
    }

    /// Opens the chat with a range of the page attached.
    pub fn open_about(self, range: &Range) {
        let range = range.clone_range();
        self.offered_selection.set(None);
        selection::clear();
        if selection::is_in_panel(&range) {
            self.open();
        } else {
            self.site.bridge().keep_place(Some(range.clone()), &mut || self.open());
        }
        self.attach(range);
    }

    /// Closes the chat. An answer under way runs on.
    pub fn close(self) {
        if !self.layout.is_open() {
            return;
        }
        let had_focus = self.layout.has_focus() || document().active_element().as_ref().is_some_and(is_body);
        self.citations.preview.set(None);
        self.layout.hide();
        self.landing.clear();
        let opener = self.opener.write_value().take().filter(|opener| opener.is_connected() && !is_body(opener));
        let launcher = || self.site.root().query_selector(".launcher").ok()?;
        if had_focus {
            opener.or_else(launcher).inspect(dom::force_focus);
        }
        self.chat.end_session();
        self.site.emit(SiteEvent::Close);
    }

    /// Undoes the last thing that was opened.
    pub fn on_escape(self) {
        if !self.layout.has_focus() {
            self.offered_selection.set(None);
        } else if self.citations.preview.read().is_some() {
            self.citations.preview.set(None);
        } else if !self.screens.is(Screen::Chat) {
            self.screens.go_back();
        } else if self.citations.passage.read().is_some() {
            self.citations.close_passage();
        } else {
            self.close();
        }
    }
}

fn is_body(element: &Element) -> bool {
    dom::matches(element, "body")
}
