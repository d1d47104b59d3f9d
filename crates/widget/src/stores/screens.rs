//! Which screen fills the panel.

use leptos::html::Button;
use leptos::prelude::*;

use super::focus::{Focus, focus_when_drawn};
use super::notices::Notices;

/// What can fill the panel.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Screen {
    #[default]
    Chat,
    Reading,
    History,
    Settings,
    Assistant,
}

impl Screen {
    /// The key of the label that names it.
    pub fn title(self) -> &'static str {
        match self {
            Self::Chat => "title",
            Self::Reading => "reading",
            Self::History => "history",
            Self::Settings => "settings",
            Self::Assistant => "assistant",
        }
    }
}

/// The screen on show, and the way back from it.
#[derive(Clone, Copy)]
pub struct Screens {
    focus: Focus,
    notices: Notices,
    pub current: RwSignal<Screen>,
    /// The chat or the chapter, whichever the other screens lie over.
    pub base: RwSignal<Screen>,
    opener: StoredValue<Option<NodeRef<Button>>>,
}

impl Screens {
    pub fn new() -> Self {
        Self {
            focus: expect_context(),
            notices: expect_context(),
            current: RwSignal::default(),
            base: RwSignal::default(),
            opener: StoredValue::default(),
        }
    }

    /// Whether `screen` is on show.
    pub fn is(self, screen: Screen) -> bool {
        self.current.get() == screen
    }

    /// Shows a screen over the chat or the chapter, at the press of `opener`.
    pub fn open(self, screen: Screen, opener: NodeRef<Button>) {
        self.current.set(screen);
        self.opener.set_value(Some(opener));
        self.notices.clear();
    }

    /// Goes back one screen, with the focus on the button that left it.
    pub fn go_back(self) {
        self.notices.clear();
        if self.current.get_untracked() == Screen::Reading {
            self.show_chat();
            return self.focus.return_to_chat();
        }
        self.show_base();
        if let Some(opener) = self.opener.get_value() {
            focus_when_drawn(opener);
        }
    }

    /// Shows the chat, and leaves the focus to the caller.
    pub fn show_chat(self) {
        self.base.set(Screen::Chat);
        self.show_base();
    }

    /// Leaves such a screen, and leaves the focus to the caller.
    pub fn show_base(self) {
        self.current.set(self.base.get_untracked());
    }

    /// Shows the chapter.
    pub fn start_reading(self) {
        self.base.set(Screen::Reading);
        self.show_base();
        self.notices.clear();
    }

    /// Puts the chat in the chapter's place, whether that is on show or under another screen.
    pub fn end_reading(self) {
        self.base.set(Screen::Chat);
        if self.current.get_untracked() == Screen::Reading {
            self.show_base();
        }
    }
}
