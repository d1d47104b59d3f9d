//! One part of a chapter, with the way to its original.

use askbook_protocol::{Destination, PlannedPart};
use askbook_text::markdown::{self, Answer};
use leptos::ev::MouseEvent;
use leptos::html::Section;
use leptos::prelude::*;

use super::buttons::TextButton;
use super::chapter_status::PartStatus;
use super::figures::{Figure, find_in_book};
use super::messages::Note;
use super::prose::{BookText, Prose};
use super::words::{Label, Phrase};
use crate::answer::chapter::{Original, Picture, originals, stretches};
use crate::answer::render::known_link;
use crate::answer::rewriting::{Status, is_written};
use crate::browser::{address, dom};
use crate::stores::current_book::CurrentBook;
use crate::stores::focus::Focus;
use crate::stores::labels::Labels;
use crate::stores::model::Model;
use crate::stores::navigation::Navigation;
use crate::stores::reading::Reading;

/// The part at `index` of the open chapter.
#[component]
pub fn ChapterPart(index: usize) -> impl IntoView {
    let book = expect_context::<CurrentBook>();
    let focus = expect_context::<Focus>();
    let labels = expect_context::<Labels>();
    let model = expect_context::<Model>();
    let writing = expect_context::<Reading>().writing;
    let part = Memo::new(move |_| writing.plan.read().as_ref()?.parts.get(index).cloned());
    let whole = Memo::new(move |_| writing.plan.read().as_ref().map(|plan| plan.whole.clone()).unwrap_or_default());
    let holds = move |test: fn(&PlannedPart) -> bool| part.read().as_ref().is_some_and(test);
    let is_next = Memo::new(move |_| writing.next() == Some(index));
    let is_streaming =
        Memo::new(move |_| is_next.get() && matches!(*writing.status.read(), Status::Writing | Status::Following));
    let is_skipped = Memo::new(move |_| writing.skipped.read().contains(&index) && !holds(is_written));
    let stretches = Memo::new(move |_| {
        let (plan, draft) = (writing.plan.read(), is_streaming.get().then(|| writing.draft.read()));
        let parts = plan.as_ref().map_or(&[][..], |plan| &plan.parts);
        match (draft, parts.get(index).and_then(|part| part.turn.as_ref())) {
            // What was there stays until the first new words come.
            (Some(draft), _) if !draft.is_empty() => stretches(parts, index, &writing.passages.read(), &draft, false),
            (_, Some(turn)) => stretches(parts, index, &turn.references, &turn.text, is_written(&parts[index])),
            _ => Vec::new(),
        }
    });
    let figure = move |Picture { passage, position, figure }| view! { <Figure figure position found=find_in_book(book, passage) /> };
    let written = move |at: usize| {
        let stretch = Memo::new(move |_| stretches.read().get(at).cloned().unwrap_or_default());
        let is_growing = Memo::new(move |_| at + 1 == stretches.read().len() && stretch.read().links.is_empty());
        let tree = move || {
            let (stretch, part) = (stretch.read(), part.read());
            let link =
                |address: &str| known_link(&part.as_ref()?.turn.as_ref()?.references, address, &address::safe_link);
            let answer =
                Answer { text: &stretch.text, markers: &[], streaming: is_growing.get(), quoted: false, link: &link };
            markdown::chapter(&answer, &|key| labels.get(key))
        };
        let source = Memo::new(move |_| stretch.read().source.clone());
        let pictures = Memo::new(move |_| stretch.read().pictures.clone());
        let links = Memo::new(move |_| stretch.read().links.clone());
        view! {
            <Quotable source by_model=true>
                <div class="written" lang=move || whole.get().language_tag.unwrap_or_default()>
                    <Prose tree />
                    {move || pictures.get().into_iter().map(figure).collect_view()}
                </div>
            </Quotable>
            {move || view! { <Credit links=links.get() by_model=true /> }}
        }
    };

    // A part that starts over keeps its room meanwhile, so that the page does not shrink under the reader.
    let section = NodeRef::<Section>::new();
    Effect::new(move || {
        let Some(section) = section.get() else { return };
        if is_streaming.get() {
            dom::set_pixels(&section, "min-height", section.offset_height().into());
        } else if untrack(|| holds(is_written)) {
            dom::remove_style(&section, "min-height");
        }
    });
    let write_again = move || {
        writing.ask_for(index);
        focus.return_to_screen();
    };
    let original = move || {
        let part = part.get()?;
        let links = originals(&part, part.turn.as_ref().map_or(&[], |turn| &turn.references));
        Some(view! {
            <Quotable source=links.first().cloned() by_model=false><BookText text=part.markdown /></Quotable>
            <Credit links by_model=false />
        })
    };

    view! {
        <section class="chapter-part" node_ref=section>
            <Show when=move || holds(|part| part.changed && is_written(part)) && !is_next.get()>
                <Note label="reading.partChanged">
                    <Show when=move || model.is_present()>
                        <TextButton
                            label="reading.writeAgain"
                            disabled=move || writing.status.read().is_under_way()
                            on_click=write_again
                        />
                    </Show>
                </Note>
            </Show>
            <Show when=move || is_next.get() && holds(is_written)><PartStatus /></Show>
            <Show when=move || is_skipped.get()>
                <p class="aside"><Label key="reading.skipped" /></p>
                {original}
            </Show>
            <div aria-busy=move || is_streaming.get().then_some("true") hidden=is_skipped>
                <For each=move || 0..stretches.read().len() key=|at| *at children=written />
            </div>
        </section>
    }
}

/// Tells a quote of the text inside where that comes from.
#[component]
fn Quotable(#[prop(into)] source: Signal<Option<Original>>, by_model: bool, children: Children) -> impl IntoView {
    let labels = expect_context::<Labels>();
    let plan = expect_context::<Reading>().writing.plan;
    // The section's name goes wherever the quote does, to the model too, so it carries the mark.
    let mark = move || format!("{} · {} ", labels.get("reading.byModel"), labels.get("reading.original"));
    view! {
        <div
            class="quotable"
            data-title=move || plan.read().as_ref().map(|plan| plan.whole.title.clone())
            data-section=move || source.get().map(|it| if by_model { mark() + &it.heading } else { it.heading })
            data-url=move || source.get().map(|it| it.destination.url)
        >
            {children()}
        </div>
    }
}

/// The line that ends a section.
#[component]
fn Credit(links: Vec<Original>, by_model: bool) -> impl IntoView {
    let link = |Original { heading, destination }| view! { <OriginalLink heading destination /> };
    (!links.is_empty()).then(|| {
        view! {
            <p class="aside credit">
                {by_model.then(|| view! { <Label key="reading.byModel" /> })}
                {links.into_iter().map(link).collect_view()}
            </p>
        }
    })
}

/// Lands on the original, as "Open in book" does.
#[component]
fn OriginalLink(heading: String, destination: Destination) -> impl IntoView {
    let (navigation, reading) = (Navigation::new(), expect_context::<Reading>());
    let href = address::safe_link(&destination.url)?;
    let open = move |event: MouseEvent| {
        if !(event.ctrl_key() || event.meta_key() || event.shift_key()) {
            event.prevent_default();
            reading.note_departure();
            navigation.open_in_book(destination.clone(), false);
        }
    };
    Some(view! { <a href=href on:click=open><Label key="reading.original" />" "<Phrase text=heading /></a> })
}
