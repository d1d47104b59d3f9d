//! The reader's ways to ask: by typing, with a ready-made question, or again. Each declines during an answer.

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::answering::Answering;
use super::chat::Chat;
use super::draft::Draft;
use super::focus::{Focus, focus_when_drawn};
use super::labels::Labels;
use crate::api::values::done;
use crate::quote::{self, Quote};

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
        let focus = quote::focus(&self.draft.quotes.read(), &typed);
        if typed.is_empty() {
            return focus_when_drawn(self.focus.question_field);
        }
        let question = if focus.is_empty() {
            typed
        } else {
            self.labels.fill("focusQuestion", &[("focus", &focus), ("question", &typed)])
        };
        if self.send(question) {
            self.draft.text.set(String::new());
        }
    }

    /// Asks a ready-made question about the quotes: `explain`, `simplify` or `example`.
    pub fn send_ready_made(self, action: &str) {
        let focus = quote::focus(&self.draft.quotes.read(), "");
        let key = format!("{action}{}", if focus.is_empty() { "Question" } else { "Focus" });
        self.send(self.labels.fill(&key, &[("focus", &focus)]));
    }

    /// Asks about the attached quotes, if any, and says whether it did. If the book refuses, the draft comes back.
    pub fn send(self, question: String) -> bool {
        if self.is_busy() {
            return false;
        }
        let text = self.draft.text.get();
        let quotes = std::mem::take(&mut *self.draft.quotes.write());
        self.ask(question, quotes, text);
        true
    }

    /// Asks without the draft's quotes, after any answer under way.
    pub fn send_alone(self, question: String) {
        self.ask(question.clone(), Vec::new(), question);
    }

    /// If the question is not accepted, `text` and the quotes go back into the composer.
    fn ask(self, question: String, quotes: Vec<Quote>, text: String) {
        self.focus.return_to_chat();
        let answered = self.answering.ask(question, quotes.clone());
        spawn_local(async move {
            if done(answered).await.is_err() {
                self.draft.put_back(text, quotes);
            }
        });
    }

    /// Answers a question again, with `force` even if the book does not seem to cover it.
    pub fn again(self, turn_id: String, force: bool) {
        if !self.is_busy() {
            self.focus.return_to_chat();
            self.answering.regenerate(turn_id, force);
        }
    }
}
