//! The panel's title bar.

use leptos::prelude::*;

use super::assistant_screen::AssistantItems;
use super::buttons::IconButton;
use super::icons::{self, Icon};
use super::menu::{Menu, MenuItem};
use super::study_actions::StudyItems;
use super::words::{Isolated, Label};
use crate::stores::chat::Chat;
use crate::stores::dialog::Dialog;
use crate::stores::focus::Focus;
use crate::stores::labels::Labels;
use crate::stores::layout::Layout;
use crate::stores::notices::Notices;
use crate::stores::reading::{Reading, Stage};
use crate::stores::screens::{Screen, Screens};

/// The width that "Wide panel" gives, in pixels.
const WIDE: i32 = 720;
/// Where the page leaves less than this, it is not offered.
const LEAST_WIDE: i32 = 500;

/// The title, and the buttons that lead to other screens.
#[component]
pub fn Header() -> impl IntoView {
    let chat = expect_context::<Chat>();
    let dialog = expect_context::<Dialog>();
    let focus = expect_context::<Focus>();
    let labels = expect_context::<Labels>();
    let layout = expect_context::<Layout>();
    let notices = expect_context::<Notices>();
    let reading = expect_context::<Reading>();
    let screens = expect_context::<Screens>();

    let start_chat = move |is_temporary| {
        chat.start_new(is_temporary);
        notices.clear();
        focus.return_to_chat();
    };
    let is_wide = move || layout.width.get() >= WIDE.min(layout.max_width.get());
    let toggle_width = move || if is_wide() { layout.reset_width() } else { layout.resize(WIDE) };
    let (history_button, menu_button) = (NodeRef::new(), NodeRef::new());
    let toggle_history = move || {
        if screens.is(Screen::History) { screens.go_back() } else { screens.open(Screen::History, history_button) }
    };

    let title = move || match &*reading.writing.plan.read() {
        Some(plan) if screens.is(Screen::Reading) && reading.stage.get() == Stage::Open => plan.whole.title.clone(),
        _ => labels.get(screens.current.get().title()),
    };
    let is_reading = move || screens.base.get() == Screen::Reading;
    let back = move || {
        let label = if is_reading() && !screens.is(Screen::Reading) { "reading.back" } else { "back" };
        view! { <IconButton label icon=icons::BACK on_click=move || screens.go_back() /> }
    };

    view! {
        <div class="header" part="header">
            <div class="title">
                <Show when=move || !screens.is(Screen::Chat) fallback=|| view! { <Icon outline=icons::BOOK /> }>
                    {back}
                </Show>
                <h2><Isolated text=title /></h2>
            </div>
            <IconButton label="newChat" icon=icons::NEW on_click=move || start_chat(false) />
            <IconButton
                label="history"
                icon=icons::HISTORY
                pressed=move || screens.is(Screen::History)
                node_ref=history_button
                on_click=toggle_history
            />
            <Menu button=menu_button>
                <StudyItems />
                <AssistantItems button=menu_button />
                <MenuItem
                    label="temporaryChat"
                    icon=icons::TEMPORARY
                    pressed=move || chat.is_temporary()
                    on_click=move || start_chat(!chat.is_temporary())
                />
                <MenuItem
                    label="expand"
                    icon=icons::EXPAND
                    pressed=is_wide
                    hidden=move || layout.max_width.get() < LEAST_WIDE
                    on_click=toggle_width
                />
                <MenuItem
                    label="settings"
                    icon=icons::SETTINGS
                    on_click=move || screens.open(Screen::Settings, menu_button)
                />
            </Menu>
            <button type="button" class="peek" node_ref=layout.peek_button on:click=move |_| dialog.return_from_book()>
                <Icon outline=icons::UP />
                <Label key=move || if is_reading() { "reading.back" } else { "back" } />
            </button>
            <IconButton class="icon close" label="close" icon=icons::CLOSE on_click=move || dialog.close() />
        </div>
    }
}
