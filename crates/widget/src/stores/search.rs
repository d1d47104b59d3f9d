//! The search box: what is typed in it, what that finds, and what the reader does with a row.

use askbook_protocol::{Problem, RankingOptions};
use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::{HtmlDialogElement, HtmlInputElement};

use super::answering::Answering;
use super::chat::Chat;
use super::current_book::CurrentBook;
use super::dialog::Dialog;
use super::draft::Draft;
use super::focus::Focus;
use super::landing::Destination;
use super::navigation::Navigation;
use super::refresher::Refresher;
use super::site::Site;
use crate::api::values::{JsResult, done, from_js, problem_of};
use crate::browser::storage::Storage;
use crate::results::{self, Group, Row};

const MOST_HITS: usize = 12;
const MOST_HITS_OF_A_PAGE: usize = 3;
/// About two lines.
const SNIPPET_CHARS: usize = 150;
const MOST_RECENT: usize = 6;

/// What a row stands for.
#[derive(Clone, PartialEq)]
pub enum Choice {
    Place(Row),
    Recent(String),
    Ask,
}

/// What was found, and for which text.
#[derive(Clone, Default, PartialEq)]
pub struct Outcome {
    pub text: String,
    pub groups: Vec<Group>,
    pub problem: Option<Problem>,
}

/// The box. `www/src/search.ts` makes its dialog and its field, which take the reader's keys before any wasm has loaded.
#[derive(Clone, Copy)]
pub struct Search {
    site: Site,
    book: CurrentBook,
    chat: Chat,
    chat_dialog: Dialog,
    answering: Answering,
    draft: Draft,
    focus: Focus,
    navigation: Navigation,
    frame: StoredValue<(HtmlDialogElement, HtmlInputElement)>,
    pub text: RwSignal<String>,
    pub outcome: RwSignal<Outcome>,
    pub recent: RwSignal<Vec<String>>,
    /// The position among [`Self::choices`] of the row that Enter takes.
    pub active: RwSignal<usize>,
    /// Enter came before the results did.
    owes_choice: StoredValue<bool>,
    refresher: Refresher,
}

impl Search {
    pub fn new(dialog: HtmlDialogElement, field: HtmlInputElement) -> Self {
        Self {
            site: expect_context(),
            book: expect_context(),
            chat: expect_context(),
            chat_dialog: expect_context(),
            answering: expect_context(),
            draft: expect_context(),
            focus: expect_context(),
            navigation: Navigation::new(),
            frame: StoredValue::new((dialog, field)),
            text: RwSignal::default(),
            outcome: RwSignal::default(),
            recent: RwSignal::default(),
            active: RwSignal::default(),
            owes_choice: StoredValue::default(),
            refresher: Refresher::default(),
        }
    }

    pub fn field(self) -> HtmlInputElement {
        self.frame.get_value().1
    }

    pub fn close(self) {
        self.frame.get_value().0.close();
    }

    /// Searches for what the field holds.
    pub fn refresh(self) {
        self.text.set(self.field().value().trim_start().to_owned());
        self.recent.set(Storage::Device.read(&self.recent_key()).unwrap_or_default());
        self.active.set(0);
        self.owes_choice.set_value(false);
        self.refresher.run(async move || {
            let text = self.text.get_untracked();
            let (groups, problem) = match self.look_up(&text).await {
                Ok(groups) => (groups, None),
                Err(error) => (Vec::new(), Some(problem_of(&error))),
            };
            let has_failed = problem.is_some();
            self.outcome.set(Outcome { text, groups, problem });
            if self.owes_choice.get_value() && !has_failed && self.frame.read_value().0.open() {
                untrack(|| self.choose_active());
            }
        });
    }

    async fn look_up(self, text: &str) -> JsResult<Vec<Group>> {
        let options = RankingOptions {
            top_k: Some(MOST_HITS),
            max_chunks_per_document: Some(MOST_HITS_OF_A_PAGE),
            snippet_chars: Some(SNIPPET_CHARS),
            filter: from_js(self.site.bridge().filter()).ok(),
            current_page: location_pathname(),
        };
        Ok(results::groups(&self.book.open().await?.lookup(text, &options).await?))
    }

    /// Whether the rows on screen are those of an earlier text.
    pub fn is_waiting(self) -> bool {
        self.outcome.read().text != *self.text.read()
    }

    /// The rows on screen, in order.
    pub fn choices(self) -> Vec<Choice> {
        if self.text.read().is_empty() {
            return self.recent.get().into_iter().map(Choice::Recent).collect();
        }
        let rows = self.outcome.get().groups.into_iter().flat_map(|group| group.rows);
        rows.map(Choice::Place).chain([Choice::Ask]).collect()
    }

    /// Moves the active row down, or up, and around at the ends.
    pub fn step(self, is_down: bool) {
        let count = self.choices().len().max(1);
        self.active.set((self.active.get() + if is_down { 1 } else { count - 1 }) % count);
    }

    /// Takes the active row, as soon as the rows are those of the text.
    pub fn choose_active(self) {
        let must_wait = self.is_waiting() && !self.text.read().is_empty();
        self.owes_choice.set_value(must_wait);
        if let Some(choice) = self.choices().into_iter().nth(self.active.get()).filter(|_| !must_wait) {
            self.choose(choice);
        }
    }

    pub fn choose(self, choice: Choice) {
        let text = self.text.read().trim().to_owned();
        match choice {
            Choice::Recent(text) => {
                self.field().set_value(&text);
                self.refresh();
            }
            Choice::Place(Row { url, passage, target, .. }) if !url.is_empty() => {
                self.finish(text);
                self.navigation.open_in_book(Destination { url, passage, start: target.start, end: target.end });
            }
            // A passage that has no page can still be quoted in the chat.
            Choice::Place(_) | Choice::Ask => {
                self.finish(text.clone());
                self.ask(text);
            }
        }
    }

    pub fn forget_recent(self) {
        Storage::Device.remove(&self.recent_key());
        self.refresh();
    }

    fn ask(self, question: String) {
        self.chat_dialog.open();
        self.focus.return_to_chat();
        let answered = self.answering.ask(question.clone(), Vec::new());
        spawn_local(async move {
            if done(answered).await.is_err() {
                self.draft.put_back(question, Vec::new());
            }
        });
    }

    /// Closes the box, and keeps `text` among the recent searches unless the reader wants nothing saved.
    fn finish(self, text: String) {
        if !self.chat.is_temporary() {
            let others = self.recent.get().into_iter().filter(|other| *other != text);
            let recent: Vec<String> = [text.clone()].into_iter().chain(others).take(MOST_RECENT).collect();
            Storage::Device.write(&self.recent_key(), &recent);
        }
        self.field().set_value("");
        self.close();
    }

    fn recent_key(self) -> String {
        format!("askbook:searches:{}", self.site.bridge().history_name())
    }
}
