//! What a reader can do with a whole page: take a quiz on it, or have it translated or adapted.

use askbook_protocol::{AnswerOptions, Quiz, RankingOptions};
use leptos::prelude::*;
use serde::Deserialize;

use super::asking::Asking;
use super::chat::Chat;
use super::handover;
use super::labels::Labels;
use super::layout::Layout;
use super::model::Model;
use super::notices::{Notice, Notices};
use super::reading::{Reading, Request};
use super::screens::Screens;
use super::site::Site;

/// One of them.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Quiz,
    Translate,
    Adapt,
}

/// Starts them.
#[derive(Clone, Copy)]
pub struct Study {
    asking: Asking,
    chat: Chat,
    labels: Labels,
    model: Model,
    notices: Notices,
    reading: Reading,
    screens: Screens,
}

impl Study {
    pub fn new() -> Self {
        let study = Self {
            asking: expect_context(),
            chat: expect_context(),
            labels: expect_context(),
            model: expect_context(),
            notices: expect_context(),
            reading: expect_context(),
            screens: expect_context(),
        };
        // A reader who reloads during a quiz would take it for lost.
        let layout = expect_context::<Layout>();
        expect_context::<Site>().listen(&window(), &["pagehide"], move |_| {
            if untrack(|| layout.is_open() && study.is_quizzing()) {
                handover::leave_if_none(handover::Note::default());
            }
        });
        study
    }

    /// Whether the chat ends in a question of a quiz.
    pub fn is_quizzing(self) -> bool {
        self.chat.turns().last().is_some_and(|turn| turn.record.read().quiz.as_ref().is_some_and(Quiz::is_open))
    }

    /// Starts an action. By default it is for the open page, in the reader's language.
    pub fn start(self, action: Action, request: Request) {
        match action {
            Action::Quiz => self.quiz(request.page),
            Action::Translate | Action::Adapt => {
                self.reading.open(Request { adapt: action == Action::Adapt, ..request })
            }
        }
    }

    fn quiz(self, page: Option<String>) {
        self.screens.show_chat();
        self.model.reload_choice();
        if !self.model.is_present() {
            let title = self.labels.get("study.needsModel");
            return self.notices.shown.set(Some(Notice {
                title,
                offers_settings: true,
                is_error: true,
                ..Notice::default()
            }));
        }
        let mut options = AnswerOptions::default();
        options.turn.quiz = Some(true);
        options.turn.search = Some(RankingOptions { current_page: page, ..RankingOptions::default() });
        self.asking.send_with(self.labels.get("study.quizPage"), options);
    }
}
