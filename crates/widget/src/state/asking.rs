//! Asking, regenerating and stopping.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use js_sys::Promise;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{AbortController, AbortSignal};

use super::{Entry, Quote, State, quotes};
use crate::api::Turn;
use crate::{dom, js};

/// Pieces of an answer that arrive within this many milliseconds are drawn together.
const FRAME_MS: i32 = 24;

enum Request {
    Ask { question: String, quotes: Vec<Quote> },
    Regenerate { turn_id: String, force: bool },
}

/// What the callbacks of one request share.
#[derive(Default)]
struct Progress {
    entry: RefCell<Option<Arc<Entry>>>,
    undrawn: RefCell<Option<JsValue>>,
}

impl State {
    /// Sends what the reader has typed and attached.
    pub fn send(&'static self) {
        let typed = self.draft.get_untracked().trim().to_owned();
        let focus = quotes::focus(&self.quotes.get_untracked());
        if typed.is_empty() {
            self.focus("textarea");
        } else if focus.is_empty() || typed.contains(&focus) {
            self.submit(typed, true);
        } else {
            self.submit(self.fill("focusQuestion", &[("focus", &focus), ("question", &typed)]), true);
        }
    }

    /// Asks about the attached quotes, if any. A question that is refused goes back into the field with them.
    pub fn submit(&'static self, question: String, from_draft: bool) {
        if self.chat.busy.get_untracked() {
            return;
        }
        let (draft, quotes) = (self.draft.get_untracked(), self.quotes.get_untracked());
        if from_draft {
            self.draft.set(String::new());
        }
        self.quotes.set(Vec::new());
        self.focus_field();
        let answer = js::wait(self.ask(question, quotes.clone()));
        self.spawn(async move {
            if answer.await.is_err() {
                if self.draft.get_untracked().is_empty() {
                    self.draft.set(draft);
                }
                self.quotes.set([quotes, self.quotes.get_untracked()].concat());
            }
            Ok(())
        });
    }

    /// Asks, after any answer under way. It resolves to the turn, or rejects if the question is not accepted.
    pub fn ask(&'static self, question: String, quotes: Vec<Quote>) -> Promise {
        self.enqueue(Request::Ask { question, quotes })
    }

    /// Answers a question again, with `force` even if the book does not seem to cover it.
    pub fn regenerate(&'static self, entry: &Entry, force: bool) {
        if !self.chat.busy.get_untracked() {
            self.focus_field();
            js::detach(self.enqueue(Request::Regenerate { turn_id: entry.id.clone(), force }));
        }
    }

    /// Stops the answer under way. What it has written is kept.
    pub fn stop(&self) {
        if let Some(stopper) = self.chat.stopper.take() {
            stopper.abort();
        }
    }

    fn enqueue(&'static self, request: Request) -> Promise {
        let earlier = self.chat.queue.take();
        let answered = js::promise(async move {
            if let Some(earlier) = earlier {
                _ = js::wait(earlier).await;
            }
            let stopper = AbortController::new()?;
            let signal = stopper.signal();
            self.chat.stopper.replace(Some(stopper));
            self.chat.busy.set(true);
            self.notice.set(None);
            self.passage.set(None);

            let result = self.answer(request, &signal).await;

            self.chat.pending.set(String::new());
            self.chat.busy.set(false);
            if let Err(error) = &result
                && !signal.aborted()
            {
                self.report(error);
            }
            if self.host.is_connected() {
                self.follow_book();
            }
            result
        });
        self.chat.queue.replace(Some(answered.clone()));
        answered
    }

    async fn answer(&'static self, request: Request, signal: &AbortSignal) -> Result<JsValue, JsValue> {
        let chat = &self.chat;
        if let Request::Ask { question, .. } = &request {
            chat.pending.set(question.clone());
            self.frame.following.set(true);
        }
        let book = self.book().await?;
        let generation = chat.generation.get();
        let progress = Rc::new(Progress::default());
        let options = self.answer_options(&progress, generation, signal);
        let result = js::wait(match request {
            Request::Ask { question, quotes } => {
                let mut session_id = chat.session_id.get_untracked();
                if session_id.is_empty() && chat.temporary.get_untracked() {
                    let session = js::wait(book.sessions().create(&js::object(&[("temporary", true.into())]))).await?;
                    session_id = js::string(&session, "id");
                }
                if !session_id.is_empty() {
                    js::set(&options, "sessionId", &session_id.into());
                }
                quotes::add_to_options(&quotes, &options);
                book.ask(&question, &options)
            }
            Request::Regenerate { turn_id, force } => {
                if force {
                    js::set(&options, "force", &true.into());
                }
                book.regenerate(&turn_id, &options)
            }
        })
        .await;

        if let Some(entry) = progress.entry.take() {
            entry.running.set(false);
        }
        let turn: Turn = result?.unchecked_into();
        if generation == chat.generation.get() {
            self.show_turn(&turn);
            let id = turn.id();
            let is_whole_at_once = turn.kind() != "generated";
            js::after(0, move || crate::ui::finish_turn(self, &id, is_whole_at_once));
        }
        self.emit("askbook:answer", js::object(&[("turn", turn.clone().into())]));
        Ok(turn.into())
    }

    fn answer_options(&'static self, progress: &Rc<Progress>, generation: u32, signal: &AbortSignal) -> JsValue {
        let [for_turn, for_text, for_thinking] = [(); 3].map(|()| progress.clone());
        let on_turn = js::callback(move |turn, _| {
            if generation == self.chat.generation.get() {
                let turn: Turn = turn.unchecked_into();
                let entry = self.show_turn(&turn);
                entry.running.set(true);
                entry.thinking.set(false);
                for_turn.entry.replace(Some(entry));
                self.chat.pending.set(String::new());
                self.enter_session(turn.session_id());
            }
        });
        let on_text = js::callback(move |_, text| {
            if for_text.undrawn.replace(Some(text)).is_none() {
                let progress = for_text.clone();
                js::after(FRAME_MS, move || {
                    if let (Some(text), Some(entry)) = (progress.undrawn.take(), &*progress.entry.borrow()) {
                        entry.text.set(text.as_string().unwrap_or_default());
                    }
                });
            }
        });
        let on_thinking = js::callback(move |_, _| {
            if let Some(entry) = &*for_thinking.entry.borrow() {
                entry.thinking.set(true);
            }
        });
        js::object(&[
            ("signal", signal.into()),
            ("search", js::object(&[("currentPage", dom::here().pathname().into())])),
            ("onTurn", on_turn),
            ("onText", on_text),
            ("onThinking", on_thinking),
        ])
    }
}
