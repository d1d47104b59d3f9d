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
    let book = expect_context::<CurrentBook>();
    let of_source = move |reference: Reference| {
        let figures = reference.figures.clone();
        let found = find_in_book(book, reference);
        let shown = figures.into_iter().enumerate().filter(|(_, figure)| figure.in_answer);
        shown.map(|(position, figure)| view! { <Figure figure position found /> }).collect_view()
    };
    move || sources.get().into_iter().map(of_source).collect_view()
}

/// What the book now has of a stored source, once that is known.
pub fn find_in_book(book: CurrentBook, reference: Reference) -> RwSignal<Option<FoundReference>> {
    let found = RwSignal::new(None);
    spawn_local(async move {
        let latest = async { book.for_history().await?.find_reference(&reference).await }.await;
        found.try_set(Some(latest.unwrap_or_default()));
    });
    found
}

/// The figure at `position` of a stored source. That may have been imported, so the only address loaded is the one
/// that is `found` in the book.
#[component]
pub fn Figure(figure: ReferenceFigure, position: usize, found: RwSignal<Option<FoundReference>>) -> impl IntoView {
    let ReferenceFigure { alt, caption, .. } = figure;
    // `None` while it is looked for, and empty if there is none.
    let url = Memo::new(move |_| {
        let FoundReference { figure_urls, url: link, .. } = found.get()?;
        let link = link.unwrap_or_default();
        Some(figure_urls.get(position).and_then(|url| address::image(url, &link)).unwrap_or_default())
    });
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
