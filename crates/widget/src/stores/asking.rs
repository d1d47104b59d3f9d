//! The reader's ways to ask: by typing, with a ready-made question, or again. Each declines during an answer.

use leptos::prelude::*;

use super::answering::Answering;
use super::chat::Chat;
use super::draft::Draft;
use super::focus::{Focus, focus_when_drawn};
use super::labels::Labels;
use crate::api::values::detach;
use crate::quote;
use crate::unsent::Unsent;

/// The actions that send a question.
#[derive(Clone, Copy)]
pub struct Asking {
    answering: Answering,
    chat: Chat,
    draft: Draft,
    labels: Labels,
    focus: Focus,
}

impl Asking {
    pub fn new() -> Self {
        Self {
            answering: expect_context(),
            chat: expect_context(),
            draft: expect_context(),
            labels: expect_context(),
            focus: expect_context(),
        }
    }

    /// Whether an answer is under way in the conversation on screen.
    pub fn is_busy(self) -> bool {
        self.chat.is_busy()
    }

    /// Sends what the reader has typed and attached.
    pub fn send_draft(self) {
        let typed = self.draft.text.read().trim().to_owned();
        if typed.is_empty() {
            focus_when_drawn(self.focus.question_field);
        } else if self.send_typed(typed) {
            self.draft.text.set(String::new());
        }
    }

    /// Asks in the reader's words about the attached quotes, if any, and says whether it did.
    pub fn send_typed(self, typed: String) -> bool {
        let focus = quote::focus(&self.draft.quotes.read(), &typed);
        let question = if focus.is_empty() {
            typed.clone()
        } else {
            self.labels.fill("focusQuestion", &[("focus", &focus), ("question", &typed)])
        };
        self.send_with_quotes(question, typed)
    }

    /// Asks a ready-made question about the quotes: `explain`, `simplify` or `example`.
    pub fn send_ready_made(self, action: &str) {
        let focus = quote::focus(&self.draft.quotes.read(), "");
        let key = format!("{action}{}", if focus.is_empty() { "Question" } else { "Focus" });
        self.send(self.labels.fill(&key, &[("focus", &focus)]));
    }

    /// Asks about the attached quotes, if any, and says whether it did.
    pub fn send(self, question: String) -> bool {
        self.send_with_quotes(question.clone(), question)
    }

    /// Asks without the draft's quotes, after any answer under way.
    pub fn send_alone(self, question: String) {
        self.ask(question.clone(), Unsent::of(question));
    }

    fn send_with_quotes(self, question: String, text: String) -> bool {
        if self.is_busy() {
            return false;
        }
        let quotes = std::mem::take(&mut *self.draft.quotes.write());
        self.ask(question, Unsent { text, quotes });
        true
    }

    /// If the question is not accepted, `draft` goes back into the composer.
    fn ask(self, question: String, draft: Unsent) {
        self.focus.return_to_chat();
        detach(self.answering.ask(question, draft, Draft::put_back));
    }

    /// Answers a question again, with `force` even if the book does not seem to cover it.
    pub fn again(self, turn_id: String, force: bool) {
        if !self.is_busy() {
            self.focus.return_to_chat();
            self.answering.regenerate(turn_id, force);
        }
    }
}
