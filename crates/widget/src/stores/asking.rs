//! The reader's ways to ask: by typing, with a ready-made question, or again. Each declines during an answer.

use askbook_protocol::{AnswerOptions, Turn, TurnOptions};
use leptos::prelude::*;

use super::answering::Answering;
use super::chat::Chat;
use super::draft::Draft;
use super::focus::{Focus, focus_when_drawn};
use super::labels::Labels;
use super::turns::LiveTurn;
use crate::api::values::detach;
use crate::quote;
use crate::unsent::Unsent;

/// The ready-made question that starts a quiz.
pub const QUIZ: &str = "study.quiz";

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
        self.send_with_quotes(question, typed, AnswerOptions::default())
    }

    /// Asks a ready-made question about the quotes: `explain`, `simplify`, `example` or [`QUIZ`].
    pub fn send_ready_made(self, action: &str) {
        let focus = quote::focus(&self.draft.quotes.read(), "");
        let key = format!("{action}{}", if focus.is_empty() { "Question" } else { "Focus" });
        let question = self.labels.fill(&key, &[("focus", &focus)]);
        let mut options = AnswerOptions::default();
        options.turn.quiz = (action == QUIZ).then_some(true);
        self.send_with_quotes(question.clone(), question, options);
    }

    /// Asks about the attached quotes, if any, and says whether it did.
    pub fn send(self, question: String) -> bool {
        self.send_with_quotes(question.clone(), question, AnswerOptions::default())
    }

    /// Asks without the draft's quotes, after any answer under way.
    pub fn send_alone(self, question: String) {
        self.send_with(question, AnswerOptions::default());
    }

    /// The same, with options.
    pub fn send_with(self, question: String, options: AnswerOptions) {
        self.ask(question.clone(), Unsent::of(question), options);
    }

    /// Sends a choice that `turn` offered. If that was answered from its quotes alone, so is this.
    pub fn follow_up(self, text: String, turn: &Turn) {
        self.ask(text.clone(), Unsent { text, quotes: quote::kept_after(turn) }, AnswerOptions::default());
    }

    fn send_with_quotes(self, question: String, text: String, options: AnswerOptions) -> bool {
        if self.is_busy() {
            return false;
        }
        let quotes = std::mem::take(&mut *self.draft.quotes.write());
        self.ask(question, Unsent { text, quotes }, options);
        true
    }

    /// If the question is not accepted, `draft` goes back into the composer.
    fn ask(self, question: String, draft: Unsent, options: AnswerOptions) {
        self.focus.return_to_chat();
        detach(self.answering.ask(question, draft, options, Draft::put_back));
    }

    /// Answers a question again. With `force` it goes further than last time: from a selection to the whole book, or
    /// else beyond what the book seems to cover.
    pub fn again(self, turn_id: String, force: bool) {
        if self.is_busy() {
            return;
        }
        let mut options = TurnOptions::default();
        if force {
            let is_it = |turn: &LiveTurn| turn.id == turn_id && turn.record.read().is_selection_only();
            if self.chat.turns().iter().any(is_it) {
                options.selection_only = Some(false);
            } else {
                options.force = Some(true);
            }
        }
        self.focus.return_to_chat();
        self.answering.regenerate(turn_id, options);
    }
}
