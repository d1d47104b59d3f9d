//! Conversations: what is recorded, and how it is listed, changed, exported and imported.

mod markdown;
mod records;
mod rows;
mod sessions;
mod summary;
mod transfer;
mod turns;

use std::cell::Cell;
use std::pin::Pin;

use askbook_core::{Problem, to_json};
pub use records::{AnswerKind, Mode, Rating, Reference, ReferenceKind, Session, State, Status, Turn};
pub use sessions::{ListOptions, SessionChanges};
pub use summary::{CitedPassage, Summary, UncoveredQuestion};
pub use transfer::{ExportFormat, Imported};

use crate::store::{FallbackStore, MemoryStore, Store, Table};

/// What history needs from the program around it.
pub trait Surroundings {
    /// Milliseconds since 1970.
    fn now(&self) -> u64;

    /// A new UUID.
    fn new_id(&self) -> String;

    /// Whether any tab is answering this turn, if that can be known.
    fn is_live<'a>(&'a self, turn: &'a Turn) -> Pin<Box<dyn Future<Output = Option<bool>> + 'a>>;

    /// Announces that a session has changed, or any number of them. Other tabs are told if the change is `shared`.
    fn changed(&self, session_id: Option<&str>, shared: bool);
}

/// A session with its turns, oldest first.
#[derive(Debug, Clone, PartialEq)]
pub struct Conversation {
    /// The session.
    pub session: Session,
    /// Its turns that could be read.
    pub turns: Vec<Turn>,
    /// How many could not.
    pub damaged_turns: usize,
    /// The turns as JSON. Most are their stored text, since writing a turn out again takes as long as reading it.
    turns_json: Vec<String>,
}

impl Conversation {
    /// `{ session, damagedTurns, turns }`, as they were read.
    pub fn to_json(&self) -> String {
        let head = format!(r#"{{"session":{},"damagedTurns":{},"turns":["#, to_json(&self.session), self.damaged_turns);
        // A long conversation is half a megabyte, so it is copied only once.
        let mut parts = vec![head.as_str()];
        for (index, turn) in self.turns_json.iter().enumerate() {
            parts.extend([if index == 0 { "" } else { "," }, turn]);
        }
        parts.push("]}");
        parts.concat()
    }
}

/// One user's conversations about one book.
pub struct History {
    store: FallbackStore,
    temporary: MemoryStore,
    user_id: Option<String>,
    surroundings: Box<dyn Surroundings>,
    last_stamp: Cell<u64>,
}

impl History {
    /// History in `store`, which must hold no other user's or book's.
    pub fn new(store: FallbackStore, user_id: Option<String>, surroundings: Box<dyn Surroundings>) -> Self {
        Self { store, temporary: MemoryStore::default(), user_id, surroundings, last_stamp: Cell::new(0) }
    }

    /// Reads from the store once, so that any trouble with it is known before the first question.
    pub async fn probe(&self) {
        let _ = self.store.read(Table::Sessions, "/").await;
    }

    fn is_temporary(&self, session_id: &str) -> bool {
        !self.temporary.rows(Table::Sessions, &rows::session_key(session_id)).is_empty()
    }

    fn lasting(&self) -> &dyn Store {
        &self.store
    }

    fn store_of(&self, session_id: &str) -> &dyn Store {
        if self.is_temporary(session_id) { &self.temporary } else { &self.store }
    }

    /// The time of a reader's action. No two are equal, so that "newest first" is always one order.
    fn stamp(&self) -> u64 {
        self.last_stamp.set(self.surroundings.now().max(self.last_stamp.get() + 1));
        self.last_stamp.get()
    }

    /// Tells this tab and the others that a session has changed.
    pub fn announce(&self, session_id: &str) {
        self.surroundings.changed(Some(session_id), !self.is_temporary(session_id));
    }
}

fn session_not_found() -> Problem {
    Problem::new("session_not_found", "There is no such conversation. It may have been deleted: start a new one.")
}
