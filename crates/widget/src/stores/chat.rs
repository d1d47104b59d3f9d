//! The conversation on screen: which session it is, and its turns.

use askbook_protocol::{Rating, Turn};
use leptos::prelude::*;
use web_sys::{AbortController, AbortSignal};

use super::citations::Citations;
use super::current_book::{CurrentBook, Follower, Task};
use super::screens::Screens;
use super::scroll::Scroll;
use super::turns::{LiveTurn, Turns};
use crate::api::book::Book;
use crate::api::bridge::HistoryChange;
use crate::api::values::JsResult;
use crate::browser::storage::Storage;
use crate::browser::timer::next_task;

/// Holds the id of this tab's session, or an empty string after "New chat".
const SESSION_KEY: &str = "askbook:session";
/// How many turns that are on screen already are compared with the stored ones in one task.
const COMPARED_PER_TASK: usize = 50;

/// One showing of one conversation. Results that arrive for an earlier one are dropped.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Visit(u32);

/// The conversation on screen.
#[derive(Clone, Copy)]
pub struct Chat {
    book: CurrentBook,
    screens: Screens,
    citations: Citations,
    scroll: Scroll,
    /// There is none until the first question.
    pub session_id: RwSignal<Option<String>>,
    pub is_temporary: RwSignal<bool>,
    pub turns: Turns,
    pub has_damaged_turns: RwSignal<bool>,
    /// A question that is shown before the book has stored it. Empty if there is none.
    pub pending_question: RwSignal<String>,
    visit: StoredValue<Visit>,
    stopper: StoredValue<Option<AbortController>>,
}

impl Chat {
    pub fn new() -> Self {
        let book = expect_context::<CurrentBook>();
        let chat = Self {
            book,
            screens: expect_context(),
            citations: expect_context(),
            scroll: expect_context(),
            session_id: RwSignal::default(),
            is_temporary: RwSignal::default(),
            turns: Turns::default(),
            has_damaged_turns: RwSignal::default(),
            pending_question: RwSignal::default(),
            visit: StoredValue::default(),
            stopper: StoredValue::default(),
        };
        book.add_follower(chat);
        chat
    }

    /// The showing under way.
    pub fn visit(self) -> Visit {
        self.visit.get_value()
    }

    /// Whether nothing has been asked.
    pub fn is_empty(self) -> bool {
        self.turns.is_empty() && self.pending_question.read().is_empty()
    }

    /// Shows an empty conversation.
    pub fn start_new(self, is_temporary: bool) {
        self.clear();
        self.is_temporary.set(is_temporary);
        self.enter_session(None);
        self.screens.show_chat();
    }

    /// Shows a stored conversation.
    pub fn open_session(self, id: String) {
        if self.session_id.read_untracked().as_ref() != Some(&id) {
            self.clear();
            self.enter_session(Some(id));
            self.reload();
        }
        self.screens.show_chat();
    }

    /// Notes which session is on screen, for this tab's next page too.
    pub fn enter_session(self, id: Option<String>) {
        let remembered = id.as_deref().filter(|_| !self.is_temporary.get_untracked());
        Storage::Tab.write(SESSION_KEY, &remembered.unwrap_or_default());
        self.session_id.set(id);
    }

    /// Records that the reader closed the chat.
    pub fn end_session(self) {
        if let (Some(book), Some(id)) = (self.book.if_open(), self.session_id.get_untracked()) {
            book.sessions().end(&id);
        }
    }

    /// Reads the conversation again, and leaves it if it is gone.
    pub fn reload(self) {
        let Some(id) = self.session_id.get_untracked() else { return };
        let visit = self.visit();
        self.book.run(async move |book| {
            if !self.load(&book, id, visit).await? {
                self.clear();
            }
            Ok(())
        });
    }

    /// Rates an answer, or takes the same rating back.
    pub fn rate(self, turn: LiveTurn, rating: Rating) {
        let rating = Some(rating).filter(|&rating| turn.record.read_untracked().rating != Some(rating));
        self.book.run(async move |book| {
            book.sessions().rate(&turn.id, rating).await?;
            turn.record.write().rating = rating;
            Ok(())
        });
    }

    /// The signal for a new answer. It aborts on [`Self::stop_answer`], and when the conversation is left.
    pub fn new_stop_signal(self) -> JsResult<AbortSignal> {
        let stopper = AbortController::new()?;
        let signal = stopper.signal();
        self.stopper.set_value(Some(stopper));
        Ok(signal)
    }

    /// Stops the answer under way. What it has written is kept.
    pub fn stop_answer(self) {
        if let Some(stopper) = self.stopper.get_value() {
            stopper.abort();
        }
    }

    fn clear(self) {
        self.stop_answer();
        self.visit.write_value().0 += 1;
        self.session_id.set(None);
        self.turns.clear();
        self.pending_question.set(String::new());
        self.is_temporary.set(false);
        self.has_damaged_turns.set(false);
        self.citations.clear();
        self.scroll.follow();
    }

    /// Brings back this tab's conversation, or the latest one.
    async fn restore(self, book: Book) -> JsResult<()> {
        let visit = self.visit();
        if self.is_temporary.get_untracked() {
            return Ok(());
        }
        if let Some(id) = Storage::Tab.read::<String>(SESSION_KEY)
            && (id.is_empty() || self.load(&book, id, visit).await?)
        {
            return Ok(());
        }
        if let Some(latest) = book.sessions().latest().await? {
            self.load(&book, latest, visit).await?;
        }
        Ok(())
    }

    /// Shows a session's turns. The result is false if there is no such session.
    async fn load(self, book: &Book, id: String, visit: Visit) -> JsResult<bool> {
        let stored = book.sessions().get(&id).await?;
        if visit != self.visit() {
            return Ok(true);
        }
        let Some(stored) = stored else { return Ok(false) };
        self.enter_session(Some(id));
        self.has_damaged_turns.set(stored.damaged_turns > 0);

        // Newest first and one new turn to a task, so that a long conversation never holds up the page.
        let mut later_id = None;
        for (count, turn) in (1..).zip(stored.newest_first()) {
            let turn: Turn = turn?;
            let later_id = later_id.replace(turn.id.clone());
            if self.turns.merge_stored(turn, later_id.as_deref()) || count % COMPARED_PER_TASK == 0 {
                next_task().await;
            }
            if visit != self.visit() {
                break;
            }
        }
        Ok(true)
    }
}

impl Follower for Chat {
    fn opened(&self, book: Book) -> Task {
        Box::pin(self.restore(book))
    }

    fn closed(&self) {
        self.clear();
        self.screens.show_chat();
    }

    fn history_changed(&self, change: &HistoryChange) {
        let is_shown = change.session_id.is_none() || change.session_id == self.session_id.get_untracked();
        if is_shown && change.is_from_other_tab {
            self.reload();
        }
    }
}
