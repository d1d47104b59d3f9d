//! The sources under an answer: those that it cites, and those that were only consulted.

use askbook_protocol::Turn;
use askbook_text::numbering::Numbering;
use leptos::ev::MouseEvent;
use leptos::prelude::*;

use super::words::{Isolated, Label, Phrase};
use crate::answer::sources::{Footer, ListedSource, SourceName};
use crate::browser::dom;
use crate::stores::citations::{Citations, PickedCitation};
use crate::stores::labels::Labels;

/// The lists, once the turn has any sources.
#[component]
pub fn SourcesFooter(record: Signal<Turn>, is_unfinished: Memo<bool>, numbering: Memo<Numbering>) -> impl IntoView {
    let labels = expect_context::<Labels>();
    let footer = Memo::new(move |_| Footer::of(&record.read(), is_unfinished.get(), &|key| labels.get(key)));
    let summary = move || labels.fill("consulted", &[("count", &footer.read().consulted.len().to_string())]);
    view! {
        <div class="sources" part="sources">
            <Show when=move || !footer.read().listed.is_empty()>
                <div>
                    <h3><Label key=move || footer.read().heading /></h3>
                    <SourceList record numbering sources=move || footer.read().listed.clone() />
                    <Show when=move || !footer.read().consulted.is_empty()>
                        <details>
                            <summary><Isolated text=summary /></summary>
                            <SourceList record numbering sources=move || footer.read().consulted.clone() />
                        </details>
                    </Show>
                </div>
            </Show>
        </div>
    }
}

/// Rows that open their passages.
#[component]
pub fn SourceList(
    record: Signal<Turn>,
    numbering: Memo<Numbering>,
    #[prop(into)] sources: Signal<Vec<ListedSource>>,
) -> impl IntoView {
    let key = |ListedSource { number, shown, name, snippet }: &ListedSource| {
        (*number, *shown, name.name.clone(), name.place.clone(), snippet.clone())
    };
    view! { <ul><For each=move || sources.get() key let:source><SourceRow record numbering source /></For></ul> }
}

#[component]
fn SourceRow(record: Signal<Turn>, numbering: Memo<Numbering>, source: ListedSource) -> impl IntoView {
    let citations = expect_context::<Citations>();
    let ListedSource { number, shown, name, snippet } = source;
    let open = move |event: MouseEvent| {
        if let Some(origin) = dom::target(&event, "button") {
            citations.open_passage(PickedCitation { turn: record, numbering, number, first_claim: 0, origin });
        }
    };
    view! {
        <li>
            <button type="button" class="source" on:click=open>
                {shown.map(|shown| view! { <span class="number">{shown.to_string()}</span> })}
                <SourceHeading name nostrip:snippet=snippet />
            </button>
        </li>
    }
}

/// A source's name, with the page that it is on.
#[component]
pub fn SourceHeading(name: SourceName, #[prop(optional)] snippet: Option<String>) -> impl IntoView {
    view! {
        <span class="names">
            <Phrase class="name" text=name.name />
            {(!name.place.is_empty()).then(|| view! { <span class="separator">" · "</span><Phrase class="place" text=name.place /> })}
            {snippet.map(|text| view! { <Phrase class="snippet" text /> })}
        </span>
    }
}
