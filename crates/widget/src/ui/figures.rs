//! The book's pictures, with their captions.

use askbook_protocol::{Figure, FoundReference, Reference, ReferenceFigure, Turn};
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
        let (found, asked) = (RwSignal::new(None), reference.clone());
        spawn_local(async move {
            let latest = async { book.for_history().await?.find_reference(&asked).await }.await;
            found.try_set(Some(latest.unwrap_or_default()));
        });
        view! { <SourceFigures figures=reference.figures found only_in_answer=true /> }
    };
    move || sources.get().into_iter().map(of_source).collect_view()
}

/// The figures of a stored source. It may have been imported, so their addresses are only those that were `found`.
#[component]
pub fn SourceFigures(
    figures: Vec<ReferenceFigure>,
    found: RwSignal<Option<FoundReference>>,
    #[prop(optional)] only_in_answer: bool,
) -> impl IntoView {
    let frame = |(at, ReferenceFigure { alt, caption, .. }): (usize, ReferenceFigure)| {
        let url = Memo::new(move |_| {
            let FoundReference { figure_urls, url: link, .. } = found.get()?;
            Some(figure_urls.get(at).and_then(|url| address::image(url, &link.unwrap_or_default())).unwrap_or_default())
        });
        view! { <Frame alt caption url /> }
    };
    figures.into_iter().enumerate().filter(|(_, it)| it.in_answer || !only_in_answer).map(frame).collect_view()
}

/// A figure that has just come from the index, on the page that `link` leads to.
#[component]
pub fn BookFigure(figure: Figure, link: String) -> impl IntoView {
    let Figure { url, alt, caption } = figure;
    view! { <Frame alt caption url=Some(address::image(&url, &link).unwrap_or_default()) /> }
}

/// The picture has its room before it loads. `url` is `None` while it is looked for, and empty if there is none.
#[component]
fn Frame(alt: String, caption: String, #[prop(into)] url: Signal<Option<String>>) -> impl IntoView {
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
            view! {
                <a href=link target="_blank" rel="noopener noreferrer">
                    // The address comes last, since setting it may start the download.
                    <img alt=alt loading="lazy" referrerpolicy="no-referrer" src=source on:error=move |_| broken.set(url.clone()) />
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
