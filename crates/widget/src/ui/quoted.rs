//! A quote, as it stands above the field and with the question that was asked about it.

use leptos::prelude::*;

use super::prose::Prose;
use super::words::Phrase;
use crate::quote::Quote;
use crate::stores::labels::Labels;

/// Its place in the book, and its words with their formulas and code.
#[component]
pub fn Quoted(quote: Quote) -> impl IntoView {
    let labels = expect_context::<Labels>();
    let place = Some(quote.place()).filter(|place| !place.is_empty());
    view! {
        <div class="quote">
            {place.map(|text| view! { <cite><Phrase text /></cite> })}
            <Prose tree=move || quote.tree(&|key| labels.get(key)) />
        </div>
    }
}
