//! The book's pictures, with their captions.

use askbook_protocol::{FoundReference, Reference, ReferenceFigure, Turn};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::words::{Label, dir_of};
use crate::browser::address;
use crate::stores::current_book::CurrentBook;

/// The figures that an answer speaks of.
#[component]
pub fn AnswerFigures(record: Signal<Turn>) -> impl IntoView {
    let sources = Memo::new(move |_| {
        let has_one = |reference: &&Reference| reference.figures.iter().any(|figure| figure.in_answer);
        record.read().references.iter().filter(has_one).cloned().collect::<Vec<_>>()
    });
    move || {
        sources.get().into_iter().map(|reference| view! { <Figures reference only_in_answer=true /> }).collect_view()
    }
}

/// The figures of a stored source. It may have been imported, so the book is asked for their addresses.
#[component]
pub fn Figures(
    reference: Reference,
    #[prop(optional)] only_in_answer: bool,
    /// The book's reply, if it is being asked anyway.
    #[prop(optional)]
    found: Option<RwSignal<Option<FoundReference>>>,
) -> impl IntoView {
    let figures = reference.figures.clone().into_iter().enumerate();
    let found = found.unwrap_or_else(|| find(reference));
    let frame = |(at, ReferenceFigure { alt, caption, .. }): (usize, ReferenceFigure)| {
        let url = Memo::new(move |_| {
            let FoundReference { figure_urls, url: link, .. } = found.get()?;
            Some(figure_urls.get(at).and_then(|url| address::image(url, &link.unwrap_or_default())).unwrap_or_default())
        });
        view! { <Frame alt caption url /> }
    };
    figures.filter(|(_, figure)| figure.in_answer || !only_in_answer).map(frame).collect_view()
}

fn find(reference: Reference) -> RwSignal<Option<FoundReference>> {
    let (book, found) = (expect_context::<CurrentBook>(), RwSignal::new(None));
    if !reference.figures.is_empty() {
        spawn_local(async move {
            let latest = async { book.for_history().await?.find_reference(&reference).await }.await;
            found.try_set(Some(latest.unwrap_or_default()));
        });
    }
    found
}

/// The picture has its room before it loads. `url` is `None` while it is looked for, and empty if there is none.
#[component]
fn Frame(alt: String, caption: String, url: Memo<Option<String>>) -> impl IntoView {
    let broken = RwSignal::new(String::new());
    let is_missing = Memo::new(move |_| url.get().is_some_and(|url| url.is_empty() || url == *broken.read()));
    let words = if caption.is_empty() { alt.clone() } else { caption };
    let has_words = !words.is_empty();
    let picture = move || {
        let image = url.get().map(|url| {
            // Browsers refuse to open a `data:` address.
            let link = (!url.starts_with("data:")).then(|| url.clone());
            let hint = link.is_some().then(|| view! { <span class="unseen"><Label key="openFigure" /></span> });
            let (alt, source) = (alt.clone(), url.clone());
            let give_up = move |_| broken.set(url.clone());
            view! {
                <a href=link target="_blank" rel="noopener noreferrer">
                    // The address comes last, since setting it may start the download.
                    <img alt=alt loading="lazy" referrerpolicy="no-referrer" src=source on:error=give_up />
                    {hint}
                </a>
            }
        });
        (!is_missing.get()).then(|| view! { <div class="picture">{image}</div> })
    };
    view! {
        <figure class="figure" part="figure" hidden=move || is_missing.get() && !has_words>
            {picture}
            {has_words.then(|| view! { <figcaption dir=dir_of(&words)>{words.clone()}</figcaption> })}
        </figure>
    }
}
