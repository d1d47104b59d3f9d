//! The welcome that stands in for an empty conversation.

use std::time::Duration;

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::icons::{self, Icon};
use super::study_actions::StudyButtons;
use super::words::{Label, Phrase};
use crate::browser::address;
use crate::stores::asking::Asking;
use crate::stores::current_book::{BookState, CurrentBook};
use crate::stores::draft::Draft;
use crate::stores::labels::{Labels, label};
use crate::stores::layout::Layout;
use crate::stores::model::Model;
use crate::stores::site::Site;

const MAX_TOPICS: usize = 4;
/// Routers change the address without any event, so it is watched.
const PAGE_CHECK: Duration = Duration::from_millis(400);

/// What the book has for the page on screen.
#[derive(Default)]
struct OpenPage {
    topics: Vec<String>,
    is_in_book: bool,
}

/// A greeting, with the site's own first questions or else some made from the titles on the open page.
#[component]
pub fn Welcome() -> impl IntoView {
    let draft = expect_context::<Draft>();
    let labels = expect_context::<Labels>();
    let site = expect_context::<Site>();
    let model = expect_context::<Model>();
    let page = open_page();
    let from_topics = move || {
        page.read().topics.iter().take(MAX_TOPICS).map(|topic| labels.fill("suggestion", &[("topic", topic)])).collect()
    };
    let questions = Memo::new(move |_| site.suggestions().unwrap_or_else(from_topics));

    view! {
        <div class="welcome" hidden=move || draft.has_quotes()>
            <Icon outline=icons::BOOK />
            <h3><Label key="welcome" /></h3>
            <p><Label key="welcomeNote" /></p>
            <Show when=move || model.is_present() && page.read().is_in_book><StudyButtons /></Show>
            <div class="suggestions" role="group" aria-label=label("suggestions")>
                {move || questions.get().into_iter().map(|question| view! { <Suggestion question /> }).collect_view()}
            </div>
        </div>
    }
}

/// It follows the reader from page to page, for as long as the calling component is shown.
fn open_page() -> RwSignal<OpenPage> {
    let (book, layout) = (expect_context::<CurrentBook>(), expect_context::<Layout>());
    let path = || location_pathname().unwrap_or_default();
    let (page, known) = (RwSignal::new(path()), RwSignal::default());
    let follow = move || {
        if page.try_get_untracked().is_some_and(|page| page != path()) {
            page.set(path());
        }
    };
    let watch = set_interval_with_handle(follow, PAGE_CHECK);
    on_cleanup(move || _ = watch.map(|watch| watch.clear()));
    Effect::new(move || {
        let (BookState::Open(book), true) = (book.state.get(), layout.is_open()) else { return };
        let asked = page.get();
        spawn_local(async move {
            let topics = book.topics(&asked).await.unwrap_or_default();
            // A bare path such as `/blog` would also find a section of that name.
            let is_in_book = book.has_page(&(address::origin() + &asked)).await;
            if asked == path() {
                known.try_set(OpenPage { topics, is_in_book });
            }
        });
    });
    known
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
