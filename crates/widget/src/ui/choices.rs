//! What the reader may say next, as buttons under the last answer.

use askbook_protocol::{Choice, Turn};
use leptos::prelude::*;

use super::prose::Said;
use super::words::dir_of;
use crate::stores::asking::Asking;
use crate::stores::labels::{Labels, label};

/// Nothing if the turn has none.
#[component]
pub fn Choices(record: Signal<Turn>) -> impl IntoView {
    let (asking, labels) = (expect_context::<Asking>(), expect_context::<Labels>());
    let worded = move |Choice { text, topic }: &Choice| match topic {
        Some(topic) => labels.fill("suggestion", &[("topic", topic)]),
        None => text.clone(),
    };
    let texts = Memo::new(move |_| record.read().choices.iter().map(worded).collect::<Vec<_>>());
    let button = move |text: String| {
        let (said, dir) = (text.clone(), dir_of(&text));
        let send = move |_| asking.follow_up(said.clone(), &record.get());
        view! { <button type="button" class="offer" part="choice" dir=dir on:click=send><Said text /></button> }
    };
    view! {
        <Show when=move || !texts.read().is_empty()>
            <div class="choices" role="group" aria-label=label("choices")>
                {move || texts.get().into_iter().map(button).collect_view()}
            </div>
        </Show>
    }
}
