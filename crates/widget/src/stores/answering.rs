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
use super::profile::Profile;
use super::scroll::Scroll;
use super::site::{Site, SiteEvent};
use super::stream::Stream;
use super::thread::Thread;
use crate::api::book::{Answered, Book};
use crate::api::values::{JsResult, detach, done, problem_of};
use crate::browser::persistence;
use crate::quote::Quote;
use crate::unsent::Unsent;

struct Request {
    target: Target,
    options: AnswerOptions,
}

enum Target {
    Question(Arc<Sent>),
    /// The id of a turn to answer again.
    Turn(String),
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
    profile: Profile,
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
            profile: expect_context(),
        }
    }

    /// Asks, after any answer under way. It resolves to the turn, or calls `on_failure` and rejects.
    pub fn ask(
        self,
        question: String,
        draft: Unsent,
        mut options: AnswerOptions,
        on_failure: fn(Draft, &Arc<Sent>),
    ) -> Promise {
        if untrack(|| self.draft.is_selection_only(&draft.quotes)) {
            options.turn.selection_only = Some(true);
        }
        let sent = self.draft.hold(question, draft);
        let answered = JsFuture::from(self.enqueue(Request { target: Target::Question(sent.clone()), options }));
        future_to_promise(async move { answered.await.inspect_err(|_| on_failure(self.draft, &sent)) })
    }

    /// Answers a question again. What `turn` leaves out stays as it was, so "this page" is the one that was open then.
    pub fn regenerate(self, turn_id: String, turn: TurnOptions) {
        let options = AnswerOptions { turn, ..AnswerOptions::default() };
        detach(self.enqueue(Request { target: Target::Turn(turn_id), options }));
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
        match &request.target {
            Target::Question(sent) if self.draft.holds(sent) => {
                thread.state.write().pending_question.clone_from(&sent.question);
                self.scroll.follow();
            }
            // It was given up while it waited.
            Target::Question(_) => thread.stop(),
            Target::Turn(_) => {}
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
        let sent = if let Target::Question(sent) = &request.target { Some(sent.clone()) } else { None };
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
        Request { target, options: mut answer }: Request,
        thread: &Thread,
        signal: &AbortSignal,
        stream: Rc<Stream>,
    ) -> JsResult<Answered> {
        answer.reader = Some(untrack(|| self.profile.get()));
        match target {
            Target::Turn(id) => book.regenerate(&id, &answer, signal, stream).await,
            Target::Question(sent) => {
                self.chat.temporary_session(thread, book).await?;
                let here = RankingOptions { current_page: location_pathname(), ..RankingOptions::default() };
                answer.turn.search = Some(answer.turn.search.unwrap_or_default().or(&here));
                let options = AskOptions {
                    session_id: thread.session_id(),
                    selections: Some(sent.draft.quotes.iter().cloned().map(selected_part).collect()),
                    answer,
                    ..AskOptions::default()
                };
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
