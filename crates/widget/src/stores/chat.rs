//! Which conversation is on screen, and which others are still being answered.

use std::sync::Arc;

use askbook_protocol::{Rating, Turn};
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::future_to_promise;
use web_sys::Range;

use super::citations::Citations;
use super::current_book::{BookListener, BookState, CurrentBook, Task};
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
use crate::browser::storage::Storage;
use crate::browser::timer::{next_microtask, next_task};

/// Holds the id of this tab's session, or an empty string after "New chat".
const SESSION_KEY: &str = "askbook:session";
/// A long conversation is drawn from its end, this many turns at a time, as the reader scrolls up.
const TURNS_AT_A_TIME: usize = 20;
const TURNS_PER_FRAME: usize = 4;
/// How many turns that are on screen already are compared with the stored ones in one task.
const COMPARED_PER_TASK: usize = 50;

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
            let is_restored = js_sys::Reflect::get(&event, &"persisted".into()).is_ok_and(|it| it.is_truthy());
            if is_restored && !Storage::Tab.is_blocked() {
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

    /// Draws more of a long conversation, if the reader is near the top of what is drawn.
    pub fn show_earlier(self) {
        let thread = self.thread();
        if !thread.has_earlier() || thread.state.read_untracked().is_drawing_earlier || !self.scroll.is_near_start() {
            return;
        }
        thread.state.write().is_drawing_earlier = true;
        spawn_local(async move {
            for _ in (0..TURNS_AT_A_TIME / TURNS_PER_FRAME).take_while(|_| thread == self.thread()) {
                let drawn = self.scroll.keep_place();
                for _ in 0..TURNS_PER_FRAME {
                    thread.draw_earlier();
                    // Given several new rows at the top at once, Leptos would move every other row.
                    next_microtask().await;
                }
                drawn.await;
            }
            thread.state.write().is_drawing_earlier = false;
            self.show_earlier();
        });
    }

    /// Draws the conversation that was just opened as far back as a turn.
    pub async fn draw_back_to(self, turn_id: &str) {
        let thread = self.thread();
        self.reloads.finished().await;
        while thread.state.read_untracked().is_drawing_earlier {
            next_task().await;
        }
        if untrack(|| thread.turns.get()).iter().any(|turn| turn.id == turn_id) {
            return;
        }
        thread.state.write().is_drawing_earlier = true;
        for count in 1.. {
            if thread != self.thread()
                || !thread.has_earlier()
                || thread.turns.first_drawn_id().as_deref() == Some(turn_id)
            {
                break;
            }
            thread.draw_earlier();
            if count % TURNS_AT_A_TIME == 0 { next_task().await } else { next_microtask().await }
        }
        thread.state.write().is_drawing_earlier = false;
    }

    /// Highlights what a search of the history found, or nothing.
    pub fn mark_match(self, range: Option<&Range>) {
        self.site.bridge().highlight("askbook-match", range);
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

    /// Catches up with what the tab's other pages did while this one was in the back-forward cache.
    fn follow_tab(self) {
        let (key, session_id) = (self.temporary.key(), self.thread().session_id().unwrap_or_default());
        self.temporary.resume();
        self.draft.resume();
        self.being_answered.get_value().iter().for_each(Thread::stop);
        let is_temporary = self.temporary.is_on();
        let is_same = key == self.temporary.key()
            && (is_temporary || Storage::Tab.read::<String>(SESSION_KEY).unwrap_or_default() == session_id);
        if !is_same {
            self.show(Thread::new(is_temporary));
        }
        // A book that is yet to open restores the chat when it does. Leaving the page may have made that fail.
        if self.book.status.read_untracked().is_none() {
            if matches!(self.book.state.get_untracked(), BookState::Failed(_)) {
                self.book.wake();
            }
            return;
        }
        let restored = future_to_promise(async move {
            if is_same && !is_temporary && !session_id.is_empty() {
                self.reload();
            } else if let Err(error) = async { self.restore(self.book.open().await?).await }.await {
                self.book.report(&error);
            }
            Ok(JsValue::UNDEFINED)
        });
        self.thread().state.write().last_request = Some(restored);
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

    async fn restore(self, book: Book) -> JsResult<()> {
        self.load_own(&book).await?;
        self.resolve_doubt(&book).await
    }

    /// Takes a question out of the composer if the history proves to have it.
    async fn resolve_doubt(self, book: &Book) -> JsResult<()> {
        let (thread, Some((sent, at))) = (self.thread(), self.draft.in_doubt()) else { return Ok(()) };
        // The library tidies a question's spaces.
        let letters = |text: &str| text.replace(|c: char| !c.is_alphanumeric(), "");
        let is_it = |turn: Turn| turn.asked_at as f64 >= at && letters(&turn.question) == letters(&sent.question);
        for id in [thread.session_id(), book.sessions().latest().await?].into_iter().flatten() {
            if book.sessions().get(&id).await?.and_then(|stored| stored.pop()?.ok()).is_some_and(is_it) {
                self.draft.set(self.draft.get().without(&sent.draft));
                if thread.session_id().is_none() && !thread.is_temporary() {
                    self.load(book, &thread, id).await?;
                }
                break;
            }
        }
        self.draft.clear_doubt();
        Ok(())
    }

    /// Brings back this tab's conversation, or the latest one.
    async fn load_own(self, book: &Book) -> JsResult<()> {
        let thread = self.thread();
        let own = if thread.is_temporary() {
            Some(self.transcript.restore(book.sessions()).await?)
        } else {
            Storage::Tab.read::<String>(SESSION_KEY)
        };
        if let Some(id) = own
            && (id.is_empty() || self.load(book, &thread, id).await?)
        {
            return Ok(());
        }
        if let Some(latest) = book.sessions().latest().await? {
            self.load(book, &thread, latest).await?;
        }
        Ok(())
    }

    /// Gives `thread` a session's latest turns, and renews any that it has. The result is false if there is no such session.
    async fn load(self, book: &Book, thread: &Thread, id: String) -> JsResult<bool> {
        let Some(stored) = book.sessions().get(&id).await? else { return Ok(false) };
        self.enter_session(thread, id);
        thread.state.write().has_damaged_turns = stored.damaged_turns > 0;
        thread.state.write().earlier = None;

        // Newest first and one new turn to a task, so that the page is never held up.
        let (mut later_id, mut oldest_shown, mut count) = (None, thread.turns.oldest_id(), 0);
        while (count < TURNS_AT_A_TIME || oldest_shown.is_some())
            && *thread == self.thread()
            && let Some(turn) = stored.pop()
        {
            let turn = turn?;
            count += 1;
            oldest_shown.take_if(|id| *id == turn.id);
            let later_id = later_id.replace(turn.id.clone());
            if thread.turns.merge_stored(turn, later_id.as_deref()) || count % COMPARED_PER_TASK == 0 {
                next_task().await;
            }
        }
        thread.state.write().earlier = Some(stored);
        self.show_earlier();
        Ok(true)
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
