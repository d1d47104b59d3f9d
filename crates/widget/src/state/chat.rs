//! The conversation on screen: which session it is, and its turns.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use leptos::prelude::*;
use wasm_bindgen::prelude::*;

use super::{Live, Screen, State};
use crate::api::{Book, Session, Turn};
use crate::js;
use crate::storage::Store;

/// Holds the id of this tab's session, or an empty string after "New chat".
const SESSION_KEY: &str = "askbook:session";

/// One turn on screen.
pub struct Entry {
    pub id: String,
    pub turn: Live<Turn>,
    /// The answer so far, which runs ahead of the turn while it streams.
    pub text: Live<String>,
    /// Whether this tab is answering it now.
    pub running: Live<bool>,
    pub thinking: Live<bool>,
    /// `up`, `down` or empty.
    pub rating: Live<String>,
}

impl Entry {
    fn new(turn: &Turn) -> Arc<Self> {
        Arc::new(Self {
            id: turn.id(),
            turn: Live::new(turn.clone()),
            text: Live::new(turn.text()),
            running: Live::default(),
            thinking: Live::default(),
            rating: Live::new(turn.rating().unwrap_or_default()),
        })
    }

    /// Whether the answer is still being written, here or in another tab.
    pub fn is_live(&self) -> bool {
        self.running.get() || self.turn.get().is_unfinished()
    }
}

/// The conversation on screen.
#[derive(Default)]
pub struct Chat {
    /// Empty until the first question.
    pub session_id: Live<String>,
    pub temporary: Live<bool>,
    pub entries: Live<Vec<Arc<Entry>>>,
    pub damaged: Live<bool>,
    /// A question that is shown before the book has stored it.
    pub pending: Live<String>,
    pub busy: Live<bool>,
    pub(super) stopper: RefCell<Option<web_sys::AbortController>>,
    /// The last of the requests that wait their turn.
    pub(super) queue: RefCell<Option<js_sys::Promise>>,
    /// Counts the conversations shown, so that late results of an earlier one are dropped.
    pub(super) generation: Cell<u32>,
}

impl State {
    /// Starts an empty conversation.
    pub fn new_chat(&'static self, temporary: bool) {
        self.clear_chat();
        self.chat.temporary.set(temporary);
        self.enter_session(String::new());
        self.notice.set(None);
        self.frame.screen.set(Screen::Chat);
        self.focus_field();
    }

    pub(super) fn clear_chat(&self) {
        let chat = &self.chat;
        self.stop();
        chat.generation.set(chat.generation.get() + 1);
        chat.session_id.set(String::new());
        chat.entries.set(Vec::new());
        chat.pending.set(String::new());
        chat.temporary.set(false);
        chat.damaged.set(false);
        self.passage.set(None);
        self.preview.set(None);
        self.frame.following.set(true);
    }

    pub(super) fn enter_session(&self, id: String) {
        Store::Tab.write(SESSION_KEY, &(if self.chat.temporary.get_untracked() { "" } else { &id }).into());
        self.chat.session_id.set(id);
    }

    /// Shows a stored conversation.
    pub fn open_session(&'static self, id: String) {
        if id != self.chat.session_id.get_untracked() {
            self.clear_chat();
            self.enter_session(id);
            self.reload_chat();
        }
        self.frame.screen.set(Screen::Chat);
        self.focus_field();
    }

    /// Brings back this tab's conversation, or the latest one.
    pub(super) async fn restore_chat(&'static self, book: &Book) -> Result<(), JsValue> {
        let generation = self.chat.generation.get();
        if self.chat.temporary.get_untracked() {
            return Ok(());
        }
        let remembered = Store::Tab.read(SESSION_KEY).and_then(|id| id.as_string());
        if let Some(id) = remembered
            && (id.is_empty() || self.load_session(book, id, generation).await?)
        {
            return Ok(());
        }
        let latest = js::wait(book.sessions().list(&js::object(&[("limit", 1.into())]))).await?;
        if let Some(session) = js::items(&latest).first() {
            self.load_session(book, js::string(session, "id"), generation).await?;
        }
        Ok(())
    }

    /// Reads the conversation on screen again, and leaves it if it is gone.
    pub(super) fn reload_chat(&'static self) {
        let (id, generation) = (self.chat.session_id.get_untracked(), self.chat.generation.get());
        if id.is_empty() {
            return;
        }
        self.spawn(async move {
            if !self.load_session(&self.book().await?, id, generation).await? {
                self.clear_chat();
            }
            Ok(())
        });
    }

    /// Shows a session's turns, and says whether it exists.
    async fn load_session(&'static self, book: &Book, id: String, generation: u32) -> Result<bool, JsValue> {
        let session: Session = js::wait(book.sessions().get(&id)).await?.unchecked_into();
        if generation != self.chat.generation.get() {
            return Ok(true);
        } else if !session.is_object() {
            return Ok(false);
        }
        self.enter_session(id);
        self.chat.damaged.set(session.damaged_turns() > 0);
        // Newest first and one new turn to a task, so that a long conversation never holds up the page.
        let mut position = usize::MAX;
        for turn in session.turns().iter().rev() {
            let known = self.position_of(turn);
            if let Some(at) = known {
                let entry = self.chat.entries.get_untracked().swap_remove(at);
                if !entry.running.get_untracked() && js::to_json(&entry.turn.get_untracked()) != js::to_json(turn) {
                    self.show_turn(turn);
                }
                position = at;
                continue;
            }
            self.chat.entries.update(|entries| {
                position = position.min(entries.len());
                entries.insert(position, Entry::new(turn));
            });
            js::sleep(0).await?;
            if generation != self.chat.generation.get() {
                break;
            }
        }
        Ok(true)
    }

    fn position_of(&self, turn: &Turn) -> Option<usize> {
        let id = turn.id();
        self.chat.entries.get_untracked().iter().position(|entry| entry.id == id)
    }

    /// Shows a turn in its place, or at the end if it is new.
    pub(super) fn show_turn(&self, turn: &Turn) -> Arc<Entry> {
        let Some(at) = self.position_of(turn) else {
            let entry = Entry::new(turn);
            self.chat.entries.update(|entries| entries.push(entry.clone()));
            return entry;
        };
        let entry = self.chat.entries.get_untracked().swap_remove(at);
        entry.turn.set(turn.clone());
        entry.text.set(turn.text());
        entry.rating.set(turn.rating().unwrap_or_default());
        entry
    }

    /// Records that the reader closed the chat.
    pub(super) fn end_session(&self) {
        let id = self.chat.session_id.get_untracked();
        if let Some(book) = self.library.book.get_untracked().filter(|_| !id.is_empty()) {
            js::detach(book.sessions().end(&id));
        }
    }

    /// Rates an answer, or takes the same rating back.
    pub fn rate(&'static self, entry: Arc<Entry>, rating: &'static str) {
        let rating = Some(rating).filter(|&rating| entry.rating.get_untracked() != rating);
        self.spawn(async move {
            js::wait(self.book().await?.sessions().rate(&entry.id, &rating.map_or(JsValue::NULL, JsValue::from)))
                .await?;
            entry.rating.set(rating.unwrap_or_default().to_owned());
            Ok(())
        });
    }
}
