//! Brings back this tab's conversation, in a new page or in one that returns from the back-forward cache.

use askbook_protocol::Turn;
use leptos::prelude::*;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::future_to_promise;

use super::{Chat, SESSION_KEY};
use crate::api::book::Book;
use crate::api::values::JsResult;
use crate::browser::storage::Storage;
use crate::stores::current_book::BookState;
use crate::stores::thread::Thread;

impl Chat {
    /// Catches up with what the tab's other pages did while this one was in the back-forward cache.
    pub(super) fn follow_tab(self) {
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

    pub(super) async fn restore(self, book: Book) -> JsResult<()> {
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
            if book.sessions().get(&id, Some(1)).await?.and_then(|stored| stored.pop()?.ok()).is_some_and(is_it) {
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
}
