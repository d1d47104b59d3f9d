//! Puts one answer on screen as it is made.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use askbook_protocol::Turn;
use js_sys::JsString;
use leptos::prelude::*;

use super::chat::{Chat, Visit};
use super::turns::{Activity, LiveTurn};
use crate::api::book::AnswerListener;

/// Pieces of an answer that arrive within this time are drawn together.
const FRAME: Duration = Duration::from_millis(24);

/// An answer under way. It shows nothing once the reader has left its conversation.
pub struct Stream {
    chat: Chat,
    visit: Visit,
    shown: RefCell<Option<LiveTurn>>,
    undrawn: RefCell<Option<JsString>>,
}

impl Stream {
    pub fn new(chat: Chat) -> Rc<Self> {
        Rc::new(Self { chat, visit: chat.visit(), shown: RefCell::default(), undrawn: RefCell::default() })
    }

    /// Ends the stream, with the final turn if there is one.
    pub fn finish(&self, turn: Option<Turn>) {
        if let Some(shown) = self.shown.take() {
            shown.activity.set(Activity::None);
        }
        if let Some(turn) = turn.filter(|_| self.visit == self.chat.visit()) {
            self.chat.turns.show(turn).activity.set(Activity::Answered);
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
        if self.visit == self.chat.visit() {
            self.chat.enter_session(Some(turn.session_id.clone()));
            let shown = self.chat.turns.show(turn);
            shown.activity.set(Activity::Answering);
            self.shown.replace(Some(shown));
            self.chat.pending_question.set(String::new());
        }
    }

    fn on_thinking(&self) {
        if let Some(shown) = &*self.shown.borrow() {
            shown.activity.set(Activity::Thinking);
        }
    }

    fn on_text(self: Rc<Self>, text: JsString) {
        if self.undrawn.replace(Some(text)).is_none() {
            set_timeout(move || self.draw(), FRAME);
        }
    }
}
