//! A source up close: the preview over its badge, and the full passage.

use leptos::prelude::*;

use super::controls::{icon, icon_button, icons};
use super::el::{El, el, row};
use super::{prose, sources};
use crate::state::{App, Citation, Live};
use crate::{dom, js};

/// How long a preview waits for the pointer to cross over to it.
const LINGER_MS: i32 = 160;

/// Shows a badge's preview, unless its passage is open already.
pub fn show_preview(app: App, citation: Citation) {
    if !app.passage.get().is_some_and(|open| open.origin == citation.origin) {
        app.preview.set(Some(citation));
    }
}

/// Hides the preview, unless the pointer or the focus comes to rest on it or on its badge.
pub fn hide_preview(app: App) {
    js::after(LINGER_MS, move || {
        let is_held = |cited: Citation| {
            dom::matches(&cited.origin, ":hover,:focus-visible") || app.find(".preview:hover").is_some()
        };
        if app.preview.get_untracked().is_some_and(|citation| !is_held(citation)) {
            app.preview.set(None);
        }
    });
}

/// The card beside a badge: the source's name and its supporting sentence.
pub fn preview(app: App, citation: Citation) -> El {
    let text = citation.reference.full_text();
    let excerpt = Some(&text[citation.support.clone()]).filter(|sentence| !sentence.is_empty());
    let excerpt = excerpt.map_or_else(|| citation.reference.snippet(), str::to_owned);
    let badge = citation.origin.clone();
    dom::set_attribute(&badge, "aria-describedby", Some("preview"));
    on_cleanup(move || dom::set_attribute(&badge, "aria-describedby", None));
    let card = el("div.preview")
        .attr("id", "preview")
        .attr("role", "tooltip")
        .child(sources::heading(app, &citation.reference))
        .child(prose::book_text(app, excerpt, 0..0));
    let card = if citation.weak { card.child(el("p.caution").label(app, "weakSupport")) } else { card };
    card.on("pointerleave", move |_| hide_preview(app)).with(move |card| {
        let Some(chat) = app.find(".chat").map(|chat| chat.get_bounding_client_rect()) else { return };
        let badge = citation.origin.get_bounding_client_rect();
        let (above, below) = (badge.top() - chat.top(), chat.bottom() - badge.bottom());
        dom::set_pixels(&card, "--badge", badge.left() - chat.left());
        dom::set_pixels(&card, if above > below { "bottom" } else { "top" }, chat.height() - above.max(below) + 6.0);
    })
}

/// The stored passage in full, with its supporting sentence marked and the facts about it.
pub fn passage(app: App, citation: Citation) -> El {
    let reference = &citation.reference;
    let number = reference.number().to_string();
    let top = el("div.passage-top")
        .child(el("span.number").text(&number))
        .child(sources::heading(app, reference))
        .child(icon_button(app, "closePassage", icons::CLOSE).click(move |_| app.close_passage()));

    let mut claim = el("div.claim");
    if !citation.claim.is_empty() {
        claim = claim.child(el("h3").label(app, "claim")).child(prose::answer_text(app, citation.claim.clone()));
    }
    if citation.weak {
        claim = claim.child(el("p.caution").label(app, "weakSupport"));
    }
    let text = el("div.passage-text").attr("tabindex", "0").attr("role", "group").named(app, "passage");
    js::after(0, move || {
        if let (Some(text), Some(mark)) = (app.find(".passage-text"), app.find(".passage mark")) {
            let (frame, mark) = (text.get_bounding_client_rect(), mark.get_bounding_client_rect());
            if mark.bottom() > frame.bottom() {
                text.set_scroll_top((mark.top() - frame.top() - frame.height() / 4.0) as i32);
            }
        }
    });

    let mut bottom = el("div.passage-bottom").child(freshness(app, &citation));
    if dom::safe_url(&reference.url()).is_some() {
        let citation = citation.clone();
        let open = el("button.button.primary").label(app, "openInBook").child(icon(icons::ONWARD));
        bottom = bottom.child(open.click(move |_| app.open_in_book(&citation)));
    }
    el("section.passage")
        .attr("part", "passage")
        .attr("tabindex", "-1")
        .attr("aria-label", &app.fill("source", &[("number", &number)]))
        .child(top)
        .child(claim)
        .child(text.child(prose::book_text(app, reference.full_text(), citation.support.clone())))
        .child(facts(app, &citation))
        .child(bottom)
}

fn facts(app: App, citation: &Citation) -> El {
    let reference = &citation.reference;
    let pages = reference.pages().map(|pages| match (pages.first(), pages.last()) {
        (first, last) if first == last => first.to_string(),
        (first, last) => format!("{first}–{last}"),
    });
    let score = (reference.kind() == "passage").then(|| format!("{}%", (reference.score() * 100.0 + 0.5) as u32));
    let facts = [
        ("chapter", reference.chapter()),
        ("section", reference.section()),
        ("page", pages.unwrap_or_default()),
        ("score", score.unwrap_or_default()),
    ];
    facts.iter().filter(|(_, value)| !value.is_empty()).fold(el("dl.facts"), |list, (key, value)| {
        list.child(el("div").child(el("dt").label(app, key)).child(el("dd").prose(value)))
    })
}

/// Whether the book still says what it said when the answer was given.
fn freshness(app: App, citation: &Citation) -> El {
    let state = Live::new(String::new());
    if citation.reference.kind() == "passage" {
        let (reference, state) = (citation.reference.clone(), state.clone());
        app.spawn(async move {
            let checked = js::wait(app.book().await?.check_reference(&reference)).await;
            state.set(checked.ok().and_then(|checked| checked.as_string()).unwrap_or_else(|| "unknown".into()));
            Ok(())
        });
    }
    el("div.freshness").one(move || {
        let state = Some(state.get()).filter(|state| !state.is_empty())?;
        Some(row(state.clone(), move || el("span").attr("data-state", &state).label(app, &format!("book.{state}"))))
    })
}
