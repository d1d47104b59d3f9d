//! Which screen fills the panel.

use leptos::html::Button;
use leptos::prelude::*;

use super::focus::focus_when_drawn;
use super::notices::Notices;

/// What can fill the panel.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Screen {
    #[default]
    Chat,
    History,
    Settings,
}

impl Screen {
    /// The key of the label that names it.
    pub fn title(self) -> &'static str {
        match self {
            Self::Chat => "title",
            Self::History => "history",
            Self::Settings => "settings",
        }
    }
}

/// The screen on show, and the way back from it.
#[derive(Clone, Copy)]
pub struct Screens {
    notices: Notices,
    pub current: RwSignal<Screen>,
    opener: StoredValue<Option<NodeRef<Button>>>,
}

impl Screens {
    pub fn new() -> Self {
        Self { notices: expect_context(), current: RwSignal::default(), opener: StoredValue::default() }
    }

    /// Whether `screen` is on show.
    pub fn is(self, screen: Screen) -> bool {
        self.current.get() == screen
    }

    /// Leaves the chat for another screen, at the press of `opener`.
    pub fn open(self, screen: Screen, opener: NodeRef<Button>) {
        self.current.set(screen);
        self.opener.set_value(Some(opener));
        self.notices.clear();
    }

    /// Goes back to the chat, with the focus on the button that left it.
    pub fn go_back(self) {
        self.show_chat();
        self.notices.clear();
        if let Some(opener) = self.opener.get_value() {
            focus_when_drawn(opener);
        }
    }

    /// Shows the chat, and leaves the focus to the caller.
    pub fn show_chat(self) {
        self.current.set(Screen::Chat);
    }
}
