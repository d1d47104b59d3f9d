//! Text in its own direction.

use askbook_text::direction::direction;
use leptos::prelude::*;

use crate::stores::labels::Labels;

/// The `dir` for text from a reader, a book or a model.
pub fn dir_of(text: &str) -> &'static str {
    direction(text).unwrap_or("auto")
}

/// The widget's own words. Those that a right-to-left site has not translated keep their punctuation in place.
#[component]
pub fn Isolated(#[prop(into)] text: Signal<String>) -> impl IntoView {
    view! { <bdi dir=move || dir_of(&text.read())>{move || text.get()}</bdi> }
}

/// The label with this key.
#[component]
pub fn Label(#[prop(into)] key: Signal<&'static str>) -> impl IntoView {
    let labels = expect_context::<Labels>();
    view! { <Isolated text=move || labels.get(key.get()) /> }
}

/// Text from a reader or a book, in a `<span>`.
#[component]
pub fn Phrase(text: String, #[prop(optional)] class: Option<&'static str>) -> impl IntoView {
    let dir = dir_of(&text);
    view! { <span class=class dir=dir>{text}</span> }
}
