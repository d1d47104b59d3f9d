//! The question field, with the quotes attached to it.

use askbook_text::direction::direction;
use leptos::ev::KeyboardEvent;
use leptos::prelude::*;

use super::attached_quotes::AttachedQuotes;
use super::buttons::aria_state;
use super::footnotes::Footnotes;
use super::icons::{self, Icon};
use crate::browser::dom;
use crate::stores::asking::Asking;
use crate::stores::chat::Chat;
use crate::stores::draft::Draft;
use crate::stores::focus::Focus;
use crate::stores::labels::{Labels, label};
use crate::stores::layout::Layout;
use crate::stores::screens::{Screen, Screens};
use crate::stores::study::Study;

/// The foot of the chat screen.
#[component]
pub fn Composer() -> impl IntoView {
    let screens = expect_context::<Screens>();
    view! {
        <div class="composer" part="composer" hidden=move || !screens.is(Screen::Chat)>
            <AttachedQuotes />
            <div class="field">
                <QuestionField />
                <div><SendOrStop /></div>
            </div>
            <Footnotes />
        </div>
    }
}

/// The field. It grows with its text.
#[component]
fn QuestionField() -> impl IntoView {
    let asking = expect_context::<Asking>();
    let draft = expect_context::<Draft>();
    let labels = expect_context::<Labels>();
    let layout = expect_context::<Layout>();
    let field = expect_context::<Focus>().question_field;
    let study = expect_context::<Study>();
    let placeholder = move || match draft.has_quotes() {
        true => "placeholderQuote",
        false if study.is_quizzing() => "quiz.placeholder",
        false => "placeholder",
    };

    Effect::new(move || {
        let Some(field) = field.get() else { return };
        let text = draft.text.get();
        // `prop:value` would write the same value back, which ends an input method's composition.
        if field.value() != text {
            field.set_value(&text);
        }
        layout.width.track();
        dom::set_pixels(&field, "height", 0.0);
        if !text.is_empty() {
            dom::set_pixels(&field, "height", field.scroll_height().into());
        }
    });
    let send_on_enter = move |event: KeyboardEvent| {
        if dom::key(&event) == "Enter" && !event.shift_key() {
            event.prevent_default();
            asking.send_draft();
        }
    };

    view! {
        <textarea
            part="field"
            rows="1"
            enterkeyhint="send"
            // Browsers otherwise write a field's text to disk, to restore the session.
            autocomplete="off"
            aria-label=label("question")
            placeholder=move || labels.get(placeholder())
            dir=move || direction(&draft.text.read()).or(direction(&labels.get("placeholder")))
            node_ref=field
            on:input=move |event| draft.text.set(event_target_value(&event))
            on:keydown=send_on_enter
        ></textarea>
    }
}

/// One button, so that it keeps the focus when an answer ends.
#[component]
fn SendOrStop() -> impl IntoView {
    let asking = expect_context::<Asking>();
    let chat = expect_context::<Chat>();
    let draft = expect_context::<Draft>();
    let focus = expect_context::<Focus>();
    let labels = expect_context::<Labels>();
    let is_busy = move || chat.is_busy();
    let name = move || labels.get(if is_busy() { "stop" } else { "send" });
    let is_idle = Signal::derive(move || !is_busy() && draft.text.read().trim().is_empty());
    let press = move |_| {
        if !is_busy() {
            return asking.send_draft();
        }
        chat.thread().stop();
        focus.return_to_chat();
    };
    view! {
        <button type="button" class="icon send" aria-label=name title=name aria-disabled=aria_state(is_idle) on:click=press>
            <Show when=is_busy fallback=|| view! { <Icon outline=icons::UP /> }><Icon outline=icons::STOP /></Show>
        </button>
    }
}
