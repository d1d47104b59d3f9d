//! "Ask about this", beside the text that the reader has selected in the page or in a rewritten chapter.

use std::time::Duration;

use leptos::html::Button;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, PointerEvent, Range};

use super::icons::{self, Icon};
use super::words::Label;
use crate::browser::dom;
use crate::browser::timer::{Timer, after_render};
use crate::page::selection;
use crate::stores::dialog::Dialog;
use crate::stores::screens::Screens;
use crate::stores::site::Site;

/// How long a selection must rest before the button follows it.
const SETTLE: Duration = Duration::from_millis(120);
/// The gap to the selection and to the viewport's edges.
const GAP: f64 = 8.0;
/// On touch screens the system's menu stands above the selection and its handles hang just below.
const GAP_FOR_HANDLES: f64 = 32.0;

/// The button. It is hidden unless the selection is on screen.
#[component]
pub fn SelectionButton() -> impl IntoView {
    let site = expect_context::<Site>();
    let dialog = expect_context::<Dialog>();
    let offered = dialog.offered_selection;
    let button = NodeRef::<Button>::new();
    // While a mouse button or a finger is down, the button neither appears nor goes.
    let is_pressed = StoredValue::new(false);
    let is_by_touch = StoredValue::new(false);
    let settle = Timer::default();

    let follow_selection = move || {
        if !is_pressed.get_value() && button.get_untracked().is_some_and(|button| !dom::matches(&button, ":focus")) {
            offered.set(selection::in_chapter(&site.root()).or_else(|| selection::current(&site.content_selector())));
        }
    };
    let move_button = move || {
        if let Some(button) = button.get() {
            rehome(&button, offered.read().as_ref().is_some_and(selection::is_in_panel));
            place(&button, offered.get(), is_by_touch.get_value() || dom::is_touch_screen());
        }
    };
    site.listen(&window(), &["pointerdown"], move |event| {
        let Some(event) = event.dyn_ref::<PointerEvent>() else { return };
        let is_mouse = event.pointer_type() == "mouse";
        is_by_touch.set_value(!is_mouse);
        // A long press and a right click hand over to the system, and may never report their end.
        let is_on_button = button.get_untracked().is_some_and(|button| event.composed_path().includes(&button, 0));
        is_pressed.set_value(event.button() == 0 && (is_mouse || is_on_button));
    });
    site.listen(&window(), &["pointerup", "pointercancel"], move |_| {
        is_pressed.set_value(false);
        settle.restart(SETTLE, follow_selection);
    });
    site.listen(&window(), &["selectionchange"], move |_| settle.restart(SETTLE, follow_selection));
    site.listen(&window(), &["scroll", "resize"], move |_| untrack(move_button));
    site.listen(&site.root(), &["scroll"], move |_| untrack(move_button));
    Effect::new(move_button);
    // A chapter's text goes with its screen.
    let screens = expect_context::<Screens>();
    Effect::watch(
        move || screens.current.track(),
        move |_, _, _| settle.restart(Duration::ZERO, follow_selection),
        false,
    );
    // The selection may well be what loaded the panel.
    after_render(follow_selection);

    let ask = move |_| {
        if let Some(range) = offered.get() {
            dialog.open_about(&range);
        }
    };
    let platform = window().navigator().platform().unwrap_or_default();

    view! {
        <button
            type="button"
            class="ask-selection"
            part="selection-button"
            hidden
            node_ref=button
            // Pressing a button would otherwise clear the selection.
            on:mousedown=|event| event.prevent_default()
            on:click=ask
        >
            <Icon outline=icons::BOOK />
            <Label key="askAboutSelection" />
            <kbd aria-hidden="true">{move || shortcut_hint(&site.shortcut(), &platform)}</kbd>
        </button>
    }
}

fn shortcut_hint(shortcut: &str, platform: &str) -> String {
    let is_apple = platform.starts_with("Mac") || platform.starts_with("iP");
    if shortcut == "none" { String::new() } else { shortcut.replace("mod+", if is_apple { "⌘" } else { "ctrl+" }) }
}

/// Moves the button into the panel or out of it. Outside a modal panel it could not be pressed.
fn rehome(button: &HtmlElement, is_for_panel: bool) -> Option<()> {
    if dom::closest(button, ".panel").is_some() == is_for_panel {
        return None;
    }
    let panel = dom::find(&dom::closest(button, ".widget")?, ".panel")?;
    if is_for_panel { panel.append_with_node_1(button) } else { panel.before_with_node_1(button) }.ok()
}

/// Shows the button under the end of `range`. It must be shown before it can be measured, so no signal does this.
fn place(button: &HtmlElement, range: Option<Range>, is_by_touch: bool) {
    let Some(range) = range else { return button.set_hidden(true) };
    let (whole, viewport_height) = (range.get_bounding_client_rect(), dom::viewport_height());
    let is_on_screen = whole.height() > 0.0 && whole.bottom() > 0.0 && whole.top() < viewport_height;
    button.set_hidden(!is_on_screen);
    if is_on_screen {
        let end = selection::end_box(&range).unwrap_or_else(|| whole.clone());
        let size = button.get_bounding_client_rect();
        let top = top_for(whole.top(), whole.bottom().max(end.bottom()), size.height(), viewport_height, is_by_touch);
        let centred = (end.left() + end.right() - size.width()) / 2.0;
        dom::set_pixels(button, "top", top);
        dom::set_pixels(button, "left", centred.min(f64::from(dom::viewport_width()) - size.width() - GAP).max(GAP));
    }
}

/// The top of a button of this height, for a selection from `top` to `bottom`.
fn top_for(top: f64, bottom: f64, height: f64, viewport_height: f64, is_by_touch: bool) -> f64 {
    let below = bottom + if is_by_touch { GAP_FOR_HANDLES } else { GAP };
    let (above, lowest) = (top - height - GAP, viewport_height - height - GAP);
    if below > lowest && above > 0.0 && !is_by_touch { above } else { below.min(lowest) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_button_stands_below_unless_there_is_no_room() {
        assert_eq!(top_for(100.0, 120.0, 36.0, 800.0, false), 128.0);
        assert_eq!(top_for(760.0, 780.0, 36.0, 800.0, false), 716.0);
        assert_eq!(top_for(10.0, 900.0, 36.0, 800.0, false), 756.0);
    }

    #[test]
    fn on_a_touch_screen_it_avoids_the_handles_and_the_menu() {
        assert_eq!(top_for(100.0, 120.0, 36.0, 800.0, true), 152.0);
        assert_eq!(top_for(760.0, 780.0, 36.0, 800.0, true), 756.0);
    }

    #[test]
    fn the_hint_names_the_platforms_key() {
        assert_eq!(shortcut_hint("mod+i", "MacIntel"), "⌘i");
        assert_eq!(shortcut_hint("mod+i", "Win32"), "ctrl+i");
        assert_eq!(shortcut_hint("none", "Win32"), "");
    }
}
