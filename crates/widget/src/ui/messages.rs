//! Messages for the reader, and the voice for screen readers.

use leptos::html::Div;
use leptos::prelude::*;

use super::buttons::IconButton;
use super::icons;
use super::words::{Label, Wording};
use crate::stores::focus::{Focus, focus_when_drawn};
use crate::stores::notices::{Notice, Notices};
use crate::stores::screens::{Screen, Screens};

/// A message that is only a label. Its children follow the words.
#[component]
pub fn Note(
    label: &'static str,
    #[prop(optional)] role: Option<&'static str>,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    view! {
        <div class="message" role=role>
            <div class="words"><Label key=label /></div>
            {children.map(|children| children())}
        </div>
    }
}

/// A message with its details. A site in another language gets the English details folded away.
#[component]
pub fn Message(notice: Notice, #[prop(optional)] is_alert: bool, children: Children) -> impl IntoView {
    let Notice { title, detail, is_translated, is_error } = notice;
    let title = view! { <Wording text=title /> };
    let words = if detail.is_empty() {
        title.into_any()
    } else {
        let mut detail = view! { <p lang="en" dir="ltr">{detail}</p> }.into_any();
        if is_translated {
            detail = view! { <details><summary><Label key="details" /></summary>{detail}</details> }.into_any();
        }
        view! { <strong>{title}</strong>{detail} }.into_any()
    };
    view! {
        <div class=if is_error { "message error" } else { "message" } role=is_alert.then_some("alert")>
            <div class="words">{words}</div>
            {children()}
        </div>
    }
}

/// The outcome of the reader's last action, above the field.
#[component]
pub fn NoticeBar() -> impl IntoView {
    let notices = expect_context::<Notices>();
    let screens = expect_context::<Screens>();
    let focus = expect_context::<Focus>();
    let dismiss = move || {
        notices.clear();
        if screens.is(Screen::Chat) { focus_when_drawn(focus.question_field) } else { focus.return_to_screen() }
    };
    // Keyed, since screen readers speak an alert that is inserted more surely than one that is changed.
    view! {
        <div class="notice">
            <For each=move || notices.shown.get() key=Notice::clone let:notice>
                <Message is_alert=notice.is_error notice>
                    <IconButton label="dismiss" icon=icons::CLOSE on_click=dismiss />
                </Message>
            </For>
        </div>
    }
}

/// The one live region. The conversation itself is silent, or each streamed word would be read out.
#[component]
pub fn Announcer() -> impl IntoView {
    let notices = expect_context::<Notices>();
    let region = NodeRef::<Div>::new();
    // A text child would stay as it is when the same words are to be said again.
    Effect::new(move || {
        if let Some(region) = region.get() {
            region.set_text_content(Some(&notices.announcement.read()));
        }
    });
    view! { <div class="unseen announcer" role="status" aria-live="polite" node_ref=region></div> }
}
