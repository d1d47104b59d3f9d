//! Opening and closing the chat.

use leptos::prelude::*;
use web_sys::{Element, Range};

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

    /// Opens the chat. On closing, the focus returns to where it is now.
    pub fn open(self) {
        self.open_from(None);
    }

    /// Brings the panel back from its bar. The reader was reading, so no keyboard is raised.
    pub fn return_from_book(self) {
        // A scroll that is still to come would shrink the panel again.
        self.landing.stop_scrolling();
        self.layout.show();
        if self.citations.passage.read().is_some() {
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
        self.open_from(range.start_container().ok().and_then(|start| extract::block_of(&start)));
        self.draft.attach_range(range);
    }

    /// Opens the chat with a code block of the page attached.
    pub fn open_about_code(self, code: &Element) {
        if let Ok(range) = document().create_range() {
            _ = range.select_node_contents(code);
            self.open_about(&range);
        }
    }

    /// Closes the chat. An answer under way runs on.
    pub fn close(self) {
        if !self.layout.is_open() {
            return;
        }
        let is_body = |element: &Element| dom::matches(element, "body");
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

    /// Closes the chat from inside. From outside it opens it, about the selection or the focused code block if any.
    pub fn on_shortcut(self) {
        if self.layout.has_focus() {
            self.close();
        } else if let Some(range) = selection::current(&self.site.content_selector()) {
            self.open_about(&range);
        } else if let Some(code) = document().active_element().and_then(|focused| dom::closest(&focused, "pre")) {
            self.open_about_code(&code);
        } else {
            self.open();
        }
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

    fn open_from(self, origin: Option<Element>) {
        let focused = self.site.root().active_element().or_else(|| document().active_element());
        if let Some(opener) = origin.or(focused.filter(|_| !self.layout.has_focus())) {
            self.opener.set_value(Some(opener));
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
}
