//! The welcome that stands in for an empty conversation.

use leptos::prelude::*;

use super::icons::{self, Icon};
use super::words::{Label, Phrase};
use crate::stores::asking::Asking;
use crate::stores::current_book::{BookState, CurrentBook};
use crate::stores::draft::Draft;
use crate::stores::labels::{Labels, label};
use crate::stores::site::Site;

const MAX_TOPICS: usize = 4;

/// A greeting, with the site's own first questions or else some made from the book's section titles.
#[component]
pub fn Welcome() -> impl IntoView {
    let book = expect_context::<CurrentBook>();
    let draft = expect_context::<Draft>();
    let labels = expect_context::<Labels>();
    let site = expect_context::<Site>();
    let from_topics = move || {
        let BookState::Open(book) = book.state.get() else { return Vec::new() };
        let topics = book.info().unwrap_or_default().topics;
        topics.iter().take(MAX_TOPICS).map(|topic| labels.fill("suggestion", &[("topic", topic)])).collect()
    };
    let questions = Memo::new(move |_| site.suggestions().unwrap_or_else(from_topics));

    view! {
        <div class="welcome">
            <Icon outline=icons::BOOK />
            <h3><Label key="welcome" /></h3>
            <p><Label key="welcomeNote" /></p>
            <div class="suggestions" role="group" aria-label=label("suggestions") hidden=move || draft.has_quotes()>
                {move || questions.get().into_iter().map(|question| view! { <Suggestion question /> }).collect_view()}
            </div>
        </div>
    }
}

#[component]
fn Suggestion(question: String) -> impl IntoView {
    let asking = expect_context::<Asking>();
    let text = question.clone();
    view! {
        <button type="button" class="suggestion" part="suggestion" on:click=move |_| _ = asking.send(question.clone())>
            <Phrase text />
            <Icon outline=icons::ONWARD />
        </button>
    }
}
