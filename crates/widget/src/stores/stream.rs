//! Puts one answer on screen as it is made.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use askbook_protocol::Turn;
use js_sys::JsString;
use leptos::prelude::*;

use super::chat::Chat;
use super::draft::Sent;
use super::thread::Thread;
use super::turns::{Activity, LiveTurn};
use crate::api::book::AnswerListener;

/// Pieces of an answer that arrive within this time are drawn together.
const FRAME_MS: u32 = 24;
/// Each frame renders the whole text. So that all of them cost in proportion to it, a long one has longer frames.
const CHARS_PER_FRAME_MS: u32 = 100;

/// An answer under way.
pub struct Stream {
    chat: Chat,
    thread: Thread,
    /// A new question, until it is stored.
    sent: RefCell<Option<Arc<Sent>>>,
    shown: RefCell<Option<LiveTurn>>,
    undrawn: RefCell<Option<JsString>>,
}

impl Stream {
    pub fn new(chat: Chat, thread: Thread, sent: Option<Arc<Sent>>) -> Rc<Self> {
        Rc::new(Self { chat, thread, sent: sent.into(), shown: RefCell::default(), undrawn: RefCell::default() })
    }

    /// Ends the stream, with the final turn if there is one.
    pub fn finish(&self, turn: Option<Turn>) {
        if let Some(shown) = self.shown.take() {
            shown.activity.set(Activity::None);
        }
        if let Some(turn) = turn {
            self.thread.turns.show(turn).activity.set(Activity::Answered);
        }
    }

    fn draw(&self) {
        if let (Some(text), Some(shown)) = (self.undrawn.take(), &*self.shown.borrow()) {
            shown.text.set(text.into());
        }
    }
}

impl AnswerListener for Stream {
    fn on_turn(&self, turn: Turn) {
        self.chat.enter_session(&self.thread, turn.session_id.clone());
        let shown = self.thread.turns.show(turn);
        shown.activity.set(Activity::Answering);
        self.shown.replace(Some(shown));
        self.thread.state.write().pending_question.clear();
        if let Some(sent) = self.sent.take() {
            self.chat.on_stored(sent);
        }
    }

    fn on_thinking(&self) {
        if let Some(shown) = &*self.shown.borrow() {
            shown.activity.set(Activity::Thinking);
        }
    }

    fn on_text(self: Rc<Self>, text: JsString) {
        let frame_ms = FRAME_MS.max(text.length() / CHARS_PER_FRAME_MS);
        if self.undrawn.replace(Some(text)).is_none() {
            set_timeout(move || self.draw(), Duration::from_millis(frame_ms.into()));
        }
    }
}
