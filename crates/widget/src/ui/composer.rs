//! The question field, with the quotes attached to it.

use leptos::prelude::*;

use super::controls::{button, icon_button, icons};
use super::el::{El, el, row, watch};
use crate::state::{App, Quote};
use crate::text::direction::direction;
use crate::{dom, js};

/// The foot of the chat screen.
pub fn composer(app: App) -> El {
    let has_quotes = move || !app.quotes.with(Vec::is_empty);
    let quotes = el("ul.quotes").named(app, "quotes").flag("hidden", move || !has_quotes()).each(move || {
        app.quotes.get().into_iter().map(|quote| row(quote.text.clone(), move || attached(app, quote))).collect()
    });
    let ready_made = ["explain", "simplify", "example"].into_iter().fold(el("div.ready-made"), |group, action| {
        let button = button(app, action).aria("aria-disabled", move || app.chat.busy.get());
        group.child(button.click(move |_| app.ask_ready_made(action)))
    });
    let footnote = move || {
        app.settings.with(move |_| ());
        app.library.book.with(move |_| ());
        let key = if app.llm().is_truthy() { "disclaimer" } else { "disclaimerQuotations" };
        Some(row(key.into(), move || el("p.footnote").label(app, key)))
    };
    el("div.composer")
        .attr("part", "composer")
        .child(quotes)
        .child(ready_made.flag("hidden", move || !has_quotes()))
        .child(el("div.field").child(field(app)).child(send_or_stop(app)))
        .one(footnote)
}

fn attached(app: App, quote: Quote) -> El {
    let words = el("span").attr("dir", direction(&quote.text).unwrap_or("auto"));
    let words = match quote.text.split_once(&quote.focus).filter(|_| !quote.focus.is_empty()) {
        Some((before, after)) => words.text(before).child(el("mark").text(&quote.focus)).text(after),
        None => words.text(&quote.text),
    };
    let remove = icon_button(app, "removeQuote", icons::CLOSE).click(move |_| app.detach(&quote.text));
    el("li.quoted").attr("part", "quote").child(words).child(remove)
}

fn field(app: App) -> El {
    el("textarea")
        .attr("part", "field")
        .attr("rows", "1")
        .attr("enterkeyhint", "send")
        .named(app, "question")
        .bind("placeholder", move || {
            Some(app.label(if app.quotes.with(Vec::is_empty) { "placeholder" } else { "placeholderQuote" }))
        })
        .bind("dir", move || direction(&app.draft.get()).or(direction(&app.label("placeholder"))).map(str::to_owned))
        .on("input", move |event| app.draft.set(dom::value(&event)))
        .on("keydown", move |event| {
            if dom::key(&event) == "Enter" && !js::get(&event, "shiftKey").is_truthy() {
                event.prevent_default();
                app.send();
            }
        })
        .with(move |field| {
            watch(move || {
                // Writing the same value back would end an input method's composition.
                let draft = app.draft.get();
                if js::string(&field, "value") != draft {
                    js::set(&field, "value", &draft.as_str().into());
                }
                app.frame.width.with(move |_| ());
                dom::set_pixels(&field, "height", 0.0);
                if !draft.is_empty() {
                    dom::set_pixels(&field, "height", field.scroll_height().into());
                }
            });
        })
}

fn send_or_stop(app: App) -> El {
    let stop = move || {
        el("button.icon.send.stop").icon(app, "stop", icons::STOP).click(move |_| {
            app.stop();
            app.focus_field();
        })
    };
    let send = move || {
        let is_empty = move || app.draft.get().trim().is_empty();
        el("button.icon.send").icon(app, "send", icons::UP).aria("aria-disabled", is_empty).click(move |_| app.send())
    };
    el("div").when(move || app.chat.busy.get(), stop).when(move || !app.chat.busy.get(), send)
}
