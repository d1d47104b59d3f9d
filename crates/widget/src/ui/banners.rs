//! Lasting conditions, under the title bar: loading, downloads, trouble, and a chapter to return to.

use askbook_protocol::{EncoderState, Problem};
use leptos::prelude::*;

use super::buttons::TextButton;
use super::icons::{self, Icon};
use super::messages::{Message, Note};
use super::words::Label;
use crate::stores::chat::Chat;
use crate::stores::current_book::{BookState, CurrentBook};
use crate::stores::focus::Focus;
use crate::stores::labels::label;
use crate::stores::notices::Notices;
use crate::stores::reading::Reading;
use crate::stores::screens::{Screen, Screens};
use crate::stores::site::Site;

/// Every banner that applies now.
#[component]
pub fn Banners() -> impl IntoView {
    let book = expect_context::<CurrentBook>();
    let chat = expect_context::<Chat>();
    let (reading, screens) = (expect_context::<Reading>(), expect_context::<Screens>());
    let is_offline = use_offline();
    let has_storage_problem = move || book.status.read().as_ref().is_some_and(|it| it.storage_problem.is_some());
    view! {
        <div class="banners">
            <Banner when=is_offline label="offline" role="status" />
            <BookBanner />
            <EncoderBanner />
            <Banner when=has_storage_problem label="storageTrouble" role="status" />
            <Banner when=move || chat.is_temporary() label="temporaryNote" role="status" />
            <Banner when=move || chat.state(|it| it.has_damaged_turns) label="damagedTurns" />
            <Show when=move || screens.is(Screen::Chat) && reading.writing.plan.read().is_some()>
                <button type="button" class="to-chapter" on:click=move |_| reading.reopen()>
                    <Icon outline=icons::BACK />
                    <Label key="reading.back" />
                </button>
            </Show>
        </div>
    }
}

fn use_offline() -> Signal<bool> {
    let site = expect_context::<Site>();
    let network_changed = Trigger::new();
    site.listen(&window(), &["online", "offline"], move |_| network_changed.notify());
    Signal::derive(move || {
        network_changed.track();
        site.is_connected.get() && !window().navigator().on_line()
    })
}

#[component]
fn Banner(
    #[prop(into)] when: Signal<bool>,
    label: &'static str,
    #[prop(optional)] role: Option<&'static str>,
) -> impl IntoView {
    view! { <Show when=move || when.get()><Note label nostrip:role=role /></Show> }
}

#[component]
fn BookBanner() -> impl IntoView {
    let book = expect_context::<CurrentBook>();
    move || match book.state.get() {
        BookState::Open(_) => ().into_any(),
        BookState::Failed(problem) => view! { <BookFailure problem /> }.into_any(),
        BookState::Opening => {
            view! { <Note label="loadingBook"><progress aria-label=label("loadingBook") /></Note> }.into_any()
        }
    }
}

#[component]
fn BookFailure(problem: Problem) -> impl IntoView {
    let book = expect_context::<CurrentBook>();
    let focus = expect_context::<Focus>();
    let notices = expect_context::<Notices>();
    let retry = move || {
        book.wake();
        focus.return_to_chat();
    };
    move || {
        view! {
            <Message notice=notices.word(&problem, None) is_alert=true>
                <TextButton label="retry" on_click=retry />
            </Message>
        }
    }
}

#[component]
fn EncoderBanner() -> impl IntoView {
    let book = expect_context::<CurrentBook>();
    let state = Memo::new(move |_| book.status.read().as_ref().map(|status| status.encoder));
    let percent = move || book.status.read().as_ref().map(|status| ((status.progress * 100.0) as u32).to_string());
    let download = move || {
        if let Some(book) = book.if_open() {
            book.start_encoder(true);
        }
    };
    let offer = move |label, action| view! { <Note label><TextButton label=action on_click=download /></Note> };
    move || match state.get() {
        Some(EncoderState::Waiting) => offer("encoderWaiting", "encoderDownload").into_any(),
        Some(EncoderState::Failed) => offer("encoderFailed", "retry").into_any(),
        Some(EncoderState::Loading) => view! {
            <Note label="encoderLoading">
                <progress aria-label=label("encoderLoading") max="100" value=percent />
            </Note>
        }
        .into_any(),
        _ => ().into_any(),
    }
}
