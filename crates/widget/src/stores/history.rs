//! The list of stored conversations, and what can be done with them.

use std::cmp::Reverse;

use askbook_protocol::{ExportFormat, ImportOptions, ListOptions, Session};
use js_sys::JsString;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::File;

use super::chat::Chat;
use super::current_book::{BookListener, CurrentBook};
use super::focus::Focus;
use super::labels::Labels;
use super::notices::Notices;
use super::reading::{Bookmark, Place, Reading};
use super::refresher::Refresher;
use super::screens::{Screen, Screens};
use super::scroll::Scroll;
use super::site::Site;
use crate::api::bridge::HistoryChange;
use crate::api::sessions::{Sessions, StoredChat};
use crate::api::values::{JsResult, problem_of};
use crate::browser::timer::next_frame;
use crate::browser::{dom, find, persistence};

const PAGE: usize = 20;
/// No chat holds this character, so a search for it reads them all.
const UNFINDABLE: &str = "\u{ffff}";
/// What every export begins with.
const EXPORT_START: &str = r#"{"format":"askbook-history""#;
/// The gap above a turn that a search has led to.
const MARGIN: f64 = 16.0;

/// A change to the stored conversations.
pub enum Edit {
    Rename { id: String, title: String },
    Archive { id: String, archived: bool },
    Delete { id: String },
    DeleteAll,
    UndoDeletion,
    Import(File),
}

/// Something that the reader deleted.
#[derive(Clone)]
pub struct Deletion {
    /// The key of the label that says so.
    pub label: &'static str,
    export: JsValue,
    /// The search box's recent searches, which go with "Delete all".
    searches: Vec<String>,
}

/// What the history screen lists.
#[derive(Clone, Copy)]
pub struct History {
    site: Site,
    scroll: Scroll,
    book: CurrentBook,
    chat: Chat,
    focus: Focus,
    reading: Reading,
    screens: Screens,
    notices: Notices,
    labels: Labels,
    pub search: RwSignal<String>,
    pub shows_archived: RwSignal<bool>,
    /// `None` until the first list arrives.
    pub sessions: RwSignal<Option<Vec<Session>>>,
    pub has_more: RwSignal<bool>,
    limit: StoredValue<usize>,
    /// Oldest first. They are kept in memory for as long as they can be undone.
    pub deletions: RwSignal<Vec<Deletion>>,
    /// Whether the browser has made no promise to keep the chats.
    pub may_be_evicted: RwSignal<bool>,
    refresher: Refresher,
    has_searched: StoredValue<bool>,
}

impl History {
    pub fn new() -> Self {
        let book = expect_context::<CurrentBook>();
        let history = Self {
            site: expect_context(),
            scroll: expect_context(),
            book,
            chat: expect_context(),
            focus: expect_context(),
            reading: expect_context(),
            screens: expect_context(),
            notices: expect_context(),
            labels: expect_context(),
            search: RwSignal::default(),
            shows_archived: RwSignal::default(),
            sessions: RwSignal::default(),
            has_more: RwSignal::default(),
            limit: StoredValue::new(PAGE),
            deletions: RwSignal::default(),
            may_be_evicted: RwSignal::default(),
            refresher: Refresher::default(),
            has_searched: StoredValue::default(),
        };
        book.add_listener(history);
        history
    }

    /// Whether the reader has typed a search.
    pub fn is_searching(self) -> bool {
        !self.search.read().trim().is_empty()
    }

    /// Lists the sessions that the search finds, archived or not, or without a search those of the tab.
    pub fn list(self) {
        self.refresher.run(async move || _ = self.fetch_list().await.map_err(|error| self.book.report(&error)));
    }

    async fn fetch_list(self) -> JsResult<()> {
        let (stored, limit) = (self.book.for_history().await?.sessions(), self.limit.get_value());
        let options = |search: &str, archived| ListOptions {
            // The one too many tells whether there are more.
            limit: Some(limit + 1),
            offset: None,
            archived: Some(archived),
            search: Some(search.into()),
        };
        let (search, archived) = (self.search.get_untracked(), self.shows_archived.get_untracked());
        let mut sessions = stored.list(&options(&search, archived)).await?;
        if !search.trim().is_empty() {
            sessions.extend(stored.list(&options(&search, !archived)).await?);
            sessions.sort_by_key(|session| Reverse(session.last_activity_at));
        }
        self.has_more.set(sessions.len() > limit);
        sessions.truncate(limit);
        self.sessions.set(Some(sessions));
        // The library keeps what it has read, so the reader's first letter then finds it ready.
        if !std::mem::replace(&mut *self.has_searched.write_value(), true) {
            for archived in [false, true] {
                _ = stored.list(&options(UNFINDABLE, archived)).await;
            }
        }
        Ok(())
    }

    /// Lists a further page.
    pub fn list_more(self) {
        *self.limit.write_value() += PAGE;
        self.list();
    }

    /// Finds out whether the browser will keep the chats.
    pub fn check_persistence(self) {
        spawn_local(async move { self.may_be_evicted.set(!persistence::is_granted().await) });
    }

    /// Shows a listed chat or chapter, at what was searched for.
    pub fn open(self, session: Session) {
        if session.rewrites.len() != 1 {
            return self.open_chat(session);
        }
        self.book.run(async move |book| {
            match book.sessions().get(&session.id, None).await?.and_then(|stored| chapter_of(&session, &stored)) {
                Some(bookmark) => self.reading.open_at(bookmark),
                None => self.open_chat(session),
            }
            Ok(())
        });
    }

    fn open_chat(self, Session { id, matched_turn_id, .. }: Session) {
        self.chat.open_session(id);
        self.focus.return_to_chat();
        self.chat.mark_match(None);
        let (Some(turn_id), search) = (matched_turn_id, self.search.get_untracked()) else { return };
        spawn_local(async move {
            self.chat.draw_back_to(&turn_id).await;
            next_frame().await;
            self.show_match(&turn_id, &search);
        });
    }

    /// Shows a turn from its start, unless the match would then be out of sight.
    fn show_match(self, turn_id: &str, search: &str) -> Option<()> {
        let scroller = self.scroll.scroller.get_untracked()?;
        let turns = dom::find_all(&scroller, "[data-turn]");
        let turn = turns.iter().find(|turn| turn.get_attribute("data-turn").as_deref() == Some(turn_id))?;
        let distance = turn.get_bounding_client_rect().top() - scroller.get_bounding_client_rect().top() - MARGIN;
        scroller.set_scroll_top(scroller.scroll_top() + distance as i32);
        let found = find::words(turn, search).inspect(|found| find::scroll_to(found, &scroller));
        self.chat.mark_match(found.as_ref());
        self.scroll.is_following.set(scroller.scroll_height() - scroller.scroll_top() - scroller.client_height() < 2);
        Some(())
    }

    /// Makes a change, and brings the list and the conversation up to date.
    pub fn edit(self, edit: Edit) {
        self.book.run(async move |book| {
            let sessions = book.sessions();
            match edit {
                Edit::Rename { title, .. } if is_blank(&title) => {}
                Edit::Rename { id, title } => sessions.rename(&id, title.trim()).await?,
                Edit::Archive { id, archived } => sessions.archive(&id, archived).await?,
                Edit::Delete { id } => {
                    self.chat.stop_answers(Some(&id));
                    self.reading.forget(Some(&id));
                    let export = sessions.export(ExportFormat::Json, Some(id.clone())).await?;
                    sessions.delete(&id).await?;
                    self.offer_undo(Deletion { label: "deleted", export, searches: Vec::new() });
                }
                Edit::DeleteAll => {
                    self.chat.stop_answers(None);
                    self.reading.forget(None);
                    let export = sessions.export(ExportFormat::Json, None).await?;
                    let had_none = sessions.is_empty().await?;
                    sessions.clear().await?;
                    let searches = self.site.bridge().take_searches();
                    // An Undo that brings nothing back would hide the one before it.
                    if !(had_none && searches.is_empty()) {
                        self.offer_undo(Deletion { label: "deletedAll", export, searches });
                    }
                }
                Edit::UndoDeletion => self.undo(&sessions).await?,
                Edit::Import(file) => self.import(&sessions, file).await?,
            }
            self.list();
            self.chat.reload();
            Ok(())
        });
    }

    fn offer_undo(self, deletion: Deletion) {
        self.notices.announce(untrack(|| self.labels.get(deletion.label)));
        self.deletions.write().push(deletion);
    }

    async fn undo(self, sessions: &Sessions) -> JsResult<()> {
        let Some(deletion) = self.deletions.write().pop() else { return Ok(()) };
        let options = ImportOptions { overflow_to_memory: true, ..ImportOptions::default() };
        sessions
            .import(&deletion.export, options)
            .await
            .inspect_err(|_| self.deletions.write().push(deletion.clone()))?;
        self.site.bridge().restore_searches(deletion.searches);
        self.deletions.write().iter_mut().for_each(|earlier| earlier.label = "deletedEarlier");
        Ok(())
    }

    async fn import(self, sessions: &Sessions, file: File) -> JsResult<()> {
        let Ok(text) = JsFuture::from(file.text()).await else {
            self.notices.warn("importUnreadable", &[]);
            return Ok(());
        };
        match sessions.import(&text, ImportOptions::default()).await {
            Ok(imported) => {
                self.notices.tell("imported", &[("count", &imported.sessions.to_string())]);
                spawn_local(async move {
                    persistence::request().await;
                    self.check_persistence();
                });
            }
            // The usual advice, to choose an export, is no help to someone who did.
            Err(error) if problem_of(&error).code == "import_invalid" && is_export(text.unchecked_ref()) => {
                self.notices.warn("importDamaged", &[]);
            }
            Err(error) => return Err(error),
        }
        Ok(())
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

/// The chapter that a session holds, if it holds nothing else.
fn chapter_of(session: &Session, stored: &StoredChat) -> Option<Bookmark> {
    let mut bookmark = None;
    while let Some(turn) = stored.pop() {
        let turn = turn.ok()?;
        let part = turn.rewrite?;
        let place = (session.matched_turn_id == Some(turn.id)).then_some(Place { part: part.index, offset: 0 });
        if bookmark.is_none() || place.is_some() {
            bookmark = Some(Bookmark { place, ..Bookmark::of_part(part, turn.session_id) });
        }
    }
    bookmark
}

/// Whether a name would show as nothing.
fn is_blank(title: &str) -> bool {
    let is_invisible = |c| matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}');
    title.chars().all(|c| c.is_whitespace() || c.is_control() || is_invisible(c))
}

fn is_export(text: &JsString) -> bool {
    String::from(text.slice(0, 100)).replace(char::is_whitespace, "").starts_with(EXPORT_START)
}

impl BookListener for History {
    fn closed(&self) {
        self.sessions.set(None);
        self.deletions.set(Vec::new());
        self.has_searched.set_value(false);
    }

    fn history_changed(&self, _: &HistoryChange) {
        if self.screens.current.get_untracked() == Screen::History {
            self.list();
        }
    }
}
