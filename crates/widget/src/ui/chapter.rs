//! A chapter that a model has written, which grows as the reader nears its end.

use askbook_protocol::RewritePlan;
use leptos::html::{Button, Div};
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use super::buttons::TextButton;
use super::chapter_part::ChapterPart;
use super::chapter_status::ChapterEnd;
use super::chat_screen::observe_sizes;
use super::messages::Note;
use super::words::{Isolated, Label};
use crate::answer::rewriting::Status;
use crate::browser::dom;
use crate::browser::timer::next_frame;
use crate::stores::focus::Focus;
use crate::stores::labels::Labels;
use crate::stores::model::Model;
use crate::stores::reading::{Place, Reading, Stage};

/// The chapter, under its bar.
#[component]
pub fn Chapter() -> impl IntoView {
    let reading = expect_context::<Reading>();
    let writing = reading.writing;
    let of_plan = move |read: fn(&RewritePlan) -> bool| move || writing.plan.read().as_ref().is_some_and(read);
    let count = Memo::new(move |_| writing.plan.read().as_ref().map_or(0, |plan| plan.parts.len()));
    let shown = Memo::new(move |_| writing.gap().map_or(count.get(), |gap| gap + 1));
    let title = move || writing.plan.read().as_ref().map(|plan| plan.whole.title.clone());
    let credit = if reading.is_adapting() { "reading.adapted" } else { "reading.translated" };

    let (scroller, text) = (NodeRef::<Div>::new(), NodeRef::<Div>::new());
    expect_context::<Focus>().start_screen_at(move || Some(scroller.get()?.into()));
    let viewport = Viewport { reading, scroller, position: StoredValue::default(), part: RwSignal::new(0) };
    Effect::new(move || observe_sizes(&[scroller, text], move || viewport.update()));
    Effect::new(move || {
        if writing.is_ready() {
            // By then the last part is laid out. A tab in the background has no frames, and so makes no calls.
            spawn_local(async move {
                next_frame().await;
                viewport.update();
            });
        }
    });

    view! {
        <ChapterBar part=viewport.part count />
        <div
            class="scroller"
            role="article"
            tabindex="0"
            aria-label=title
            node_ref=scroller
            on:scroll=move |_| viewport.update()
        >
            <div class="chapter" node_ref=text>
                <p class="aside"><Label key=credit /></p>
                <Show when=of_plan(|plan| plan.changed)><Note label="reading.pageChanged" /></Show>
                <For each=move || 0..shown.get() key=|index| *index let:index><ChapterPart index /></For>
                <ChapterEnd />
            </div>
        </div>
    }
}

/// Where the reader is, and the controls.
#[component]
fn ChapterBar(part: RwSignal<usize>, count: Memo<usize>) -> impl IntoView {
    let focus = expect_context::<Focus>();
    let labels = expect_context::<Labels>();
    let model = expect_context::<Model>();
    let reading = expect_context::<Reading>();
    let writing = reading.writing;
    let progress = move || {
        labels.fill("reading.part", &[("number", &(part.get() + 1).to_string()), ("count", &count.get().to_string())])
    };
    let is_under_way = move || writing.status.read().is_under_way();
    let toggle = move |_| match untrack(|| (is_under_way(), writing.next())) {
        (false, Some(index)) => writing.ask_for(index),
        _ => writing.stop(),
    };
    let has_work = Memo::new(move |_| is_under_way() || *writing.status.read() == Status::Stopped);
    let button = NodeRef::<Button>::new();
    Effect::new(move || {
        if !has_work.get() && button.get_untracked().is_some_and(|button| dom::matches(&button, ":focus")) {
            focus.return_to_screen();
        }
    });
    let change = if reading.is_adapting() { "readerBackground" } else { "reading.language" };

    view! {
        <div class="chapter-bar">
            <span class="aside"><Isolated text=progress /></span>
            <Show when=move || model.is_present()>
                <button type="button" class="button" hidden=move || !has_work.get() node_ref=button on:click=toggle>
                    <Label key=move || if is_under_way() { "stop" } else { "reading.continue" } />
                </button>
                <TextButton label=change on_click=move || reading.stage.set(Stage::Asking) />
            </Show>
        </div>
    }
}

/// Who decides how far the chapter is scrolled.
#[derive(Clone, Copy, Default)]
enum Position {
    #[default]
    Hidden,
    /// It was put at the reader's place, this far down. Until they scroll it is kept there, as formulas are typeset.
    Restored(i32),
    Free,
}

/// What the reader sees of the chapter.
#[derive(Clone, Copy)]
struct Viewport {
    reading: Reading,
    scroller: NodeRef<Div>,
    position: StoredValue<Position>,
    /// The part that they are reading.
    part: RwSignal<usize>,
}

impl Viewport {
    /// Keeps the reader's place, and has the next part written if it is less than a screen away.
    fn update(self) {
        let Some(scroller) = self.scroller.try_get_untracked().flatten() else { return };
        let height = scroller.client_height();
        if height == 0 {
            return self.position.set_value(Position::Hidden);
        }
        let parts: Vec<HtmlElement> =
            dom::find_all(&scroller, ".chapter-part").into_iter().map(JsCast::unchecked_into).collect();
        let Some(last) = parts.last() else { return };
        let part_at = |y| parts.iter().rposition(|part| part.offset_top() <= y).unwrap_or(0);
        let (place, writing) = (self.reading.place(), self.reading.writing);

        let restores = match self.position.get_value() {
            Position::Hidden => true,
            Position::Restored(top) => top == scroller.scroll_top() && !writing.status.read_untracked().is_under_way(),
            Position::Free => false,
        };
        if restores && place != Place::default() {
            let part = parts.get(place.part).unwrap_or(last);
            scroller.set_scroll_top(part.offset_top() + place.offset.min(part.offset_height()));
        }
        let top = scroller.scroll_top();
        self.position.set_value(if restores { Position::Restored(top) } else { Position::Free });
        dom::set_attribute(&scroller, "data-restored", restores.then_some(""));
        let now = Place { part: part_at(top), offset: top - parts[part_at(top)].offset_top() };
        if !restores && now != place {
            self.reading.set_place(now);
        }
        let is_at_end = top > 0 && scroller.scroll_height() - top - height < 2;
        self.part.set(if is_at_end { parts.len() - 1 } else { part_at(top + top.min(height / 2)) });

        // The last part on show is the one to be written, so what counts is where it starts.
        if writing.wanted.read_untracked().is_some() || last.offset_top() - top < 2 * height {
            writing.write_next();
        }
    }
}
