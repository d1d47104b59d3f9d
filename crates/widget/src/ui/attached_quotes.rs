//! The quotes above the question field, with the questions that are offered about them.

use askbook_text::excerpt;
use leptos::prelude::*;

use super::buttons::{IconButton, TextButton};
use super::icons;
use super::words::dir_of;
use crate::quote::Quote;
use crate::stores::asking::Asking;
use crate::stores::draft::Draft;
use crate::stores::focus::Focus;
use crate::stores::labels::label;
use crate::stores::model::Model;

/// Hidden while there are none.
#[component]
pub fn AttachedQuotes() -> impl IntoView {
    let draft = expect_context::<Draft>();
    let model = expect_context::<Model>();
    view! {
        <ul class="quotes" aria-label=label("quotes") hidden=move || !draft.has_quotes()>
            <For each=move || draft.quotes.get() key=|quote| quote.text.clone() + &quote.focuses.concat() let:quote>
                <AttachedQuote quote />
            </For>
        </ul>
        <div class="ready-made" hidden=move || !draft.has_quotes()>
            <ReadyMade action="explain" />
            // Quotations can neither reword a text nor make up an example.
            <Show when=move || model.is_present()>
                <ReadyMade action="simplify" />
                <ReadyMade action="example" />
            </Show>
        </div>
    }
}

#[component]
fn AttachedQuote(quote: Quote) -> impl IntoView {
    let draft = expect_context::<Draft>();
    let focus = expect_context::<Focus>();
    let dir = dir_of(&quote.text);
    let piece = |(words, is_focus): (&str, bool)| {
        if is_focus { view! { <mark>{words.to_owned()}</mark> }.into_any() } else { words.to_owned().into_any() }
    };
    let focuses = quote.focuses.iter().map(|focus| excerpt::plain(focus)).filter(|focus| !focus.is_empty()).collect();
    let shown = Quote { text: excerpt::plain(&quote.text), focuses, ..Quote::default() };
    let words = shown.pieces().into_iter().map(piece).collect_view();
    let remove = move || {
        draft.detach(&quote.text);
        focus.return_to_chat();
    };
    view! {
        <li class="quoted" part="quote">
            <span dir=dir>{words}</span>
            <IconButton label="removeQuote" icon=icons::CLOSE on_click=remove />
        </li>
    }
}

#[component]
fn ReadyMade(action: &'static str) -> impl IntoView {
    let asking = expect_context::<Asking>();
    let send = move || asking.send_ready_made(action);
    view! { <TextButton label=action disabled=move || asking.is_busy() on_click=send /> }
}
