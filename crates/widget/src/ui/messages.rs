//! Messages for the reader, and the voice for screen readers.

use leptos::html::Div;
use leptos::prelude::*;

use super::buttons::{IconButton, TextButton};
use super::icons;
use super::words::{Isolated, Label, Phrase};
use crate::stores::focus::Focus;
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

/// A message with its remedy and its details.
#[component]
pub fn Message(notice: Notice, #[prop(optional)] is_alert: bool, children: Children) -> impl IntoView {
    let Notice { title, reason, remedy, detail, folds_detail, offers_settings, is_error } = notice;
    let title = view! { <Isolated text=title /> };
    let words = if detail.is_empty() {
        title.into_any()
    } else {
        let reason = (!reason.is_empty()).then(|| view! { <p class="reason"><Phrase text=reason /></p> });
        let remedy = (!remedy.is_empty()).then(|| view! { <p><Isolated text=remedy /></p> });
        view! { <strong>{title}</strong>{reason}{remedy}<Detail detail is_folded=folds_detail /> }.into_any()
    };
    view! {
        <div class=if is_error { "message error" } else { "message" } role=is_alert.then_some("alert")>
            <div class="words">{words}</div>
            {offers_settings.then(OpenSettings)}
            {children()}
        </div>
    }
}

/// The library's own words. Folded ones are drawn only on request, so that an alert does not read them out.
#[component]
fn Detail(detail: String, is_folded: bool) -> impl IntoView {
    let is_drawn = RwSignal::new(!is_folded);
    let words = move || is_drawn.get().then(|| view! { <p lang="en" dir="ltr">{detail.clone()}</p> });
    if !is_folded {
        return words.into_any();
    }
    view! { <details on:toggle=move |_| is_drawn.set(true)><summary><Label key="details" /></summary>{words}</details> }
        .into_any()
}

#[component]
fn OpenSettings() -> impl IntoView {
    let (screens, button) = (expect_context::<Screens>(), NodeRef::new());
    view! { <TextButton label="openSettings" node_ref=button on_click=move || screens.open(Screen::Settings, button) /> }
}

/// The outcome of the reader's last action, above the field.
#[component]
pub fn NoticeBar() -> impl IntoView {
    let notices = expect_context::<Notices>();
    let screens = expect_context::<Screens>();
    let focus = expect_context::<Focus>();
    let dismiss = move || {
        notices.clear();
        if screens.is(Screen::Chat) { focus.return_to_chat() } else { focus.return_to_screen() }
    };
    // Keyed, since screen readers speak an alert that is inserted more surely than one that is changed.
    let key = |notice: &Notice| (notice.title.clone(), notice.remedy.clone(), notice.detail.clone());
    view! {
        <div class="notice">
            <For each=move || notices.shown.get() key let:notice>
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
