//! The screens that lie over the chat.

use leptos::prelude::*;

use super::history_screen::HistoryScreen;
use super::settings_screen::SettingsScreen;
use crate::stores::history::History;
use crate::stores::screens::{Screen, Screens};

/// The screen on show, unless that is the chat.
#[component]
pub fn OtherScreens() -> impl IntoView {
    let screens = expect_context::<Screens>();
    provide_context(History::new());
    move || match screens.current.get() {
        Screen::Chat => None,
        Screen::History => Some(view! { <HistoryScreen /> }.into_any()),
        Screen::Settings => Some(view! { <SettingsScreen /> }.into_any()),
    }
}
