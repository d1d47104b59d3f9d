//! A stored passage in full, with its supporting sentence marked and the facts about it.

use std::time::Duration;

use askbook_protocol::{FoundReference, OwnIndex, PageRange, Reference, ReferenceKind, ReferenceStatus, SameText};
use askbook_text::figures::{Piece, pieces};
use leptos::html::Div;
use leptos::prelude::*;

use super::buttons::IconButton;
use super::figures::Figure;
use super::icons::{self, Icon};
use super::prose::{BookText, ClaimText};
use super::sources::SourceHeading;
use super::words::{Label, dir_of};
use crate::answer::citation::Citation;
use crate::answer::sources::SourceName;
use crate::browser::timer::{Timer, after_render};
use crate::browser::{address, dom};
use crate::stores::citations::Citations;
use crate::stores::current_book::CurrentBook;
use crate::stores::labels::{Labels, label};
use crate::stores::navigation::Navigation;

/// How long "Open in book" waits to learn where a passage stands now.
const PATIENCE: Duration = Duration::from_secs(4);

/// The card beneath the conversation.
#[component]
pub fn Passage(citation: Signal<Citation>) -> impl IntoView {
    let citations = expect_context::<Citations>();
    let labels = expect_context::<Labels>();
    let reference = citation.get_untracked().reference;
    let number = move || citation.read().reference.number.to_string();
    let name = move || labels.fill("source", &[("number", &number())]);
    let claim = move || {
        let Citation { claim, is_weak, .. } = citation.get();
        let claim = (!claim.is_empty()).then(|| view! { <h3><Label key="claim" /></h3><ClaimText text=claim /> });
        view! { {claim}{is_weak.then(WeakSupport)} }
    };
    let frame = NodeRef::new();
    let check = Check::begin(reference.clone());
    let text = move || {
        let Citation { reference: Reference { opening, full_text, figures, .. }, support, .. } = citation.get();
        let marked = support.start + opening.len()..support.end + opening.len();
        after_render(move || _ = scroll_to_mark(frame));
        let text = opening + &full_text;
        let draw = |piece| match piece {
            Piece::Text(bytes) => {
                let [start, end] = [marked.start, marked.end].map(|at| at.clamp(bytes.start, bytes.end) - bytes.start);
                view! { <BookText text=text[bytes].to_owned() marked=start..end /> }.into_any()
            }
            Piece::Figure(position) => {
                view! { <Figure figure=figures[position].clone() position found=check.found /> }.into_any()
            }
        };
        pieces(&text, &marked, &figures).into_iter().map(draw).collect_view()
    };
    // What is said of it takes room from the text.
    Effect::new(move || {
        check.found.track();
        after_render(move || _ = scroll_to_mark(frame));
    });
    let stored_version = reference.version.as_ref().map(|version| version.label.clone());
    let version = move || {
        let value = check.found.get().and_then(|found| found.version).or_else(|| stored_version.clone())?;
        Some(view! { <Fact label="version" value /> })
    };

    view! {
        <section class="passage" part="passage" tabindex="-1" aria-label=name node_ref=citations.passage_card>
            <div class="passage-top">
                <span class="number">{number}</span>
                <CitedSource reference=reference.clone() />
                <IconButton label="closePassage" icon=icons::CLOSE on_click=move || citations.close_passage() />
            </div>
            <div class="claim">{claim}</div>
            <div class="passage-text" tabindex="0" role="group" aria-label=label("passage") node_ref=frame>
                {text}
            </div>
            <dl class="facts">
                {version}
                {facts(&reference).map(|(label, value)| view! { <Fact label value /> }).collect_view()}
            </dl>
            <div class="passage-bottom">
                <Freshness check />
                <OpenInBook citation check />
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
        .then(|| frame.set_scroll_top(frame.scroll_top() + (mark.top() - room.top() - room.height() / 4.0) as i32))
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

/// The comparison of a passage with the book as it is served.
#[derive(Clone, Copy)]
struct Check {
    book: CurrentBook,
    /// A selection is not compared.
    reference: StoredValue<Option<Reference>>,
    found: RwSignal<Option<FoundReference>>,
}

impl Check {
    fn begin(reference: Reference) -> Self {
        let reference = StoredValue::new((reference.kind == ReferenceKind::Passage).then_some(reference));
        let check = Self { book: expect_context(), reference, found: RwSignal::default() };
        check.run(|| ());
        check
    }

    fn run(self, then: impl FnOnce() + 'static) {
        let Some(reference) = self.reference.get_value() else { return then() };
        self.book.run(async move |book| {
            let latest = book.find_reference(&reference).await.unwrap_or_default();
            // The reader may have closed the passage meanwhile, and a check that fails does not undo one that did not.
            if latest.status != ReferenceStatus::Unknown || self.found.try_get_untracked().flatten().is_none() {
                self.found.try_set(Some(latest));
            }
            then();
            Ok(())
        });
    }
}

/// What to say of a passage: each label, with the state that colours it.
fn verdicts(found: &FoundReference) -> Vec<(&'static str, &'static str)> {
    let words = match (found.status, found.same) {
        _ if found.own_index == Some(OwnIndex::Withdrawn) => Some(("gone", "book.versionGone")),
        (ReferenceStatus::Unchanged, _) if found.moved => None,
        (ReferenceStatus::Unchanged, Some(SameText::Section)) => Some(("unchanged", "book.unchanged")),
        (ReferenceStatus::Unchanged, _) => Some(("present", "book.present")),
        (ReferenceStatus::Changed, Some(_)) => Some(("changed", "book.sectionChanged")),
        (ReferenceStatus::Changed, None) => Some(("changed", "book.changed")),
        (ReferenceStatus::Gone, _) => Some(("gone", "book.gone")),
        (ReferenceStatus::Unknown, _) => Some(("unknown", "book.unknown")),
    };
    let other = (found.own_index == Some(OwnIndex::Other)).then_some(("other", "book.otherVersion"));
    [other, found.moved.then_some(("moved", "book.moved")), words].into_iter().flatten().collect()
}

/// Whether the book still says what it said when the answer was given.
#[component]
fn Freshness(check: Check) -> impl IntoView {
    let line = |(state, label)| view! { <div data-state=state><Label key=label /></div> };
    let lines = move || check.found.get().map(|found| verdicts(&found).into_iter().map(line).collect_view());
    view! { <div class="freshness">{lines}</div> }
}

/// Leads to where the passage stands now, if it has such a place.
#[component]
fn OpenInBook(citation: Signal<Citation>, check: Check) -> impl IntoView {
    let navigation = Navigation::new();
    let url = move || match check.found.get() {
        Some(FoundReference { status: ReferenceStatus::Gone, .. }) => String::new(),
        Some(FoundReference { own_index: Some(OwnIndex::Withdrawn), .. }) => String::new(),
        found => found.and_then(|found| found.url).unwrap_or_else(|| citation.get().reference.url),
    };
    let (is_waiting, patience) = (RwSignal::new(false), Timer::default());
    let go = move || {
        if is_waiting.try_update(std::mem::take) == Some(true) {
            let Citation { reference, support, .. } = citation.get_untracked();
            let has_changed = check.found.get_untracked().is_some_and(|it| it.status == ReferenceStatus::Changed);
            navigation.open_in_book(reference.destination(untrack(url), support), has_changed);
        }
    };
    // The site may have been deployed since the card was opened.
    let open = move |_| {
        is_waiting.set(true);
        let is_known = check.found.read().is_some();
        let is_elsewhere = address::safe_url(&url()).is_some_and(|url| url.origin() != address::origin());
        if is_known && (is_elsewhere || navigation.would_lose_chat()) {
            // A browser may refuse a new tab that does not come at once.
            return go();
        }
        patience.restart(PATIENCE, go);
        check.run(go);
    };
    view! {
        <Show when=move || address::safe_url(&url()).is_some()>
            <button type="button" class="button primary" aria-busy=move || is_waiting.get().to_string() on:click=open>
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
