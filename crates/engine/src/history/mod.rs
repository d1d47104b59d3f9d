//! Conversations: what is recorded, and how it is listed, changed, exported and imported.

mod answering;
mod markdown;
mod merging;
mod recent;
mod rewrites;
mod rows;
mod search;
mod sessions;
mod summary;
mod transfer;
mod turns;
mod validation;

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::future::ready;

use askbook_protocol::{Problem, Turn};
use futures_util::future::LocalBoxFuture;

use crate::store::{FallbackStore, MemoryStore, Store, Table};
pub(crate) use rewrites::written_at;

/// What history needs from the program around it.
pub trait Environment {
    /// Milliseconds since 1970.
    fn now(&self) -> u64;

    /// A new UUID.
    fn new_id(&self) -> String;

    /// Whether any tab holds the lock of this turn, if that can be known.
    fn is_live<'a>(&'a self, turn: &'a Turn) -> LocalBoxFuture<'a, Option<bool>>;

    /// Keeps other tabs from answering a turn until the result is dropped. `None` means that one already is.
    fn lock<'a>(&'a self, _turn_id: &'a str) -> LocalBoxFuture<'a, Option<Box<dyn Any>>> {
        Box::pin(ready(Some(Box::new(()) as Box<dyn Any>)))
    }

    /// Announces a change to a session after `ms`, when a turn of it that seems alive must be looked at again.
    fn recheck_after(&self, _session_id: &str, _ms: u32) {}

    /// Announces that a session has changed, or any number of them. Other tabs are told if the change is `shared`.
    fn changed(&self, session_id: Option<&str>, shared: bool);
}

/// One user's conversations about one book.
pub struct History {
    store: FallbackStore,
    temporary: MemoryStore,
    user_id: Option<String>,
    environment: Box<dyn Environment>,
    last_timestamp: Cell<u64>,
    /// The ids of the turns that are being answered here.
    answering: RefCell<Vec<String>>,
    /// By session, what searches have read of its turns.
    search_texts: RefCell<BTreeMap<String, search::SearchText>>,
    /// The id of the session that was last read or asked in, where a turn is looked for first.
    current_session: RefCell<String>,
}

impl History {
    /// History in `store`, which must hold no other user's or book's.
    pub fn new(store: FallbackStore, user_id: Option<String>, environment: Box<dyn Environment>) -> Self {
        let (temporary, last_timestamp, answering, search_texts, current_session) = Default::default();
        Self { store, temporary, user_id, environment, last_timestamp, answering, search_texts, current_session }
    }

    /// Reads from the store once, so that any trouble with it is known before the first question.
    pub async fn check_storage(&self) {
        let _ = self.store.read(Table::Sessions, "/").await;
    }

    fn is_temporary(&self, session_id: &str) -> bool {
        !self.temporary.rows(Table::Sessions, &rows::session_key(session_id)).is_empty()
    }

    fn persistent(&self) -> &dyn Store {
        &self.store
    }

    fn store_of(&self, session_id: &str) -> &dyn Store {
        if self.is_temporary(session_id) { &self.temporary } else { &self.store }
    }

    /// The time of a reader's action. No two are equal, so that "newest first" is always one order.
    fn timestamp(&self) -> u64 {
        self.last_timestamp.set(self.environment.now().max(self.last_timestamp.get() + 1));
        self.last_timestamp.get()
    }

    /// Tells this tab and the others that a session has changed.
    pub fn announce(&self, session_id: &str) {
        self.environment.changed(Some(session_id), !self.is_temporary(session_id));
    }
}

fn session_not_found() -> Problem {
    Problem::new("session_not_found", "There is no such conversation. It may have been deleted: start a new one.")
}
