//! What stands where a chapter's text ends: the work on its next part, or its end.

use std::time::Duration;

use askbook_protocol::Problem;
use leptos::prelude::*;

use super::buttons::TextButton;
use super::icons::{self, Icon};
use super::messages::{Message, Note};
use super::words::{Isolated, Label, Phrase};
use crate::answer::rewriting::Status;
use crate::stores::focus::Focus;
use crate::stores::labels::Labels;
use crate::stores::model::Model;
use crate::stores::notices::{Notice, Notices};
use crate::stores::reading::{Reading, Request};
use crate::stores::site::Site;
use crate::stores::study::{Action, Study};

/// The foot of the chapter.
#[component]
pub fn ChapterEnd() -> impl IntoView {
    let labels = expect_context::<Labels>();
    let notices = expect_context::<Notices>();
    let reading = expect_context::<Reading>();
    let writing = reading.writing;
    let is_whole = Memo::new(move |_| writing.plan.read().is_some() && writing.gap().is_none());
    // Of all that streams in, a screen reader hears only this.
    let announce_end = move |is_whole: &bool, _: Option<&bool>, _| {
        is_whole.then(|| notices.announce(untrack(|| labels.get("reading.allWritten"))));
    };
    Effect::watch(move || is_whole.get(), announce_end, false);
    let has_failed = move || matches!(*writing.status.read(), Status::Failed { .. });
    // The status of a part that is written again stands at that part.
    let has_status = move || writing.next() == writing.gap() && (!is_whole.get() || has_failed());
    let next = Memo::new(move |_| writing.plan.read().as_ref()?.next.clone());
    let next_page = move || {
        let next = next.get()?;
        let title = next.title.clone();
        Some(view! {
            <button type="button" class="suggestion" on:click=move |_| reading.open_next(next.clone())>
                <span><Label key="reading.next" />" "<Phrase text=title /></span>
                <Icon outline=icons::ONWARD />
            </button>
        })
    };
    let (model, study) = (expect_context::<Model>(), expect_context::<Study>());
    let url = move || writing.plan.read().as_ref().map(|plan| plan.url.clone()).filter(|url| !url.is_empty());
    let focus = expect_context::<Focus>();
    let quiz = move |_| {
        study.start(Action::Quiz, Request { page: untrack(url), ..Request::default() });
        focus.return_to_chat();
    };
    view! {
        <div class="chapter-end">
            <Show when=has_status><PartStatus /></Show>
            <Show when=move || is_whole.get() && !has_failed()>
                <p class="aside finis"><Label key="reading.end" /></p>
                <Show when=move || model.is_present() && url().is_some()>
                    <button type="button" class="suggestion" on:click=quiz>
                        <Label key="study.quiz" />
                        <Icon outline=icons::QUIZ />
                    </button>
                </Show>
                {next_page}
            </Show>
        </div>
    }
}

/// What is being done about the next part.
#[component]
pub fn PartStatus() -> impl IntoView {
    let labels = expect_context::<Labels>();
    let model = expect_context::<Model>();
    let writing = expect_context::<Reading>().writing;
    let status = Memo::new(move |_| writing.status.get());
    let has_model = Memo::new(move |_| model.is_present());
    let progress = move || {
        let count = writing.plan.read().as_ref().map_or(0, |plan| plan.parts.len());
        let number = writing.next().unwrap_or(0) + 1;
        labels.fill("reading.writing", &[("number", &number.to_string()), ("count", &count.to_string())])
    };
    move || match status.get() {
        Status::Failed { problem, retry_at } => view! { <Failure problem retry_at /> }.into_any(),
        _ if !has_model.get() => view! { <NeedsModel><Skip /></NeedsModel> }.into_any(),
        Status::Waiting(until) => view! { <Wait until /> }.into_any(),
        Status::Stopped => view! { <Note label="reading.stopped"><GoOn label="reading.continue" /></Note> }.into_any(),
        // A screen reader may get here without scrolling.
        Status::Idle => view! { <GoOn label="reading.continue" /> }.into_any(),
        Status::Writing | Status::Following => view! { <p class="progress"><Isolated text=progress /></p> }.into_any(),
    }
}

/// Says that only a model can do this, and where to choose one.
#[component]
pub fn NeedsModel(#[prop(optional)] children: Option<Children>) -> impl IntoView {
    let title = untrack(|| expect_context::<Labels>().get("reading.needsModel"));
    let notice = Notice { title, offers_settings: true, ..Notice::default() };
    view! { <Message notice is_alert=true>{children.map(|children| children())}</Message> }
}

#[component]
fn Failure(problem: Problem, retry_at: Option<u64>) -> impl IntoView {
    let notices = expect_context::<Notices>();
    let reading = expect_context::<Reading>();
    if problem.code == "page_not_found" {
        return view! { <Note label="reading.pageGone" /> }.into_any();
    }
    let notice = untrack(|| notices.word(&problem, retry_at));
    if problem.code.starts_with("llm_") {
        return view! { <Message notice is_alert=true><GoOn label="retry" /><Skip /></Message> }.into_any();
    }
    // The fault may lie with the book or the plan, so all of it starts over.
    view! { <Message notice is_alert=true><TextButton label="retry" on_click=move || reading.reopen() /></Message> }
        .into_any()
}

#[component]
fn Wait(until: u64) -> impl IntoView {
    let labels = expect_context::<Labels>();
    let site = expect_context::<Site>();
    let second = Trigger::new();
    if let Ok(interval) = set_interval_with_handle(move || second.notify(), Duration::from_secs(1)) {
        on_cleanup(move || interval.clear());
    }
    let words = Memo::new(move |last: Option<&String>| {
        second.track();
        let wait = site.bridge().format_wait(until as f64);
        wait.map(|wait| labels.fill("reading.waiting", &[("wait", &wait)])).or(last.cloned()).unwrap_or_default()
    });
    expect_context::<Notices>().announce(words.get_untracked());
    view! { <div class="message"><div class="words"><Isolated text=words /></div></div> }
}

/// Has the next part written. The button goes with its message, so the focus returns to the chapter.
#[component]
fn GoOn(label: &'static str) -> impl IntoView {
    let focus = expect_context::<Focus>();
    let writing = expect_context::<Reading>().writing;
    let go_on = move || {
        untrack(|| writing.next()).inspect(|&index| writing.ask_for(index));
        focus.return_to_screen();
    };
    view! { <TextButton label on_click=go_on /> }
}

/// The way past a part that cannot be written.
#[component]
fn Skip() -> impl IntoView {
    let focus = expect_context::<Focus>();
    let writing = expect_context::<Reading>().writing;
    let skip = move || {
        writing.skip();
        focus.return_to_screen();
    };
    view! { <TextButton label="reading.skip" on_click=skip /> }
}
