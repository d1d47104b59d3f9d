//! The list of stored conversations, and what can be done with them.

use askbook_protocol::{ExportFormat, ListOptions, Session};
use leptos::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::File;

use super::chat::Chat;
use super::current_book::{CurrentBook, Follower};
use super::notices::Notices;
use super::screens::{Screen, Screens};
use crate::api::bridge::HistoryChange;
use crate::browser::dom;

const PAGE: usize = 20;

/// A change to the stored conversations.
pub enum Edit {
    Rename { id: String, title: String },
    Archive { id: String, archived: bool },
    Delete { id: String },
    DeleteAll,
    Import(File),
}

/// What the history screen lists.
#[derive(Clone, Copy)]
pub struct History {
    book: CurrentBook,
    chat: Chat,
    screens: Screens,
    notices: Notices,
    pub search: RwSignal<String>,
    pub shows_archived: RwSignal<bool>,
    /// `None` until the first list arrives.
    pub sessions: RwSignal<Option<Vec<Session>>>,
    pub has_more: RwSignal<bool>,
    limit: StoredValue<usize>,
    /// Counts requests, so that a slow one cannot replace a newer list.
    requests: StoredValue<u32>,
}

impl History {
    pub fn new() -> Self {
        let book = expect_context::<CurrentBook>();
        let history = Self {
            book,
            chat: expect_context(),
            screens: expect_context(),
            notices: expect_context(),
            search: RwSignal::default(),
            shows_archived: RwSignal::default(),
            sessions: RwSignal::default(),
            has_more: RwSignal::default(),
            limit: StoredValue::new(PAGE),
            requests: StoredValue::default(),
        };
        book.add_follower(history);
        history
    }

    /// Lists the sessions that the search and the tab select.
    pub fn list(self) {
        *self.requests.write_value() += 1;
        let (request, limit) = (self.requests.get_value(), self.limit.get_value());
        let options = ListOptions {
            // The one too many tells whether there are more.
            limit: Some(limit + 1),
            offset: None,
            archived: Some(self.shows_archived.get_untracked()),
            search: Some(self.search.read_untracked().trim().to_owned()),
        };
        self.book.run(async move |book| {
            let mut sessions = book.sessions().list(&options).await?;
            if request == self.requests.get_value() {
                self.has_more.set(sessions.len() > limit);
                sessions.truncate(limit);
                self.sessions.set(Some(sessions));
            }
            Ok(())
        });
    }

    /// Lists a further page.
    pub fn list_more(self) {
        *self.limit.write_value() += PAGE;
        self.list();
    }

    /// Makes a change, and brings the list and the conversation up to date.
    pub fn edit(self, edit: Edit) {
        self.book.run(async move |book| {
            let sessions = book.sessions();
            match edit {
                Edit::Rename { id, title } => sessions.rename(&id, title.trim()).await?,
                Edit::Archive { id, archived } => sessions.archive(&id, archived).await?,
                Edit::Delete { id } => sessions.delete(&id).await?,
                Edit::DeleteAll => sessions.clear().await?,
                Edit::Import(file) => {
                    let imported = sessions.import(&JsFuture::from(file.text()).await?).await?;
                    self.notices.tell("imported", &[("count", &imported.sessions.to_string())]);
                }
            }
            self.list();
            self.chat.reload();
            Ok(())
        });
    }

    /// Saves all history as a file.
    pub fn export(self, format: ExportFormat) {
        let name = match format {
            ExportFormat::Json => "askbook-chats.json",
            ExportFormat::Markdown => "askbook-chats.md",
        };
        self.book.run(async move |book| dom::download(name, &book.sessions().export(format).await?));
    }
}

impl Follower for History {
    fn closed(&self) {
        self.sessions.set(None);
    }

    fn history_changed(&self, _: &HistoryChange) {
        if self.screens.current.get_untracked() == Screen::History {
            self.list();
        }
    }
}
