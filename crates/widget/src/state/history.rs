//! The list of stored conversations, and export and import.

use std::cell::Cell;

use js_sys::Promise;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;

use super::{Live, State};
use crate::api::{Session, Sessions};
use crate::{dom, js};

const PAGE: usize = 20;

/// What the history screen lists.
#[derive(Default)]
pub struct History {
    pub search: Live<String>,
    pub archived: Live<bool>,
    /// `None` until the first list arrives.
    pub sessions: Live<Option<Vec<Session>>>,
    pub has_more: Live<bool>,
    more_pages: Cell<usize>,
    /// Counts requests, so that a slow one cannot replace a newer list.
    latest: Cell<u32>,
}

impl State {
    /// Lists the sessions that the search and the tab select.
    pub fn list_sessions(&'static self) {
        let history = &self.history;
        let (request, limit) = (history.latest.get() + 1, PAGE * (history.more_pages.get() + 1));
        history.latest.set(request);
        let options = js::object(&[
            ("limit", (limit as u32 + 1).into()),
            ("archived", history.archived.get_untracked().into()),
            ("search", history.search.get_untracked().trim().into()),
        ]);
        self.spawn(async move {
            let listed = js::items(&js::wait(self.book().await?.sessions().list(&options)).await?);
            if request == history.latest.get() {
                history.has_more.set(listed.len() > limit);
                history.sessions.set(Some(listed.into_iter().take(limit).map(JsCast::unchecked_into).collect()));
            }
            Ok(())
        });
    }

    /// Lists a further page of sessions.
    pub fn list_more(&'static self) {
        self.history.more_pages.set(self.history.more_pages.get() + 1);
        self.list_sessions();
    }

    /// Renames, archives or deletes sessions, and brings the list and the conversation up to date.
    pub fn change_sessions(&'static self, change: Box<dyn FnOnce(Sessions) -> Promise>) {
        self.spawn(async move {
            js::wait(change(self.book().await?.sessions())).await?;
            self.list_sessions();
            self.reload_chat();
            Ok(())
        });
    }

    /// Saves all history as a `json` or `markdown` file.
    pub fn export(&'static self, format: &'static str) {
        self.spawn(async move {
            let options = js::object(&[("format", format.into())]);
            let text = js::wait(self.book().await?.sessions().export(&options)).await?;
            dom::download(if format == "json" { "askbook-chats.json" } else { "askbook-chats.md" }, &text)
        });
    }

    /// Adds the conversations of an exported file.
    pub fn import(&'static self, file: web_sys::Blob) {
        self.spawn(async move {
            let json = js::wait(file.text()).await?;
            let imported = js::wait(self.book().await?.sessions().import(&json)).await?;
            self.tell(self.fill("imported", &[("count", &js::count(&imported, "sessions").to_string())]), false);
            self.list_sessions();
            self.reload_chat();
            Ok(())
        });
    }
}
