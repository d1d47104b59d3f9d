//! The screens that lie over the chat.

use leptos::prelude::*;

use super::assistant_screen::AssistantScreen;
use super::history_screen::HistoryScreen;
use super::reading_screen::ReadingScreen;
use super::settings_screen::SettingsScreen;
use crate::stores::history::History;
use crate::stores::screens::{Screen, Screens};

/// The screen on show, unless that is the chat.
#[component]
pub fn OtherScreens() -> impl IntoView {
    let screens = expect_context::<Screens>();
    provide_context(History::new());
    let current = Memo::new(move |_| screens.current.get());
    move || match current.get() {
        Screen::Chat => None,
        Screen::Assistant => Some(view! { <AssistantScreen /> }.into_any()),
        Screen::History => Some(view! { <HistoryScreen /> }.into_any()),
        Screen::Reading => Some(view! { <ReadingScreen /> }.into_any()),
        Screen::Settings => Some(view! { <SettingsScreen /> }.into_any()),
    }
}
