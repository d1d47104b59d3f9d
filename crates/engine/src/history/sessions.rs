//! Creating, listing, changing and deleting sessions.

use std::cell::Cell;
use std::cmp::Reverse;

use askbook_protocol::{ListOptions, Problem, Session, SessionChanges, Status, Turn, preview};
use serde_json::{Map, Value};

use super::recent::record_latest;
use super::rewrites::record_rewrite;
use super::rows::{self, parse_session, put_session, session_key};
use super::validation::is_id;
use super::{History, session_not_found};
use crate::store::{Row, Store, Table};

const IDLE_MS: u64 = 30 * 60 * 1000;
const DEFAULT_PAGE: usize = 50;
const TITLE_CHARS: usize = 80;

fn apply(changes: &SessionChanges, session: &mut Session, now: u64) {
    if let Some(title) = &changes.title {
        session.title = title.trim().into();
        session.renamed_at = edit_time(session.renamed_at, now);
    }
    if let Some(archived) = changes.archived {
        set_archived(session, archived, now);
    }
    if changes.metadata.is_some() || changes.state.is_some() {
        session.updated_at = edit_time(session.updated_at, now);
    }
    match changes.ended {
        Some(true) => session.status = Status::Ended,
        Some(false) => record_activity(session, now),
        None => {}
    }
    if let Some(metadata) = changes.metadata.clone().filter(Value::is_object) {
        session.metadata = metadata;
    }
    if let Some(state) = changes.state.clone() {
        session.state = Some(state);
    }
}

/// The time of an edit, which must follow the last one even if that came from a device whose clock is ahead.
pub(super) fn edit_time(last: Option<u64>, now: u64) -> Option<u64> {
    Some(last.map_or(now, |last| now.max(last.saturating_add(1))))
}

fn set_archived(session: &mut Session, archived: bool, now: u64) {
    if session.archived != archived {
        (session.archived, session.archived_at) = (archived, edit_time(session.archived_at, now));
    }
}

/// Activity reopens a session.
fn record_activity(session: &mut Session, now: u64) {
    session.last_activity_at = session.last_activity_at.max(now);
    session.status = Status::Active;
}

/// What a session that begins with `turn` is called until it is renamed.
pub(super) fn first_title(turn: &Turn) -> String {
    preview(&turn.question, TITLE_CHARS)
}

pub(super) fn record_question(session: &mut Session, turn: &Turn) {
    if session.title.is_empty() {
        session.title = first_title(turn);
    }
    set_archived(session, false, turn.asked_at);
    record_rewrite(session, turn);
    record_latest(session, turn);
    session.mode = turn.mode;
    session.query_count = session.query_count.saturating_add(1);
    record_activity(session, turn.asked_at);
}

impl History {
    /// Starts a session. A temporary one stays in memory, and is never listed or exported.
    pub async fn create(&self, fields: &SessionChanges, temporary: bool) -> Result<Session, Problem> {
        let now = self.timestamp();
        let mut session = self.blank_session(self.environment.new_id(), now);
        apply(fields, &mut session, now);
        let store: &dyn Store = if temporary { &self.temporary } else { &self.store };
        store.write(&[put_session(&session)]).await?;
        self.announce(&session.id);
        Ok(session)
    }

    /// A page of sessions, the most recently active first.
    pub async fn list(&self, options: &ListOptions) -> Result<Vec<Session>, Problem> {
        let mut sessions = self.sessions().await?;
        sessions.retain(|session| session.archived == options.archived.unwrap_or(false));
        if let Some(text) = options.search.as_deref().map(str::trim).filter(|text| !text.is_empty()) {
            sessions = self.matching(sessions, text).await?;
        }
        sessions.drain(..options.offset.unwrap_or(0).min(sessions.len()));
        sessions.truncate(options.limit.unwrap_or(DEFAULT_PAGE));
        Ok(sessions)
    }

    /// Changes a session, without undoing what another tab writes at the same time.
    pub async fn update(&self, id: &str, changes: &SessionChanges) -> Result<(), Problem> {
        self.session(id).await?.ok_or_else(session_not_found)?;
        let (key, now, found) = (session_key(id), self.timestamp(), Cell::new(false));
        let transaction = |json: Option<&str>| {
            let Some(mut session) = json.and_then(|json| parse_session(&key, json)) else { return Vec::new() };
            found.set(true);
            apply(changes, &mut session, now);
            vec![put_session(&session)]
        };
        self.store_of(id).transact(Table::Sessions, &key, &transaction).await?;
        self.announce(id);
        if found.get() { Ok(()) } else { Err(session_not_found()) }
    }

    /// Deletes a session and its turns. Deleting one that is not there is no error.
    pub async fn delete(&self, id: &str) -> Result<(), Problem> {
        if is_id(id) {
            let shared = !self.is_temporary(id);
            self.search_texts.borrow_mut().remove(id);
            self.store_of(id).write(&rows::delete(&session_key(id))).await?;
            self.environment.changed(Some(id), shared);
        }
        Ok(())
    }

    /// Deletes every session, temporary ones too.
    pub async fn clear(&self) -> Result<(), Problem> {
        self.temporary.apply(rows::delete("").into());
        self.search_texts.take();
        self.persistent().write(&rows::delete("")).await?;
        self.environment.changed(None, true);
        Ok(())
    }

    /// Deletes the sessions that have been idle for longer than `idle_ms`.
    pub async fn expire(&self, idle_ms: u64) -> Result<(), Problem> {
        let cutoff = self.environment.now().saturating_sub(idle_ms);
        let mut deletions = Vec::new();
        for session in self.sessions().await?.iter().filter(|session| session.last_activity_at < cutoff) {
            deletions.extend(rows::delete(&session_key(&session.id)));
        }
        if !deletions.is_empty() {
            self.persistent().write(&deletions).await?;
            self.environment.changed(None, true);
        }
        Ok(())
    }

    pub(super) fn blank_session(&self, id: String, now: u64) -> Session {
        let (user_id, metadata) = (self.user_id.clone(), Value::Object(Map::new()));
        Session { id, user_id, metadata, started_at: now, last_activity_at: now, ..Session::default() }
    }

    /// Every persistent session, the most recently active first.
    pub(super) async fn sessions(&self) -> Result<Vec<Session>, Problem> {
        let mut sessions = Vec::new();
        for row in self.store.read(Table::Sessions, "").await? {
            sessions.extend(self.read_session(&row).await?);
        }
        sessions.sort_by_key(|session| Reverse(session.last_activity_at));
        Ok(sessions)
    }

    pub(super) async fn session(&self, id: &str) -> Result<Option<Session>, Problem> {
        if !is_id(id) {
            return Ok(None);
        }
        match self.store_of(id).read(Table::Sessions, &session_key(id)).await?.first() {
            Some(row) => self.read_session(row).await,
            None => Ok(None),
        }
    }

    async fn read_session(&self, row: &Row) -> Result<Option<Session>, Problem> {
        let mut session = match parse_session(&row.key, &row.json) {
            Some(session) => Some(session),
            None => self.rebuild_session(&row.key).await?,
        };
        // Nothing runs when a reader walks away, so this status is worked out on reading.
        if let Some(session) = &mut session
            && session.status == Status::Active
            && self.environment.now().saturating_sub(session.last_activity_at) >= IDLE_MS
        {
            session.status = Status::Abandoned;
        }
        Ok(session)
    }

    /// Replaces a damaged session record with one made from its turns, which would otherwise be out of reach.
    async fn rebuild_session(&self, key: &str) -> Result<Option<Session>, Problem> {
        let Some(id) = key.strip_suffix('/').filter(|id| is_id(id)) else { return Ok(None) };
        let turns = self.stored_turns(id).await?;
        let Some(first) = turns.first() else { return Ok(None) };
        let mut session = self.blank_session(id.into(), first.asked_at);
        turns.iter().for_each(|turn| record_question(&mut session, turn));
        let transaction = |json: Option<&str>| match json.map(|json| parse_session(key, json)) {
            Some(None) => vec![put_session(&session)],
            _ => Vec::new(),
        };
        self.store.transact(Table::Sessions, key, &transaction).await?;
        Ok(Some(session))
    }
}
