//! The views. They read `state`'s signals and call its actions.

mod composer;
mod controls;
mod conversation;
mod el;
mod header;
mod history;
mod passage;
mod prose;
mod settings;
mod sources;
mod status;
mod turn;

use leptos::prelude::*;
use web_sys::Event;

pub use conversation::finish_turn;

use crate::page::selection;
use crate::state::{App, Screen};
use crate::{dom, js};
use controls::{icon, icons};
use el::{El, Row, el, row};

/// The panel and the selection's button.
pub fn widget(app: App) -> El {
    let panel = el("dialog.panel")
        .attr("part", "panel")
        .bind("aria-label", move || app.wording.with(move |_| Some(app.label("title"))))
        .flag("data-peeking", move || app.frame.peeking.get())
        // Android's back gesture arrives as this.
        .on("cancel", move |event| {
            event.prevent_default();
            app.close();
        })
        .one(move || worded(app, contents));
    el("div.widget")
        .on("keydown", move |event| on_key(app, &event))
        .on("keypress", |event| event.stop_propagation())
        .on("keyup", |event| event.stop_propagation())
        .one(move || worded(app, selection_button))
        .child(panel)
}

/// Draws a view once the labels are known, and again whenever they change.
fn worded(app: App, draw: fn(App) -> El) -> Option<Row> {
    Some(app.wording.get()).filter(|wording| !wording.is_empty()).map(|wording| row(wording, move || draw(app)))
}

fn on_key(app: App, event: &Event) {
    // The page sees these keys as coming from `<ask-book>`, not from a field, and would take them for its hotkeys.
    event.stop_propagation();
    if dom::key(event) == "Escape" && !event.default_prevented() {
        event.prevent_default();
        if app.has_focus() { app.escape() } else { drop(selection::dismiss(app)) }
    }
}

fn contents(app: App) -> El {
    let screen = move || app.frame.screen.get();
    let chat = conversation::conversation(app).flag("hidden", move || screen() != Screen::Chat);
    let peek = el("button.peek").child(icon(icons::UP)).label(app, "back").click(move |_| app.open(None));
    el("div.contents")
        .child(header::header(app).child(peek).child(header::close_button(app)))
        .child(status::banners(app))
        .child(chat)
        .when(move || screen() == Screen::History, move || history::history(app))
        .when(move || screen() == Screen::Settings, move || settings::settings(app))
        .child(status::notice(app))
        .child(composer::composer(app).flag("hidden", move || screen() != Screen::Chat))
        .child(header::resize_handle(app))
        .child(status::announcer(app))
}

fn selection_button(app: App) -> El {
    let button = el("button.ask-selection").attr("part", "selection-button").attr("hidden", "");
    let shortcut = app.host.get_attribute("shortcut").unwrap_or_else(|| "mod+i".into());
    let is_apple = ["Mac", "iP"].iter().any(|name| js::string(&window().navigator(), "platform").starts_with(name));
    let hint = shortcut.replace("mod+", if is_apple { "⌘" } else { "ctrl+" });
    // The selection may well be what loaded the panel.
    js::after(0, move || selection::update(app));
    button
        .child(icon(icons::BOOK))
        .label(app, "askAboutSelection")
        .child(el("kbd").attr("aria-hidden", "true").text(if shortcut == "none" { "" } else { &hint }))
        // Pressing a button would otherwise clear the selection.
        .on("mousedown", |event| event.prevent_default())
        .click(move |_| _ = selection::dismiss(app).inspect(|range| selection::ask_about(app, range)))
}
