//! The list of stored conversations, and what can be done with them.

use askbook_protocol::{ExportFormat, ListOptions, Session};
use leptos::prelude::*;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;
use web_sys::File;

use super::chat::Chat;
use super::current_book::{BookListener, CurrentBook};
use super::labels::Labels;
use super::notices::Notices;
use super::refresher::Refresher;
use super::screens::{Screen, Screens};
use crate::api::bridge::HistoryChange;
use crate::api::values::JsResult;
use crate::browser::dom;

const PAGE: usize = 20;
/// No chat holds this character, so a search for it reads them all.
const UNFINDABLE: &str = "\u{ffff}";

/// A change to the stored conversations.
pub enum Edit {
    Rename { id: String, title: String },
    Archive { id: String, archived: bool },
    Delete { id: String },
    DeleteAll,
    UndoDeletion,
    Import(File),
}

/// What the reader last deleted.
#[derive(Clone)]
pub struct Deletion {
    /// The key of the label that says so.
    pub label: &'static str,
    export: JsValue,
}

/// What the history screen lists.
#[derive(Clone, Copy)]
pub struct History {
    book: CurrentBook,
    chat: Chat,
    screens: Screens,
    notices: Notices,
    labels: Labels,
    pub search: RwSignal<String>,
    pub shows_archived: RwSignal<bool>,
    /// `None` until the first list arrives.
    pub sessions: RwSignal<Option<Vec<Session>>>,
    pub has_more: RwSignal<bool>,
    limit: StoredValue<usize>,
    /// Kept in memory for as long as it can be undone.
    pub deletion: RwSignal<Option<Deletion>>,
    refresher: Refresher,
    has_searched: StoredValue<bool>,
}

impl History {
    pub fn new() -> Self {
        let book = expect_context::<CurrentBook>();
        let history = Self {
            book,
            chat: expect_context(),
            screens: expect_context(),
            notices: expect_context(),
            labels: expect_context(),
            search: RwSignal::default(),
            shows_archived: RwSignal::default(),
            sessions: RwSignal::default(),
            has_more: RwSignal::default(),
            limit: StoredValue::new(PAGE),
            deletion: RwSignal::default(),
            refresher: Refresher::default(),
            has_searched: StoredValue::default(),
        };
        book.add_listener(history);
        history
    }

    /// Lists the sessions that the search and the tab select.
    pub fn list(self) {
        self.refresher.run(async move || _ = self.fetch_list().await.map_err(|error| self.book.report(&error)));
    }

    async fn fetch_list(self) -> JsResult<()> {
        let (stored, limit) = (self.book.for_history().await?.sessions(), self.limit.get_value());
        let options = |search: String| ListOptions {
            // The one too many tells whether there are more.
            limit: Some(limit + 1),
            offset: None,
            archived: Some(self.shows_archived.get_untracked()),
            search: Some(search),
        };
        let mut sessions = stored.list(&options(self.search.get_untracked())).await?;
        self.has_more.set(sessions.len() > limit);
        sessions.truncate(limit);
        self.sessions.set(Some(sessions));
        // The library keeps what it has read, so the reader's first letter then finds it ready.
        if !std::mem::replace(&mut *self.has_searched.write_value(), true) {
            _ = stored.list(&options(UNFINDABLE.into())).await;
        }
        Ok(())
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
                Edit::Delete { id } => {
                    self.chat.stop_answers(Some(&id));
                    let export = sessions.export(ExportFormat::Json, Some(id.clone())).await?;
                    sessions.delete(&id).await?;
                    self.offer_undo(Deletion { label: "deleted", export });
                }
                Edit::DeleteAll => {
                    self.chat.stop_answers(None);
                    let export = sessions.export(ExportFormat::Json, None).await?;
                    sessions.clear().await?;
                    self.offer_undo(Deletion { label: "deletedAll", export });
                }
                Edit::UndoDeletion => {
                    if let Some(Deletion { export, .. }) = self.deletion.get_untracked() {
                        sessions.import(&export, false).await?;
                        self.deletion.set(None);
                    }
                }
                Edit::Import(file) => {
                    let imported = sessions.import(&JsFuture::from(file.text()).await?, false).await?;
                    self.notices.tell("imported", &[("count", &imported.sessions.to_string())]);
                }
            }
            self.list();
            self.chat.reload();
            Ok(())
        });
    }

    fn offer_undo(self, deletion: Deletion) {
        self.notices.announce(self.labels.get(deletion.label));
        self.deletion.set(Some(deletion));
    }

    /// Saves all history as a file.
    pub fn export(self, format: ExportFormat) {
        let name = match format {
            ExportFormat::Json => "askbook-chats.json",
            ExportFormat::Markdown => "askbook-chats.md",
        };
        self.book.run(async move |book| dom::download(name, &book.sessions().export(format, None).await?));
    }
}

impl BookListener for History {
    fn closed(&self) {
        self.sessions.set(None);
        self.deletion.set(None);
        self.has_searched.set_value(false);
    }

    fn history_changed(&self, _: &HistoryChange) {
        if self.screens.current.get_untracked() == Screen::History {
            self.list();
        }
    }
}
