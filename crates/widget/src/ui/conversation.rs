//! The scrolling conversation, and the welcome that stands in for an empty one.

use std::cell::Cell;

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, ResizeObserver};

use super::controls::{icon, icons};
use super::el::{El, Row, el, row, watch};
use super::{passage, turn};
use crate::state::App;
use crate::{dom, js};

const MAX_TOPICS: usize = 4;

/// The chat screen, less the field.
pub fn conversation(app: App) -> El {
    let chat = &app.chat;
    let log = el("div.log")
        .attr("role", "log")
        .attr("aria-live", "off")
        .attr("part", "log")
        .named(app, "conversation")
        .each(move || {
            let entries = chat.entries.get().into_iter();
            entries.map(|entry| row(entry.id.clone(), move || turn::turn(app, entry))).collect()
        })
        .one(move || {
            let question = Some(chat.pending.get()).filter(|question| !question.is_empty())?;
            Some(row(question.clone(), move || turn::pending(app, &question)))
        });
    let is_empty = move || chat.entries.with(Vec::is_empty) && chat.pending.get().is_empty();
    let jump = el("button.icon.jump")
        .icon(app, "jumpToEnd", icons::DOWN)
        .flag("hidden", move || app.frame.following.get() || is_empty())
        .click(move |_| {
            app.frame.following.set(true);
            app.focus_field();
        });
    let pages = el("div.pages").when(is_empty, move || welcome(app)).child(log);
    el("div.chat")
        .child(el("div.stage").child(scroller(app, pages)).child(jump))
        .one(move || app.passage.get().map(|citation| row(citation.key(), move || passage::passage(app, citation))))
        .one(move || app.preview.get().map(|citation| row(citation.key(), move || passage::preview(app, citation))))
}

/// Keeps the end in view as it grows, unless the reader has scrolled up.
fn scroller(app: App, pages: El) -> El {
    let following = &app.frame.following;
    let to_end = move || {
        if let Some(scroller) = app.find(".scroller:has(.turn)").filter(move |_| following.get_untracked()) {
            scroller.set_scroll_top(scroller.scroll_height());
        }
    };
    let observe = move |element: Element| {
        if let Ok(observer) = ResizeObserver::new(js::callback(move |_, _| to_end()).unchecked_ref()) {
            observer.observe(&element);
            on_cleanup(move || observer.disconnect());
        }
    };
    let last_top = Cell::new(0);
    el("div.scroller")
        .attr("tabindex", "-1")
        .with(observe)
        .with(move |_| watch(move || _ = following.get().then(to_end)))
        .on("scroll", move |event| {
            let Some(scroller) = dom::target(&event, ".scroller") else { return };
            let top = scroller.scroll_top();
            // Distance alone would not do: the answer may have grown again since the scroll that this event reports.
            let went_up = top < last_top.replace(top);
            let is_at_end = scroller.scroll_height() - top - scroller.client_height() < if went_up { 2 } else { 24 };
            if is_at_end != following.get() && (is_at_end || went_up) {
                following.set(is_at_end);
            }
            if app.find(".badge:focus-visible,.badge:hover").is_none() {
                app.preview.set(None);
            }
        })
        .child(pages.with(observe))
}

/// Reads a finished answer out. One that arrived whole is shown from its start.
pub fn finish_turn(app: App, id: &str, arrived_whole: bool) {
    let is_it = |turn: &Element| turn.get_attribute("data-turn").is_some_and(|turn_id| turn_id == id);
    let Some(turn) = dom::find_all(&app.root, ".turn").into_iter().rfind(is_it) else { return };
    if let Some(answer) = dom::find(&turn, ".answer") {
        app.announce(js::string(&answer, "innerText"));
    }
    if let Some(scroller) = app.find(".scroller").filter(move |_| arrived_whole && app.frame.following.get_untracked())
    {
        let top = js::count(&turn, "offsetTop") as i32 - 16;
        if top < scroller.scroll_height() - scroller.client_height() {
            app.frame.following.set(false);
            scroller.set_scroll_top(top);
        }
    }
}

fn welcome(app: App) -> El {
    let suggestions = el("div.suggestions").attr("role", "group").named(app, "suggestions");
    el("div.welcome")
        .child(icon(icons::BOOK))
        .child(el("h3").label(app, "welcome"))
        .child(el("p").label(app, "welcomeNote"))
        .child(suggestions.flag("hidden", move || !app.quotes.with(Vec::is_empty)).each(move || suggestion_rows(app)))
}

/// The site's own first questions, or else some made from the book's section titles.
fn suggestion_rows(app: App) -> Vec<Row> {
    let strings = |array| js::items(&array).into_iter().filter_map(|item| item.as_string());
    let own = js::get(&app.host, "suggestions");
    let mut questions: Vec<String> = Vec::new();
    if own.is_object() {
        questions.extend(strings(own));
    } else if let Some(book) = app.library.book.get() {
        let topics = strings(js::get(&js::get(&book, "info"), "topics")).take(MAX_TOPICS);
        questions.extend(topics.map(|topic| app.fill("suggestion", &[("topic", &topic)])));
    }
    let suggestion = |(index, question): (usize, String)| {
        row(format!("{index} {question}"), move || {
            let button = el("button.suggestion").attr("part", "suggestion").child(el("span").prose(&question));
            button.child(icon(icons::ONWARD)).click(move |_| app.submit(question.clone(), false))
        })
    };
    questions.into_iter().enumerate().map(suggestion).collect()
}
