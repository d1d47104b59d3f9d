//! The quotes above the question field, with the questions that are offered about them.

use leptos::html::Ul;
use leptos::prelude::*;

use super::buttons::{IconButton, TextButton};
use super::icons;
use super::quoted::Quoted;
use super::words::Label;
use crate::browser::dom;
use crate::browser::timer::after_render;
use crate::quote::Quote;
use crate::stores::asking::{Asking, QUIZ};
use crate::stores::draft::Draft;
use crate::stores::focus::Focus;
use crate::stores::labels::label;
use crate::stores::layout::Layout;
use crate::stores::model::Model;

/// Hidden while there are none.
#[component]
pub fn AttachedQuotes() -> impl IntoView {
    let draft = expect_context::<Draft>();
    let model = expect_context::<Model>();
    let (layout, list) = (expect_context::<Layout>(), NodeRef::new());
    Effect::new(move |newest: Option<Option<Quote>>| {
        let now = draft.quotes.read().last().filter(|_| layout.is_open()).cloned();
        if now != newest.flatten() {
            after_render(move || _ = scroll_to_newest(list));
        }
        now
    });
    view! {
        <ul class="quotes" aria-label=label("quotes") hidden=move || !draft.has_quotes() node_ref=list>
            <For each=move || draft.quotes.get() key=|quote| quote.text.clone() + &quote.focuses.concat() let:quote>
                <AttachedQuote quote />
            </For>
        </ul>
        <SelectionOnly />
        <div class="ready-made" hidden=move || !draft.has_quotes()>
            <ReadyMade action="explain" />
            // Quotations cannot reword a text, make up an example or set a quiz.
            <Show when=move || model.is_present()>
                <ReadyMade action="simplify" />
                <ReadyMade action="example" />
                <ReadyMade action=QUIZ />
            </Show>
        </div>
    }
}

fn scroll_to_newest(list: NodeRef<Ul>) -> Option<()> {
    let list = list.try_get_untracked()??;
    let top = dom::find(&list, ":scope>:last-child")?.get_bounding_client_rect().top();
    list.set_scroll_top(list.scroll_top() + (top - list.get_bounding_client_rect().top()).ceil() as i32);
    Some(())
}

#[component]
fn AttachedQuote(quote: Quote) -> impl IntoView {
    let draft = expect_context::<Draft>();
    let focus = expect_context::<Focus>();
    let text = quote.text.clone();
    let remove = move || {
        draft.detach(&text);
        focus.return_to_chat();
    };
    view! {
        <li class="quoted" part="quote">
            <Quoted quote />
            <IconButton label="removeQuote" icon=icons::CLOSE on_click=remove />
        </li>
    }
}

#[component]
fn SelectionOnly() -> impl IntoView {
    let draft = expect_context::<Draft>();
    view! {
        <label class="switch" part="selection-only" hidden=move || !draft.has_quotes()>
            <input
                type="checkbox"
                role="switch"
                prop:checked=move || draft.is_selection_only(&draft.quotes.read())
                on:change=move |event| draft.set_selection_only(event_target_checked(&event))
            />
            <Label key="scope.selection" />
        </label>
    }
}

#[component]
fn ReadyMade(action: &'static str) -> impl IntoView {
    let asking = expect_context::<Asking>();
    let send = move || asking.send_ready_made(action);
    view! { <TextButton label=action disabled=move || asking.is_busy() on_click=send /> }
}
