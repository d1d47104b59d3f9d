//! The sources that lie over the chat: one open in full, and one previewed.

use leptos::html::Div;
use leptos::prelude::*;

use super::passage::Passage;
use super::preview::Preview;
use crate::stores::citations::{Citations, PickedCitation};
use crate::stores::focus::focus_when_drawn;

/// Whichever of the two the reader is looking at.
#[component]
pub fn SourceCards(within: NodeRef<Div>) -> impl IntoView {
    let citations = expect_context::<Citations>();
    // A passage that was opened before this code arrived has yet to take the focus.
    focus_when_drawn(citations.passage_card);
    let key = |picked: &PickedCitation| picked.citation.key();
    view! {
        <For each=move || citations.passage.get() key let:picked>
            <Passage citation=picked.citation />
        </For>
        <For each=move || citations.preview.get() key let:picked>
            <Preview citation=picked.citation badge=picked.origin within />
        </For>
    }
}
