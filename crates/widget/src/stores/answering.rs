//! Gets questions answered, one at a time in each conversation.

use std::rc::Rc;
use std::sync::Arc;

use askbook_protocol::{
    AnswerKind, AnswerOptions, AskOptions, RankingOptions, SelectedPart, SelectionPlace, Storage, Turn, TurnOptions,
    code,
};
use js_sys::Promise;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::{JsFuture, future_to_promise};
use web_sys::{AbortController, AbortSignal};

use super::chat::Chat;
use super::citations::Citations;
use super::current_book::CurrentBook;
use super::draft::{Draft, Sent};
use super::model::Model;
use super::notices::Notices;
use super::scroll::Scroll;
use super::site::{Site, SiteEvent};
use super::stream::Stream;
use super::thread::Thread;
use crate::api::book::{Answered, Book};
use crate::api::values::{JsResult, detach, done, problem_of};
use crate::browser::persistence;
use crate::quote::Quote;
use crate::unsent::Unsent;

enum Request {
    Ask(Arc<Sent>),
    Regenerate { turn_id: String, force: bool },
}

/// The queue of requests.
#[derive(Clone, Copy)]
pub struct Answering {
    site: Site,
    book: CurrentBook,
    chat: Chat,
    draft: Draft,
    citations: Citations,
    scroll: Scroll,
    notices: Notices,
    model: Model,
}

impl Answering {
    pub fn new() -> Self {
        Self {
            site: expect_context(),
            book: expect_context(),
            chat: expect_context(),
            draft: expect_context(),
            citations: expect_context(),
            scroll: expect_context(),
            notices: expect_context(),
            model: expect_context(),
        }
    }

    /// Asks, after any answer under way. It resolves to the turn, or calls `on_failure` and rejects.
    pub fn ask(self, question: String, draft: Unsent, on_failure: fn(Draft, &Arc<Sent>)) -> Promise {
        let sent = self.draft.hold(question, draft);
        let answered = JsFuture::from(self.enqueue(Request::Ask(sent.clone())));
        future_to_promise(async move { answered.await.inspect_err(|_| on_failure(self.draft, &sent)) })
    }

    /// Answers a question again, with `force` even if the book does not seem to cover it.
    pub fn regenerate(self, turn_id: String, force: bool) {
        detach(self.enqueue(Request::Regenerate { turn_id, force }));
    }

    /// Whether an answer is under way in any conversation.
    pub fn is_busy(self) -> bool {
        !self.chat.being_answered.read_value().is_empty()
    }

    fn enqueue(self, request: Request) -> Promise {
        let thread = self.chat.thread();
        let (state, earlier) = (thread.state.clone(), thread.state.write().last_request.take());
        let answered = future_to_promise(async move {
            if let Some(earlier) = earlier {
                _ = done(earlier).await;
            }
            let is_over = thread.state.read_untracked().is_over;
            if is_over { JsFuture::from(self.enqueue(request)).await } else { self.serve(request, &thread).await }
        });
        state.write().last_request = Some(answered.clone());
        answered
    }

    async fn serve(self, request: Request, thread: &Thread) -> JsResult<JsValue> {
        let stopper = AbortController::new()?;
        let signal = stopper.signal();
        thread.state.write().stopper = Some(stopper);
        self.chat.being_answered.write_value().push(thread.clone());
        self.notices.clear();
        self.citations.passage.set(None);
        self.chat.mark_match(None);
        match &request {
            Request::Ask(sent) if self.draft.holds(sent) => {
                thread.state.write().pending_question.clone_from(&sent.question);
                self.scroll.follow();
            }
            // It was given up while it waited.
            Request::Ask(_) => thread.stop(),
            Request::Regenerate { .. } => {}
        }

        let result = self.answer(request, thread, &signal).await;

        thread.state.write().pending_question.clear();
        thread.state.write().stopper = None;
        self.chat.being_answered.write_value().retain(|other| other != thread);
        if let Err(error) = &result
            && !signal.aborted()
        {
            self.book.report(error);
        }
        // A change to the element has had to wait for the answers.
        if self.site.element().is_connected() && !self.is_busy() {
            self.book.follow_element();
        }
        result
    }

    async fn answer(self, request: Request, thread: &Thread, signal: &AbortSignal) -> JsResult<JsValue> {
        self.model.reload_choice();
        let book = self.book.open_unless_stopped(signal).await?;
        self.book.apply_model();
        let sent = if let Request::Ask(sent) = &request { Some(sent.clone()) } else { None };
        let stream = Stream::new(self.chat, thread.clone(), sent);
        let answered = self.send(&book, request, thread, signal, stream.clone()).await;
        let Answered { turn, original } = answered.inspect_err(|_| stream.finish(None))?;
        self.chat.transcript.copied().await;
        if !thread.is_temporary() && is_worth_keeping(&turn, &book) {
            spawn_local(persistence::request());
        }
        stream.finish(Some(turn));
        self.site.emit(SiteEvent::Answer(&original));
        Ok(original)
    }

    async fn send(
        self,
        book: &Book,
        request: Request,
        thread: &Thread,
        signal: &AbortSignal,
        stream: Rc<Stream>,
    ) -> JsResult<Answered> {
        match request {
            Request::Regenerate { turn_id, force } => {
                // What is left out stays as it was, so "this page" is still the one that was open then.
                let turn = TurnOptions { force: force.then_some(true), ..TurnOptions::default() };
                book.regenerate(&turn_id, &AnswerOptions { turn, ..AnswerOptions::default() }, signal, stream).await
            }
            Request::Ask(sent) => {
                // The library makes a session when given none, but never a temporary one.
                if thread.is_temporary() && thread.session_id().is_none() {
                    self.chat.enter_session(thread, book.sessions().create_temporary().await?);
                }
                let mut options = AskOptions {
                    session_id: thread.session_id(),
                    selections: Some(sent.draft.quotes.iter().cloned().map(selected_part).collect()),
                    ..AskOptions::default()
                };
                options.answer.turn.search =
                    Some(RankingOptions { current_page: location_pathname(), ..Default::default() });
                if self.draft.holds(&sent) {
                    self.draft.mark_in_doubt(&sent);
                }
                book.ask(&sent.question, &options, signal, stream).await.inspect_err(|error| {
                    // An engine that died may have stored it first.
                    if problem_of(error).code != code::ENGINE_FAILED {
                        self.draft.clear_doubt();
                    }
                })
            }
        }
    }
}

/// A greeting, a refusal or a failure is no reason to have the browser ask the reader anything.
fn is_worth_keeping(turn: &Turn, book: &Book) -> bool {
    let is_answer = turn.stock_reply.is_none() && turn.kind != AnswerKind::NotCovered && !turn.text.is_empty();
    is_answer && book.status().is_some_and(|status| status.storage != Storage::Memory)
}

fn selected_part(Quote { text, url, title, section, .. }: Quote) -> SelectedPart {
    SelectedPart { text, source: Some(SelectionPlace { url, title, section }) }
}
