//! A stored passage in full, with its supporting sentence marked and the facts about it.

use askbook_protocol::{Destination, FoundReference, PageRange, Reference, ReferenceKind, ReferenceStatus, Span};
use leptos::html::Div;
use leptos::prelude::*;

use super::buttons::IconButton;
use super::icons::{self, Icon};
use super::prose::{BookText, ClaimText};
use super::sources::SourceHeading;
use super::words::{Label, dir_of};
use crate::answer::citation::Citation;
use crate::answer::sources::SourceName;
use crate::browser::timer::after_render;
use crate::browser::{address, dom};
use crate::stores::citations::Citations;
use crate::stores::current_book::CurrentBook;
use crate::stores::labels::{Labels, label};
use crate::stores::navigation::Navigation;

/// The card beneath the conversation.
#[component]
pub fn Passage(citation: Signal<Citation>) -> impl IntoView {
    let citations = expect_context::<Citations>();
    let labels = expect_context::<Labels>();
    let reference = citation.get_untracked().reference;
    let number = reference.number;
    let name = move || labels.fill("source", &[("number", &number.to_string())]);
    let claim = move || {
        let Citation { claim, is_weak, .. } = citation.get();
        let claim = (!claim.is_empty()).then(|| view! { <h3><Label key="claim" /></h3><ClaimText text=claim /> });
        view! { {claim}{is_weak.then(WeakSupport)} }
    };
    let frame = NodeRef::new();
    let text = move || {
        let Citation { reference: Reference { opening, full_text, .. }, support, .. } = citation.get();
        let marked = support.start + opening.len()..support.end + opening.len();
        after_render(move || _ = scroll_to_mark(frame));
        view! { <BookText text=opening + &full_text marked /> }
    };
    let found = look_for(reference.clone());

    view! {
        <section class="passage" part="passage" tabindex="-1" aria-label=name node_ref=citations.passage_card>
            <div class="passage-top">
                <span class="number">{number.to_string()}</span>
                <CitedSource reference=reference.clone() />
                <IconButton label="closePassage" icon=icons::CLOSE on_click=move || citations.close_passage() />
            </div>
            <div class="claim">{claim}</div>
            <div class="passage-text" tabindex="0" role="group" aria-label=label("passage") node_ref=frame>
                {text}
            </div>
            <dl class="facts">
                {facts(&reference).map(|(label, value)| view! { <Fact label value /> }).collect_view()}
            </dl>
            <div class="passage-bottom">
                <Freshness found />
                <OpenInBook citation found />
            </div>
        </section>
    }
}

/// The heading of a source's card.
#[component]
pub fn CitedSource(reference: Reference) -> impl IntoView {
    let labels = expect_context::<Labels>();
    move || view! { <SourceHeading name=SourceName::of(&reference, &|key| labels.get(key)) /> }
}

/// The warning that a passage says little about the claim.
#[component]
pub fn WeakSupport() -> impl IntoView {
    view! { <p class="caution"><Label key="weakSupport" /></p> }
}

fn scroll_to_mark(frame: NodeRef<Div>) -> Option<()> {
    let frame = frame.try_get_untracked()??;
    let (room, mark) = (frame.get_bounding_client_rect(), dom::find(&frame, "mark")?.get_bounding_client_rect());
    (mark.bottom() > room.bottom())
        .then(|| frame.set_scroll_top((mark.top() - room.top() - room.height() / 4.0) as i32))
}

/// The keys of the facts that a source has, with their values.
fn facts(reference: &Reference) -> impl Iterator<Item = (&'static str, String)> + use<> {
    let pages = |[first, last]: [String; 2]| if first == last { first } else { format!("{first}–{last}") };
    let percent = (reference.score * 100.0).round() as u32;
    let facts = [
        ("chapter", reference.chapter.clone()),
        ("section", reference.section.clone()),
        ("page", reference.pages.as_ref().map(PageRange::printed).map(pages).unwrap_or_default()),
        (
            "score",
            if reference.kind == ReferenceKind::Passage && percent > 0 { format!("{percent}%") } else { String::new() },
        ),
    ];
    facts.into_iter().filter(|(_, value)| !value.is_empty())
}

#[component]
fn Fact(label: &'static str, value: String) -> impl IntoView {
    let dir = dir_of(&value);
    view! {
        <div>
            <dt><Label key=label /></dt>
            <dd dir=dir>{value}</dd>
        </div>
    }
}

/// What has become of a passage, once that is known.
type CheckedReference = RwSignal<Option<FoundReference>>;

fn look_for(reference: Reference) -> CheckedReference {
    let found = CheckedReference::default();
    if reference.kind == ReferenceKind::Passage {
        expect_context::<CurrentBook>().run(async move |book| {
            let unknown = FoundReference { status: ReferenceStatus::Unknown, url: None };
            // The reader may have closed the passage meanwhile.
            found.try_set(Some(book.find_reference(&reference).await.unwrap_or(unknown)));
            Ok(())
        });
    }
    found
}

/// Whether the book still says what it said when the answer was given.
#[component]
fn Freshness(found: CheckedReference) -> impl IntoView {
    let verdict = move || {
        let (state, label) = match found.get()?.status {
            ReferenceStatus::Unchanged => ("unchanged", "book.unchanged"),
            ReferenceStatus::Changed => ("changed", "book.changed"),
            ReferenceStatus::Gone => ("gone", "book.gone"),
            ReferenceStatus::Unknown => ("unknown", "book.unknown"),
        };
        Some(view! { <span data-state=state><Label key=label /></span> })
    };
    view! { <div class="freshness">{verdict}</div> }
}

/// Leads to where the passage stands now, if it has such a place.
#[component]
fn OpenInBook(citation: Signal<Citation>, found: CheckedReference) -> impl IntoView {
    let navigation = Navigation::new();
    let url = move || match found.get() {
        Some(FoundReference { status: ReferenceStatus::Gone, .. }) => String::new(),
        found => found.and_then(|found| found.url).unwrap_or_else(|| citation.get().reference.url),
    };
    let open = move |_| {
        let Citation { reference, support, .. } = citation.get();
        let target = Span::of(&reference.full_text, support);
        navigation.open_in_book(Destination { url: url(), passage: reference.full_text, target });
    };
    view! {
        <Show when=move || address::safe_url(&url()).is_some()>
            <button type="button" class="button primary" on:click=open>
                <Label key="openInBook" />
                <Icon outline=icons::ONWARD />
            </button>
        </Show>
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(reference: Reference, expected: &str) {
        let facts: Vec<_> = facts(&reference).map(|(key, value)| format!("{key} {value}")).collect();
        assert_eq!(facts.join(", "), expected);
    }

    #[test]
    fn lists_only_what_is_known() {
        let pages = |first, last| Some(PageRange { first, last, labels: None });
        check(Reference { pages: pages(4, 5), score: 0.666, ..Reference::default() }, "page 4–5, score 67%");
        check(
            Reference { pages: pages(4, 4), ..Reference::from_selection("Text", "", "", "Play") },
            "section Play, page 4",
        );
        let printed = PageRange { first: 2, last: 3, labels: Some(["ii".into(), "1".into()]) };
        check(Reference { pages: Some(printed), ..Reference::default() }, "page ii–1");
    }
}
