//! One part of a chapter, with the way to its original.

use askbook_protocol::{Destination, PlannedPart};
use askbook_text::markdown::{self, Answer};
use leptos::ev::MouseEvent;
use leptos::html::Section;
use leptos::prelude::*;

use super::buttons::TextButton;
use super::chapter_status::PartStatus;
use super::figures::AnswerFigures;
use super::messages::Note;
use super::prose::{BookText, Prose};
use super::words::{Label, Phrase};
use crate::answer::render::known_link;
use crate::answer::rewriting::{Status, is_written, originals, with_figures};
use crate::browser::{address, dom};
use crate::stores::focus::Focus;
use crate::stores::labels::Labels;
use crate::stores::model::Model;
use crate::stores::navigation::Navigation;
use crate::stores::reading::Reading;

/// The part at `index` of the open chapter.
#[component]
pub fn ChapterPart(index: usize) -> impl IntoView {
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
    let turn = Memo::new(move |_| with_figures(&writing.plan.read().as_ref()?.parts, index));
    // What was there stays until the first new words come.
    let text = Memo::new(move |_| match is_streaming.get().then(|| writing.draft.get()) {
        Some(draft) if !draft.is_empty() => draft,
        _ => turn.read().as_ref().map(|turn| turn.text.clone()).unwrap_or_default(),
    });
    let tree = move || {
        let (text, turn) = (text.read(), turn.read());
        let link = |address: &str| known_link(&turn.as_ref()?.references, address, &address::safe_link);
        let answer = Answer {
            text: &text,
            markers: &[],
            streaming: !holds(is_written) || is_streaming.get(),
            quoted: false,
            link: &link,
        };
        markdown::chapter(&answer, &|key| labels.get(key))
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
    let original = move || view! { <BookText text=part.get().map(|part| part.markdown).unwrap_or_default() /> };
    let link = |(heading, destination)| view! { <OriginalLink heading destination /> };
    let links = move || part.read().iter().flat_map(originals).map(link).collect_view();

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
            <div
                class="written"
                lang=move || whole.get().language_tag.unwrap_or_default()
                aria-busy=move || is_streaming.get().then_some("true")
                hidden=is_skipped
            >
                <Prose tree />
            </div>
            <Show when=move || holds(is_written)>
                <AnswerFigures record=Signal::derive(move || turn.get().unwrap_or_default()) />
            </Show>
            <Show when=move || holds(is_written) || is_skipped.get()>
                <p class="aside credit">
                    <Show when=move || !is_skipped.get()><Label key="reading.byModel" /></Show>
                    {links}
                </p>
            </Show>
        </section>
    }
}

/// Lands on the original, as "Open in book" does.
#[component]
fn OriginalLink(heading: String, destination: Destination) -> impl IntoView {
    let navigation = Navigation::new();
    let href = address::safe_link(&destination.url)?;
    let open = move |event: MouseEvent| {
        if !(event.ctrl_key() || event.meta_key() || event.shift_key()) {
            event.prevent_default();
            navigation.open_in_book(destination.clone(), false);
        }
    };
    Some(view! { <a href=href on:click=open><Label key="reading.original" />" "<Phrase text=heading /></a> })
}
