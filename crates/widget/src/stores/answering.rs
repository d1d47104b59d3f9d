//! Gets questions answered, one at a time.

use std::rc::Rc;

use askbook_protocol::{
    AnswerOptions, AskOptions, QuestionContext, RankingOptions, SelectedPart, SelectionPlace, TurnOptions,
};
use js_sys::Promise;
use leptos::prelude::*;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::future_to_promise;
use web_sys::AbortSignal;

use super::chat::Chat;
use super::citations::Citations;
use super::current_book::CurrentBook;
use super::notices::Notices;
use super::scroll::Scroll;
use super::site::{Site, SiteEvent};
use super::stream::Stream;
use crate::api::book::{Answered, Book};
use crate::api::values::{JsResult, detach, done};
use crate::quote::Quote;

enum Request {
    Ask { question: String, quotes: Vec<Quote> },
    Regenerate { turn_id: String, force: bool },
}

/// The queue of requests.
#[derive(Clone, Copy)]
pub struct Answering {
    site: Site,
    book: CurrentBook,
    chat: Chat,
    citations: Citations,
    scroll: Scroll,
    notices: Notices,
    pub is_busy: RwSignal<bool>,
    /// The request that the next one must wait for.
    last: StoredValue<Option<Promise>>,
}

impl Answering {
    pub fn new() -> Self {
        Self {
            site: expect_context(),
            book: expect_context(),
            chat: expect_context(),
            citations: expect_context(),
            scroll: expect_context(),
            notices: expect_context(),
            is_busy: RwSignal::default(),
            last: StoredValue::default(),
        }
    }

    /// Asks, after any answer under way. It resolves to the turn, or rejects if the question is not accepted.
    pub fn ask(self, question: String, quotes: Vec<Quote>) -> Promise {
        self.enqueue(Request::Ask { question, quotes })
    }

    /// Answers a question again, with `force` even if the book does not seem to cover it.
    pub fn regenerate(self, turn_id: String, force: bool) {
        detach(self.enqueue(Request::Regenerate { turn_id, force }));
    }

    fn enqueue(self, request: Request) -> Promise {
        let earlier = self.last.get_value();
        let answered = future_to_promise(async move {
            if let Some(earlier) = earlier {
                _ = done(earlier).await;
            }
            self.serve(request).await
        });
        self.last.set_value(Some(answered.clone()));
        answered
    }

    async fn serve(self, request: Request) -> JsResult<JsValue> {
        let signal = self.chat.new_stop_signal()?;
        self.is_busy.set(true);
        self.notices.clear();
        self.citations.passage.set(None);
        if let Request::Ask { question, .. } = &request {
            self.chat.pending_question.set(question.clone());
            self.scroll.follow();
        }

        let result = self.answer(request, &signal).await;

        self.chat.pending_question.set(String::new());
        self.is_busy.set(false);
        if let Err(error) = &result
            && !signal.aborted()
        {
            self.book.report(error);
        }
        // A change to the element has had to wait for the answer.
        if self.site.element().is_connected() {
            self.book.follow_element();
        }
        result
    }

    async fn answer(self, request: Request, signal: &AbortSignal) -> JsResult<JsValue> {
        let book = self.book.open().await?;
        let stream = Stream::new(self.chat);
        let answered = self.send(&book, request, signal, stream.clone()).await;
        let Answered { turn, original } = answered.inspect_err(|_| stream.finish(None))?;
        stream.finish(Some(turn));
        self.site.emit(SiteEvent::Answer(&original));
        Ok(original)
    }

    async fn send(self, book: &Book, request: Request, signal: &AbortSignal, stream: Rc<Stream>) -> JsResult<Answered> {
        match request {
            Request::Regenerate { turn_id, force } => {
                // What is left out stays as it was, so "this page" is still the one that was open then.
                let turn = TurnOptions { force: force.then_some(true), ..TurnOptions::default() };
                book.regenerate(&turn_id, &AnswerOptions { turn, ..AnswerOptions::default() }, signal, stream).await
            }
            Request::Ask { question, quotes } => {
                let context = QuestionContext {
                    session_id: self.session_id(book).await?,
                    selections: Some(quotes.into_iter().map(selected_part).collect()),
                    ..QuestionContext::default()
                };
                let mut options = AskOptions { context, ..AskOptions::default() };
                options.answer.turn.search =
                    Some(RankingOptions { current_page: location_pathname(), ..Default::default() });
                book.ask(&question, &options, signal, stream).await
            }
        }
    }

    /// The library makes a session when given none, but never a temporary one.
    async fn session_id(self, book: &Book) -> JsResult<Option<String>> {
        match self.chat.session_id.get_untracked() {
            None if self.chat.is_temporary.get_untracked() => Ok(Some(book.sessions().create_temporary().await?)),
            id => Ok(id),
        }
    }
}

fn selected_part(Quote { text, url, title, section, .. }: Quote) -> SelectedPart {
    SelectedPart { text, source: Some(SelectionPlace { url, title, section }) }
}
