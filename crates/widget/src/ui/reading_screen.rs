//! The reading screen: a page of the book, translated or adapted.

use askbook_protocol::Problem;
use leptos::prelude::*;

use super::buttons::TextButton;
use super::chapter::Chapter;
use super::chapter_status::NeedsModel;
use super::messages::{Message, Note};
use super::reading_form::ReadingForm;
use super::words::Label;
use crate::stores::current_book::{BookState, CurrentBook};
use crate::stores::focus::Focus;
use crate::stores::model::Model;
use crate::stores::notices::Notices;
use crate::stores::reading::{Reading, Stage};

/// The chapter, or what stands in its way.
#[component]
pub fn ReadingScreen() -> impl IntoView {
    let model = expect_context::<Model>();
    let reading = expect_context::<Reading>();
    let stage = Memo::new(move |_| reading.stage.get());
    let has_model = Memo::new(move |_| model.is_present());
    let contents = move || match stage.get() {
        Stage::Open => view! { <Chapter /> }.into_any(),
        Stage::Asking if has_model.get() => view! { <ReadingForm /> }.into_any(),
        Stage::Asking => view! { <Interlude><NeedsModel /></Interlude> }.into_any(),
        Stage::Opening => {
            view! { <Interlude><p class="progress"><Label key="loadingBook" /></p></Interlude> }.into_any()
        }
        Stage::Failed(problem) => view! { <Interlude><OpeningFailure problem /></Interlude> }.into_any(),
    };
    view! { <div class="screen reading" part="reading">{contents}</div> }
}

/// A message in place of the chapter. It holds the focus, so that Escape works.
#[component]
fn Interlude(children: Children) -> impl IntoView {
    let body = NodeRef::<leptos::html::Div>::new();
    expect_context::<Focus>().start_screen_at(move || Some(body.get()?.into()));
    view! { <div class="screen-body" tabindex="-1" node_ref=body>{children()}</div> }
}

#[component]
fn OpeningFailure(problem: Problem) -> impl IntoView {
    let book = expect_context::<CurrentBook>();
    let notices = expect_context::<Notices>();
    let reading = expect_context::<Reading>();
    if problem.code == "page_not_found" {
        return view! { <Note label="reading.unknownPage" role="alert" /> }.into_any();
    }
    if matches!(book.state.get_untracked(), BookState::Failed(_)) {
        // The banner says why, and has the way to try again.
        let reopen = move |is_open: &bool, _: Option<&bool>, _| is_open.then(|| reading.reopen());
        Effect::watch(move || matches!(*book.state.read(), BookState::Open(_)), reopen, false);
        return ().into_any();
    }
    view! {
        <Message notice=notices.word(&problem, None) is_alert=true>
            <TextButton label="retry" on_click=move || reading.reopen() />
        </Message>
    }
    .into_any()
}
