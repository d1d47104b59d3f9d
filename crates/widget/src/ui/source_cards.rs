//! The sources that lie over the chat: one open in full, and one previewed.

use leptos::html::Div;
use leptos::prelude::*;
use web_sys::Element;

use super::passage::Passage;
use super::preview::Preview;
use crate::answer::citation::Citation;
use crate::stores::citations::{Citations, PickedCitation};

/// Whichever of the two the reader is looking at.
#[component]
pub fn SourceCards(within: NodeRef<Div>) -> impl IntoView {
    let citations = expect_context::<Citations>();
    let opened = Memo::new(move |_| citations.passage.read().as_ref().and_then(PickedCitation::citation));
    // The card stays as the answer ends, and with it the focus. Only its claim, its mark and its number change.
    let source = |citation: &Citation| format!("{} {}", citation.reference.chunk_id, citation.reference.full_text);
    let card = move |first: Citation| {
        let citation = Signal::derive(move || {
            opened.get().filter(|now| source(now) == source(&first)).unwrap_or_else(|| first.clone())
        });
        view! { <Passage citation /> }
    };
    let previewed = move || citations.preview.get().and_then(|picked| Some((picked.citation()?, picked.origin)));
    let look = move |(citation, _): &(Citation, Element)| format!("{}{}", source(citation), citation.claim);
    view! {
        <For each=move || opened.get() key=source children=card />
        <For each=previewed key=look children=move |(citation, badge)| view! { <Preview citation badge within /> } />
    }
}
