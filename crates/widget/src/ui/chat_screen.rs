//! The chat screen: the scrolling conversation, and the source that is open over it.

use leptos::html::Div;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::ResizeObserver;

use super::chapter_card::ChapterCard;
use super::icons::{self, Icon};
use super::reading_form::LanguageForm;
use super::source_cards::SourceCards;
use super::turn::{PendingTurn, Question, TurnView};
use super::welcome::Welcome;
use super::words::Label;
use crate::browser::dom;
use crate::stores::chat::Chat;
use crate::stores::citations::Citations;
use crate::stores::focus::Focus;
use crate::stores::labels::label;
use crate::stores::screens::{Screen, Screens};
use crate::stores::scroll::Scroll;
use crate::stores::turns::LiveTurn;

/// The screen, less the composer, which stands below any notice.
#[component]
pub fn ChatScreen() -> impl IntoView {
    let chat = expect_context::<Chat>();
    let focus = expect_context::<Focus>();
    let screens = expect_context::<Screens>();
    let scroll = expect_context::<Scroll>();
    let screen = NodeRef::new();
    let is_at_end = move || scroll.is_following.get() || chat.is_empty();
    let jump = move |_| {
        scroll.follow();
        focus.return_to_chat();
    };

    view! {
        <div class="chat" hidden=move || !screens.is(Screen::Chat) node_ref=screen>
            <div class="stage">
                <Conversation />
                <button type="button" class="jump" hidden=is_at_end on:click=jump>
                    <Icon outline=icons::DOWN />
                    <Label key="jumpToEnd" />
                </button>
            </div>
            <SourceCards within=screen />
        </div>
    }
}

/// The turns. It keeps their end in view as they grow, unless the reader has scrolled up.
#[component]
fn Conversation() -> impl IntoView {
    let chat = expect_context::<Chat>();
    let citations = expect_context::<Citations>();
    let scroll = expect_context::<Scroll>();
    let pages = NodeRef::<Div>::new();

    let last_id = Memo::new(move |_| chat.turns().last().filter(|_| !chat.is_busy()).map(|turn| turn.id.clone()));

    // The welcome is read from its top.
    let keep_up = move || {
        if !untrack(|| chat.is_empty()) {
            scroll.keep_up();
            chat.show_earlier();
        }
    };
    Effect::new(move || {
        scroll.is_following.track();
        keep_up();
    });
    Effect::new(move || observe_sizes(&[scroll.scroller, pages], keep_up));
    let on_scroll = move |_| {
        scroll.on_scroll();
        chat.show_earlier();
        if pages.get().and_then(|pages| dom::find(&pages, ".badge:focus-visible,.badge:hover")).is_none() {
            citations.preview.set(None);
        }
    };

    view! {
        <div class="scroller" tabindex="-1" node_ref=scroll.scroller on:scroll=on_scroll>
            <div class="pages" node_ref=pages>
                <Show when=move || chat.is_empty()><Welcome /></Show>
                <div class="log" part="log" role="log" aria-live="off" aria-label=label("conversation")>
                    <For each=move || chat.turns() key=|turn| turn.id.clone() let:turn><TurnOrChapter turn last_id /></For>
                    <PendingTurn />
                </div>
            </div>
        </div>
    }
}

/// A question may turn out to ask for a chapter, which has a screen of its own.
#[component]
fn TurnOrChapter(turn: LiveTurn, last_id: Memo<Option<String>>) -> impl IntoView {
    let record = turn.record.clone();
    let kind = Memo::new(move |_| {
        record.with(|it| (it.rewrite.is_some(), it.error.as_ref().is_some_and(|it| it.code == "language_required")))
    });
    move || match kind.get() {
        (true, _) => view! { <ChapterCard turn=turn.clone() /> }.into_any(),
        (_, true) => view! {
            <div class="turn" data-turn=turn.id.clone()>
                <Question question=turn.record.read_untracked().question.clone() />
                <LanguageForm turn_id=turn.id.clone() />
            </div>
        }
        .into_any(),
        _ => view! { <TurnView turn=turn.clone() last_id /> }.into_any(),
    }
}

/// Calls `on_resize` whenever one of the elements changes size, until the caller's scope ends.
pub fn observe_sizes(elements: &[NodeRef<Div>], on_resize: impl Fn() + 'static) {
    let on_resize = Closure::<dyn Fn()>::new(on_resize).into_js_value();
    if let Ok(observer) = ResizeObserver::new(on_resize.unchecked_ref()) {
        elements.iter().filter_map(NodeRef::get).for_each(|element| observer.observe(&element));
        on_cleanup(move || observer.disconnect());
    }
}
