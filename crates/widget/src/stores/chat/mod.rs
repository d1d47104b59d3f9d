//! Which conversation is on screen, and which others are still being answered.

mod drawing;
mod restoring;

use std::sync::Arc;

use askbook_protocol::Rating;
use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::Range;

use super::citations::Citations;
use super::current_book::{BookListener, CurrentBook, Task};
use super::draft::{Draft, Sent};
use super::refresher::Refresher;
use super::screens::Screens;
use super::scroll::Scroll;
use super::site::Site;
use super::temporary::Temporary;
use super::thread::{Thread, ThreadState};
use super::transcript::Transcript;
use super::turns::LiveTurn;
use crate::api::book::Book;
use crate::api::bridge::HistoryChange;
use crate::api::values::JsResult;
use crate::browser::dom;
use crate::browser::storage::Storage;

/// Holds the id of this tab's session, or an empty string after "New chat".
const SESSION_KEY: &str = "askbook:session";

/// The conversation on screen.
#[derive(Clone, Copy)]
pub struct Chat {
    site: Site,
    book: CurrentBook,
    screens: Screens,
    citations: Citations,
    scroll: Scroll,
    draft: Draft,
    temporary: Temporary,
    pub transcript: Transcript,
    shown: RwSignal<Thread>,
    reloads: Refresher,
    /// Those with an answer under way, on screen or not.
    pub being_answered: StoredValue<Vec<Thread>>,
}

impl Chat {
    pub fn new() -> Self {
        let book = expect_context::<CurrentBook>();
        let (site, temporary) = (expect_context::<Site>(), expect_context::<Temporary>());
        let chat = Self {
            site,
            book,
            screens: expect_context(),
            citations: expect_context(),
            scroll: expect_context(),
            draft: expect_context(),
            temporary,
            transcript: Transcript::new(),
            shown: RwSignal::new(Thread::new(temporary.is_on())),
            reloads: Refresher::default(),
            being_answered: StoredValue::default(),
        };
        book.add_listener(chat);
        site.listen(&window(), &["pageshow"], move |event| {
            if dom::is_restored(&event) && !Storage::Tab.is_blocked() {
                chat.follow_tab();
            }
        });
        chat
    }

    /// The one on screen.
    pub fn thread(self) -> Thread {
        self.shown.get_untracked()
    }

    /// Its state. Whatever reads it runs again when it changes, or another conversation is shown.
    pub fn state<T>(self, read: fn(&ThreadState) -> T) -> T {
        read(&self.shown.read().state.read())
    }

    pub fn turns(self) -> Vec<LiveTurn> {
        self.shown.read().turns.get()
    }

    /// Whether nothing has been asked.
    pub fn is_empty(self) -> bool {
        self.shown.read().turns.is_empty() && self.state(|it| it.pending_question.is_empty())
    }

    pub fn is_temporary(self) -> bool {
        self.state(|it| it.is_temporary)
    }

    /// Whether an answer is under way in it.
    pub fn is_busy(self) -> bool {
        self.state(|it| it.stopper.is_some())
    }

    /// Shows an empty conversation.
    pub fn start_new(self, is_temporary: bool) {
        self.begin(is_temporary);
        self.show(Thread::new(is_temporary));
        Storage::Tab.write(SESSION_KEY, &"");
        self.screens.show_chat();
    }

    /// Shows a stored conversation, with its answer if one is under way.
    pub fn open_session(self, id: String) {
        let is_it = |thread: &Thread| thread.session_id().as_ref() == Some(&id);
        if !is_it(&self.thread()) {
            let thread = self.being_answered.get_value().into_iter().find(is_it).unwrap_or_else(|| Thread::new(false));
            thread.turns.mark_heard();
            self.begin(false);
            self.show(thread.clone());
            self.enter_session(&thread, id);
            self.reload();
        }
        self.screens.show_chat();
    }

    /// Notes a conversation's session. The one on screen is also noted for this tab's next page.
    pub fn enter_session(self, thread: &Thread, id: String) {
        if *thread == self.thread() && !thread.is_temporary() {
            Storage::Tab.write(SESSION_KEY, &id);
        }
        thread.state.write().session_id = Some(id);
    }

    /// A temporary conversation's session, made if need be. The library itself makes only saved ones.
    pub async fn temporary_session(self, thread: &Thread, book: &Book) -> JsResult<Option<String>> {
        if !thread.is_temporary() {
            return Ok(None);
        }
        if thread.session_id().is_none() {
            self.enter_session(thread, book.sessions().create_temporary().await?);
        }
        Ok(thread.session_id())
    }

    /// Lets go of a question that the library has stored.
    pub fn on_stored(self, sent: Arc<Sent>) {
        spawn_local(async move {
            self.transcript.copied().await;
            self.draft.release(&sent);
            self.draft.clear_doubt();
        });
    }

    /// Records that the reader closed the chat.
    pub fn end_session(self) {
        if let (Some(book), Some(id)) = (self.book.if_open(), self.thread().session_id()) {
            book.sessions().end(&id);
        }
    }

    /// Stops the answers of one session, or of all, before they are deleted.
    pub fn stop_answers(self, session_id: Option<&str>) {
        for thread in self.being_answered.get_value() {
            if session_id.is_none() || thread.session_id().as_deref() == session_id {
                thread.end();
            }
        }
    }

    /// Reads the conversation again, and leaves it if it is gone.
    pub fn reload(self) {
        self.reloads.run(async move || {
            let thread = self.thread();
            let Some(id) = thread.session_id() else { return };
            match async { self.load(&self.book.for_history().await?, &thread, id).await }.await {
                Ok(false) if thread == self.thread() => {
                    self.temporary.begin(thread.is_temporary());
                    self.leave();
                }
                Ok(_) => {}
                Err(error) => self.book.report(&error),
            }
        });
    }

    /// Highlights what a search of the history found, or nothing.
    pub fn mark_match(self, range: Option<&Range>) {
        self.site.bridge().highlight("askbook-match", range.into_iter().cloned().collect());
    }

    /// Rates an answer, or takes the same rating back.
    pub fn rate(self, turn: LiveTurn, rating: Rating) {
        let rating = Some(rating).filter(|&rating| turn.record.read_untracked().rating != Some(rating));
        self.book.run(async move |book| {
            _ = book.sessions().rate(&turn.id, rating, &Default::default()).await?;
            turn.record.write().rating = rating;
            Ok(())
        });
    }

    fn begin(self, is_temporary: bool) {
        if self.temporary.is_on() && !is_temporary {
            self.draft.leave_temporary();
        }
        self.temporary.begin(is_temporary);
    }

    fn show(self, thread: Thread) {
        // Nothing leads back to a temporary chat, so nobody would see the rest of its answer.
        if self.thread().is_temporary() {
            self.thread().end();
        }
        self.shown.set(thread);
        self.citations.clear();
        self.scroll.follow();
    }

    /// Ends the conversation on screen. Only the reader ends temporary chatting, so the next is of the same kind.
    fn leave(self) {
        self.thread().end();
        self.show(Thread::new(self.thread().is_temporary()));
    }
}

impl BookListener for Chat {
    fn opened(&self, book: Book) -> Task {
        Box::pin(self.restore(book))
    }

    fn closed(&self) {
        self.stop_answers(None);
        self.leave();
        self.screens.show_chat();
    }

    fn history_changed(&self, change: &HistoryChange) {
        let thread = self.thread();
        if thread.session_id().is_none_or(|id| change.session_id.as_ref().is_some_and(|changed| *changed != id)) {
            return;
        }
        if thread.is_temporary() {
            let chat = *self;
            self.transcript.copy(move || Some((chat.book.if_open()?.sessions(), chat.thread().session_id()?)));
        } else if change.is_from_other_tab {
            self.reload();
        }
    }
}
