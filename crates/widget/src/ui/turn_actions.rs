//! What follows a finished answer: how it ended, and what can be done with it.

use askbook_protocol::{AnswerKind, Rating, Turn};
use leptos::html::Button;
use leptos::prelude::*;

use super::buttons::{IconButton, TextButton};
use super::clipboard::use_clipboard;
use super::comment::Comment;
use super::icons::{self, Outline};
use super::messages::{Message, Note};
use super::words::Label;
use crate::answer::outcome::Shortfall;
use crate::answer::sources::with_sources;
use crate::browser::address;
use crate::stores::asking::Asking;
use crate::stores::chat::Chat;
use crate::stores::labels::Labels;
use crate::stores::notices::Notices;
use crate::stores::site::Site;
use crate::stores::turns::LiveTurn;

/// Whatever is to be said about how an answer ended.
#[component]
pub fn Outcome(record: Signal<Turn>) -> impl IntoView {
    let notices = expect_context::<Notices>();
    let shortfall = Memo::new(move |_| Shortfall::of(&record.read()));
    let explanation = move || {
        Some(match shortfall.get()? {
            Shortfall::Failed { problem, has_fragment } => view! {
                {has_fragment.then(|| view! { <Aside label="incomplete.failed" /> })}
                <Message notice=notices.word(&problem, record.read_untracked().retry_at)><AgainButton label="retry" record /></Message>
            }
            .into_any(),
            Shortfall::CutShort(label) => view! { <Note label><AgainButton label="retry" record /></Note> }.into_any(),
            Shortfall::NotCovered if record.read().is_selection_only() => {
                view! { <Note label="notInSelection"><AgainButton label="askWholeBook" record force=true /></Note> }
                    .into_any()
            }
            Shortfall::NotCovered => {
                view! { <Note label="notCovered"><AgainButton label="answerAnyway" record force=true /></Note> }
                    .into_any()
            }
        })
    };
    view! {
        <div class="outcome">
            {explanation}
            <Show when=move || record.read().notice.is_some()><Aside label="keywordsOnly" /></Show>
        </div>
    }
}

#[component]
fn Aside(label: &'static str) -> impl IntoView {
    view! { <p class="aside"><Label key=label /></p> }
}

#[component]
fn AgainButton(label: &'static str, record: Signal<Turn>, #[prop(optional)] force: bool) -> impl IntoView {
    let asking = expect_context::<Asking>();
    let again = move || asking.again(record.read().id.clone(), force);
    view! { <TextButton label disabled=move || asking.is_busy() on_click=again /> }
}

/// Copy, regenerate and rate. A refusal has nothing to copy, and its own button to ask again.
#[component]
pub fn Actions(turn: StoredValue<LiveTurn>) -> impl IntoView {
    let asking = expect_context::<Asking>();
    let labels = expect_context::<Labels>();
    let copy_to_clipboard = use_clipboard();
    let copy_button = NodeRef::<Button>::new();
    let copy = move || {
        let text = with_sources(&turn.read_value().record.read(), &|key| labels.get(key), &address::safe_link);
        if let Some(button) = copy_button.get() {
            copy_to_clipboard(text, button.into());
        }
    };
    let (chat, site) = (expect_context::<Chat>(), expect_context::<Site>());
    let rating = move || turn.read_value().record.read().rating;
    // A rating from an earlier visit has had its chance of a comment.
    let earlier = untrack(rating);
    let takes_comment =
        move || rating().is_some() && rating() != earlier && site.shares() == Some(true) && !chat.is_temporary();
    let regenerate = move || asking.again(turn.get_value().id, false);
    view! {
        <div class="actions">
            <Show when=move || turn.read_value().record.read().kind != AnswerKind::NotCovered>
                <IconButton label="copyAnswer" icon=icons::COPY node_ref=copy_button on_click=copy />
                <IconButton label="regenerate" icon=icons::REDO disabled=move || asking.is_busy() on_click=regenerate />
            </Show>
            <RateButton label="rateUp" icon=icons::THUMB_UP rating=Rating::Up turn />
            <RateButton label="rateDown" icon=icons::THUMB_DOWN rating=Rating::Down turn />
        </div>
        <Show when=takes_comment><Comment turn /></Show>
    }
}

#[component]
fn RateButton(label: &'static str, icon: Outline, rating: Rating, turn: StoredValue<LiveTurn>) -> impl IntoView {
    let chat = expect_context::<Chat>();
    let is_given = move || turn.read_value().record.read().rating == Some(rating);
    view! { <IconButton label icon pressed=is_given on_click=move || chat.rate(turn.get_value(), rating) /> }
}
