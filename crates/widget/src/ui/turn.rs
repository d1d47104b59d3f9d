//! One question with its answer, and what can be done with the answer.

use std::sync::Arc;

use leptos::prelude::*;

use super::controls::{button, icon_button, icons, message, note};
use super::el::{El, el, row};
use super::{prose, sources};
use crate::api::Turn;
use crate::dom;
use crate::state::{App, Entry};

/// A turn of the conversation.
pub fn turn(app: App, entry: Arc<Entry>) -> El {
    let turn = entry.turn.get_untracked();
    let mut asked = el("div.asked");
    if let Some(selected) = turn.selected_text() {
        asked = asked.child(el("blockquote.quoted").child(el("span").prose(&selected)));
    }
    let [for_kind, for_progress, for_outcome, for_actions] = [(); 4].map(|()| entry.clone());
    let answer = el("div.answer")
        .attr("part", "answer")
        .when(
            move || {
                !for_kind.is_live() && for_kind.turn.get().kind() == "quotations" && !for_kind.text.get().is_empty()
            },
            move || el("p.kind").label(app, "quotations"),
        )
        .child(prose::answer(app, entry.clone()))
        .one(move || progress_label(&for_progress).map(|key| row(key.into(), move || progress(app, key))))
        .one(move || {
            let (entry, turn) = (for_outcome.clone(), for_outcome.turn.get());
            let key = format!("{} {}{}", turn.kind(), turn.incomplete().unwrap_or_default(), error_key(&turn));
            (!entry.is_live()).then(|| row(key, move || outcome(app, entry, &turn)))
        });
    el("div.turn")
        .attr("data-turn", &entry.id)
        .child(asked.child(question(&turn.question())))
        .child(answer)
        .child(sources::sources(app, entry))
        .one(move || {
            let entry = for_actions.clone();
            let is_answered =
                !entry.is_live() && entry.turn.get().kind() != "not_covered" && !entry.text.get().is_empty();
            is_answered.then(|| row(String::new(), move || actions(app, entry)))
        })
}

/// A question that the book has yet to take.
pub fn pending(app: App, text: &str) -> El {
    el("div.turn").child(el("div.asked").child(question(text))).child(progress(app, "searching"))
}

fn question(text: &str) -> El {
    el("p.question").attr("part", "question").prose(text)
}

fn error_key(turn: &Turn) -> String {
    turn.error().map(|error| crate::js::to_json(&error)).unwrap_or_default()
}

/// What the reader is waiting for, until the first words come.
fn progress_label(entry: &Entry) -> Option<&'static str> {
    if !entry.is_live() || !entry.text.with(String::is_empty) {
        None
    } else if entry.thinking.get() {
        Some("thinking")
    } else if entry.turn.get().references().is_empty() {
        Some("searching")
    } else {
        Some("writing")
    }
}

fn progress(app: App, key: &str) -> El {
    el("p.progress").label(app, key)
}

/// Whatever is to be said about how an answer ended.
fn outcome(app: App, entry: Arc<Entry>, turn: &Turn) -> El {
    let again = move |key, force| {
        let entry = entry.clone();
        button(app, key)
            .aria("aria-disabled", move || app.chat.busy.get())
            .click(move |_| app.regenerate(&entry, force))
    };
    let code = turn.error().map(|error| crate::js::string(&error, "code")).unwrap_or_default();
    let mut outcome = el("div.outcome");
    if let Some(error) = turn.error().filter(|_| code != "aborted" && code != "interrupted") {
        if turn.incomplete().is_some() && !turn.text().is_empty() {
            outcome = outcome.child(el("p.aside").label(app, "incomplete.failed"));
        }
        outcome = outcome.child(message(app, &app.explain(&error)).child(again("retry", false)));
    } else if let Some(reason) = turn.incomplete() {
        outcome = outcome.child(note(app, &format!("incomplete.{reason}")).child(again("retry", false)));
    } else if turn.kind() == "not_covered" {
        outcome = outcome.child(note(app, "notCovered").child(again("answerAnyway", true)));
    }
    if turn.notice().is_some() { outcome.child(el("p.aside").label(app, "keywordsOnly")) } else { outcome }
}

fn actions(app: App, entry: Arc<Entry>) -> El {
    let rate = |key, outline, rating: &'static str| {
        let (shown, rated) = (entry.clone(), entry.clone());
        icon_button(app, key, outline)
            .aria("aria-pressed", move || shown.rating.get() == rating)
            .click(move |_| app.rate(rated.clone(), rating))
    };
    let (copied, regenerated) = (entry.clone(), entry.clone());
    let copy = icon_button(app, "copyAnswer", icons::COPY).click(move |event| {
        if let Some(button) = dom::target(&event, "button") {
            app.copy(with_sources(app, &copied.turn.get()), button);
        }
    });
    let regenerate = icon_button(app, "regenerate", icons::REDO)
        .aria("aria-disabled", move || app.chat.busy.get())
        .click(move |_| app.regenerate(&regenerated, false));
    el("div.actions").child(copy).child(regenerate).child(rate("rateUp", icons::THUMB_UP, "up")).child(rate(
        "rateDown",
        icons::THUMB_DOWN,
        "down",
    ))
}

/// The answer as Markdown, with a line for each source that it cites.
fn with_sources(app: App, turn: &Turn) -> String {
    let mut text = turn.text();
    for (index, source) in turn.citations().iter().enumerate() {
        if index == 0 {
            text += &format!("\n\n{}:", app.label("sources"));
        }
        let (name, place) = app.name_of(source);
        let name = if place.is_empty() { name } else { format!("{place} › {name}") };
        let link = dom::safe_url(&source.url()).map(|url| format!(" {}", url.href())).unwrap_or_default();
        text += &format!("\n[{}] {name}{link}", source.number());
    }
    text
}
