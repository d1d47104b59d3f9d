//! The whole widget: the panel with its screens, and the button beside a selection.

use leptos::ev::{Event, KeyboardEvent};
use leptos::prelude::*;
use wasm_bindgen::JsCast;

use super::banners::Banners;
use super::chat_screen::ChatScreen;
use super::composer::Composer;
use super::double_click::guard_double_clicks;
use super::header::Header;
use super::messages::{Announcer, NoticeBar};
use super::other_screens::OtherScreens;
use super::resize_handle::ResizeHandle;
use super::selection_button::SelectionButton;
use crate::browser::dom;
use crate::page::navbar;
use crate::stores::dialog::Dialog;
use crate::stores::labels::label;
use crate::stores::landing::Landing;
use crate::stores::layout::Layout;
use crate::stores::site::Site;

/// Everything that the panel adds to the shadow root.
#[component]
pub fn Widget() -> impl IntoView {
    let dialog = expect_context::<Dialog>();
    let layout = expect_context::<Layout>();
    listen_to_page();
    guard_double_clicks();

    // The page sees these keys as coming from `<ask-book>`, not from a field, and would take them for its hotkeys.
    let keep_from_page = |event: KeyboardEvent| event.stop_propagation();
    let on_key = move |event: KeyboardEvent| {
        event.stop_propagation();
        if dom::key(&event) == "Escape" && !event.default_prevented() {
            event.prevent_default();
            dialog.on_escape();
        }
    };
    // Android's back gesture arrives as this.
    let on_cancel = move |event: Event| {
        event.prevent_default();
        dialog.close();
    };

    // The chat is only hidden under the other screens, so that it keeps its scroll position and its answer runs on.
    view! {
        <div class="widget" on:keydown=on_key on:keypress=keep_from_page on:keyup=keep_from_page>
            <SelectionButton />
            <dialog
                class="panel"
                part="panel"
                aria-label=label("title")
                node_ref=layout.dialog
                on:cancel=on_cancel
            >
                <div class="contents">
                    <Header />
                    <Banners />
                    <ChatScreen />
                    <OtherScreens />
                    <NoticeBar />
                    <Composer />
                    <ResizeHandle />
                    <Announcer />
                </div>
            </dialog>
        </div>
    }
}

fn listen_to_page() {
    let site = expect_context::<Site>();
    let layout = expect_context::<Layout>();
    let landing = expect_context::<Landing>();
    site.listen(&window(), &["resize"], move |_| layout.fit());
    if let Some(viewport) = window().visual_viewport() {
        site.listen(&viewport, &["resize", "scroll"], move |_| layout.fit());
    }
    site.listen(&window(), &["scroll", "transitionend"], |_| navbar::follow());
    site.listen(&window(), &["click", "keydown"], |event| navbar::on_click_or_key(&event));
    site.listen(&window(), &["keydown", "keypress", "keyup"], move |event| shield_typing(site, &event));
    site.listen(&window(), &["pointerdown", "wheel", "keydown"], move |event| {
        if !site.is_target_of(&event) {
            landing.stop_scrolling();
            if dom::key(&event) == "Escape" {
                landing.clear();
            }
        }
    });
}

/// Keeps typed characters from the page's hotkeys, even those that listen in the capture phase.
/// The panel stops all other keys as they bubble, once it has seen them itself.
fn shield_typing(site: Site, event: &Event) {
    let Some(event) = event.dyn_ref::<KeyboardEvent>() else { return };
    let is_character = event.key().chars().count() == 1;
    let is_chord = event.ctrl_key() || event.meta_key() || event.alt_key();
    let is_in_field = || site.root().active_element().is_some_and(|focused| dom::matches(&focused, "textarea,input"));
    if is_character && !is_chord && is_in_field() {
        event.stop_immediate_propagation();
    }
}
