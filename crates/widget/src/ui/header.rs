//! The panel's title bar, and the edge that resizes it.

use leptos::prelude::*;
use web_sys::Event;

use super::controls::{icon, icon_button, icons};
use super::el::{El, el, row};
use crate::state::{App, Frame, Screen};
use crate::{dom, js};

const WIDE: i32 = 720;
const KEY_STEP: i32 = 32;

/// The title, and the buttons that lead to other screens.
pub fn header(app: App) -> El {
    let is_wide = move || app.frame.width.get() >= WIDE.min(Frame::max_width());
    let to_screen = |button: El, screen| {
        let is_shown = move || app.frame.screen.get() == screen;
        button.aria("aria-pressed", is_shown).click(move |_| app.show(if is_shown() { Screen::Chat } else { screen }))
    };
    let temporary = icon_button(app, "temporaryChat", icons::TEMPORARY)
        .aria("aria-pressed", move || app.chat.temporary.get())
        .click(move |_| app.new_chat(!app.chat.temporary.get()));
    let expand = el("button.icon.expand")
        .icon(app, "expand", icons::EXPAND)
        .aria("aria-pressed", is_wide)
        .click(move |_| app.resize((!is_wide()).then_some(WIDE)));
    el("div.header")
        .attr("part", "header")
        .one(move || {
            let key = match app.frame.screen.get() {
                Screen::Chat => "title",
                Screen::History => "history",
                Screen::Settings => "settings",
            };
            Some(row(key.into(), move || title(app, key)))
        })
        .child(icon_button(app, "newChat", icons::NEW).click(move |_| app.new_chat(false)))
        .child(temporary)
        .child(to_screen(el("button.icon.to-history").icon(app, "history", icons::HISTORY), Screen::History))
        .child(to_screen(el("button.icon.to-settings").icon(app, "settings", icons::SETTINGS), Screen::Settings))
        .child(expand)
}

fn title(app: App, key: &str) -> El {
    let back = move || icon_button(app, "back", icons::BACK).click(move |_| app.show(Screen::Chat));
    el("div.title").child(if key == "title" { icon(icons::BOOK) } else { back() }).child(el("h2").label(app, key))
}

/// The button that closes the chat.
pub fn close_button(app: App) -> El {
    el("button.icon.close").icon(app, "close", icons::CLOSE).click(move |_| app.close())
}

/// The panel's inner edge, which a pointer drags and the arrow keys move.
pub fn resize_handle(app: App) -> El {
    let is_on_left = move || dom::matches(&app.host, ":dir(rtl)");
    let pointer = |event: &Event| Some((dom::target(event, ".handle")?, js::get(event, "pointerId").as_f64()? as i32));
    el("div.handle")
        .attr("role", "separator")
        .attr("tabindex", "0")
        .attr("aria-orientation", "vertical")
        .named(app, "resize")
        .attr("aria-valuemin", &Frame::MIN_WIDTH.to_string())
        .bind("aria-valuemax", move || Some(Frame::max_width().max(app.frame.width.get()).to_string()))
        .bind("aria-valuenow", move || Some(app.frame.width.get().to_string()))
        .on("pointerdown", move |event| {
            event.prevent_default();
            _ = pointer(&event).map(|(handle, id)| handle.set_pointer_capture(id));
        })
        .on("pointermove", move |event| {
            if pointer(&event).is_some_and(|(handle, id)| handle.has_pointer_capture(id)) {
                let x = js::count(&event, "clientX") as i32;
                app.resize(Some(if is_on_left() { x } else { dom::viewport().0 as i32 - x }));
            }
        })
        .on("keydown", move |event| {
            let (width, leftwards) = (app.frame.width.get(), if is_on_left() { -KEY_STEP } else { KEY_STEP });
            app.resize(Some(match dom::key(&event).as_str() {
                "ArrowLeft" => width + leftwards,
                "ArrowRight" => width - leftwards,
                "Home" => Frame::MIN_WIDTH,
                "End" => Frame::max_width(),
                _ => return,
            }));
            event.prevent_default();
        })
}
