//! Rendered Markdown: an answer with its badges, or text from the book.

use std::ops::Range;

use askbook_protocol::Turn;
use askbook_text::markdown::{self, Answer};
use askbook_text::numbering::Numbering;
use askbook_text::tree::Node;
use leptos::ev::{Event, FocusEvent, MouseEvent, PointerEvent};
use leptos::html::Div;
use leptos::prelude::*;

use super::clipboard::use_clipboard;
use super::patch::patch;
use crate::answer::render::render;
use crate::browser::{address, dom};
use crate::stores::citations::{Citations, PickedCitation};
use crate::stores::labels::Labels;
use crate::stores::site::Site;

/// The text of an answer. A badge previews its source under the pointer or the focus, and opens it when pressed.
#[component]
pub fn AnswerText(
    record: Signal<Turn>,
    text: Signal<String>,
    is_unfinished: Memo<bool>,
    numbering: Memo<Numbering>,
) -> impl IntoView {
    let citations = expect_context::<Citations>();
    let labels = expect_context::<Labels>();
    let tree = move || {
        let label = |key: &str| labels.get(key);
        render(&record.read(), &text.read(), is_unfinished.get(), &numbering.read(), &label, &address::safe_link)
    };
    let picked_by = move |event: &Event| {
        let origin = dom::target(event, ".badge")?;
        let number = |name| origin.get_attribute(name)?.parse().ok();
        Some(PickedCitation {
            turn: record,
            numbering,
            number: number("data-source")?,
            first_claim: number("data-claim")?,
            origin,
        })
    };
    let open = move |event: MouseEvent| {
        if let Some(picked) = picked_by(&event) {
            citations.open_passage(picked);
        }
    };
    let preview_hovered = move |event: PointerEvent| {
        if event.pointer_type() != "touch"
            && let Some(picked) = picked_by(&event)
        {
            citations.show_preview(picked);
        }
    };
    let preview_focused = move |event: FocusEvent| {
        if let Some(picked) = picked_by(&event).filter(|picked| dom::matches(&picked.origin, ":focus-visible")) {
            citations.show_preview(picked);
        }
    };
    view! {
        <Prose
            tree
            on:click=open
            on:pointerover=preview_hovered
            on:focusin=preview_focused
            on:pointerout=move |_| citations.release_preview()
            on:focusout=move |_| citations.release_preview()
        />
    }
}

/// A piece of an answer, without badges or links.
#[component]
pub fn ClaimText(text: String) -> impl IntoView {
    let labels = expect_context::<Labels>();
    let tree = move || {
        let answer = Answer { text: &text, markers: &[], streaming: false, quoted: false, link: &|_| None };
        markdown::answer(&answer, &|key| labels.get(key))
    };
    view! { <Prose tree /> }
}

/// What the reader says or may say. Only its code and formulas are markup.
#[component]
pub fn Said(text: String) -> impl IntoView {
    let labels = expect_context::<Labels>();
    if !text.contains(['`', '$']) {
        return text.into_any();
    }
    view! { <Prose tree=move || markdown::verbatim(&text, 0..0, &|key| labels.get(key)) /> }.into_any()
}

/// Text from the book, with some of its bytes marked.
#[component]
pub fn BookText(text: String, #[prop(optional)] marked: Range<usize>) -> impl IntoView {
    let labels = expect_context::<Labels>();
    view! { <Prose tree=move || markdown::passage(&text, marked.clone(), &|key| labels.get(key)) /> }
}

/// Keeps a tree on screen. Its nodes are not views, so their events are heard here.
#[component]
pub fn Prose(#[prop(into)] tree: Callback<(), Vec<Node>>) -> impl IntoView {
    let bridge = expect_context::<Site>().bridge();
    let root = NodeRef::<Div>::new();
    Effect::new(move |shown: Option<Vec<Node>>| {
        let Some(root) = root.get() else { return Vec::new() };
        let next = tree.run(());
        patch(&root, &shown.unwrap_or_default(), &next, &|formula| bridge.render_maths(formula));
        next
    });
    let copy_to_clipboard = use_clipboard();
    let copy_code = move |event: MouseEvent| {
        let code = dom::target(&event, ".code").and_then(|frame| dom::find(&frame, "pre")?.text_content());
        if let (Some(button), Some(code)) = (dom::target(&event, ".copy"), code) {
            copy_to_clipboard(code.trim_end_matches('\n').to_owned(), button);
        }
    };
    view! { <div class="prose" node_ref=root on:click=copy_code></div> }
}
