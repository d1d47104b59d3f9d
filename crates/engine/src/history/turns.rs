//! Writing turns as they progress, and reading them back.

use std::cell::Cell;

use askbook_protocol::{AnswerKind, Conversation, Problem, QuestionReport, RateOptions, Rating, Turn};

use super::recent::{RECENT_TURNS, keep_last};
use super::rewrites::record_rewrite;
use super::rows::{key_of_turn, parse_session, parse_turn, put_session, put_turn, session_key, turn_key};
use super::sessions::{edit_time, record_question};
use super::{History, session_not_found};
use crate::store::{Store, Table};

impl History {
    /// Gives a new turn its id, and a new session's id if it names none. Nothing is stored yet.
    pub fn identify(&self, turn: &mut Turn, session_id: Option<&str>) {
        turn.id = self.environment.new_id();
        turn.session_id = session_id.map_or_else(|| self.environment.new_id(), str::to_owned);
    }

    /// Stores a new question and counts it in its session, which is made first if it `is_new`.
    pub async fn begin(&self, turn: &mut Turn, is_new: bool) -> Result<(), Problem> {
        self.store.recover().await;
        let (key, now, asked_at) = (session_key(&turn.session_id), self.timestamp(), Cell::new(None));
        let transaction = |json: Option<&str>| {
            let mut session = match json.and_then(|json| parse_session(&key, json)) {
                Some(session) => session,
                None if is_new || self.store.is_unreachable() => self.blank_session(turn.session_id.clone(), now),
                None => return Vec::new(),
            };
            // Turns are ordered by time, which must therefore rise even if the clock stands still or goes back.
            let earliest = session.last_activity_at + u64::from(session.query_count > 0);
            let turn = Turn { asked_at: now.max(earliest), saved_at: Some(now), ..turn.clone() };
            asked_at.set(Some(turn.asked_at));
            record_question(&mut session, &turn);
            vec![put_session(&session), put_turn(&turn)]
        };
        self.store_of(&turn.session_id).transact(Table::Sessions, &key, &transaction).await?;
        turn.asked_at = asked_at.get().ok_or_else(session_not_found)?;
        self.current_session.replace(turn.session_id.clone());
        self.announce(&turn.session_id);
        Ok(())
    }

    /// Stores a turn as it now stands, with its references. If its session was deleted meanwhile, it stays deleted.
    pub async fn save(&self, turn: &Turn) -> Result<(), Problem> {
        self.save_quietly(turn).await?;
        self.announce(&turn.session_id);
        Ok(())
    }

    /// Saves without announcing it, for the many small steps of a stream.
    pub async fn save_quietly(&self, turn: &Turn) -> Result<(), Problem> {
        let (key, now) = (session_key(&turn.session_id), self.environment.now());
        let turn = &Turn { saved_at: turn.is_unfinished().then_some(now), ..turn.clone() };
        let transaction = |json: Option<&str>| match json.map(|json| parse_session(&key, json)) {
            Some(Some(mut session)) => {
                session.last_activity_at = session.last_activity_at.max(now);
                record_rewrite(&mut session, turn);
                vec![put_session(&session), put_turn(turn)]
            }
            Some(None) => vec![put_turn(turn)],
            None if self.store.is_unreachable() => {
                let mut session = self.blank_session(turn.session_id.clone(), turn.asked_at);
                record_question(&mut session, turn);
                vec![put_session(&session), put_turn(turn)]
            }
            None => Vec::new(),
        };
        self.store_of(&turn.session_id).transact(Table::Sessions, &key, &transaction).await
    }

    /// Records activity in a session, for an answer whose drafts are not yet worth storing.
    pub(crate) async fn touch(&self, session_id: &str) -> Result<(), Problem> {
        let (key, now) = (session_key(session_id), self.environment.now());
        let transaction = |json: Option<&str>| {
            let Some(mut session) = json.and_then(|json| parse_session(&key, json)) else { return Vec::new() };
            session.last_activity_at = session.last_activity_at.max(now);
            vec![put_session(&session)]
        };
        self.store_of(session_id).transact(Table::Sessions, &key, &transaction).await
    }

    /// A session with its turns. A turn that no tab is answering any more is shown as interrupted.
    pub async fn conversation(&self, id: &str) -> Result<Option<Conversation>, Problem> {
        self.end_of_conversation(id, usize::MAX).await
    }

    /// The same, with only the `last` so many turns.
    pub async fn end_of_conversation(&self, id: &str, last: usize) -> Result<Option<Conversation>, Problem> {
        let Some(session) = self.session(id).await? else { return Ok(None) };
        let listed = if last <= RECENT_TURNS { self.listed_turns(&session).await? } else { None };
        let (mut turns, damaged_turns) = match listed {
            Some(turns) => (turns, 0),
            None => self.all_turns(id).await?,
        };
        keep_last(&mut turns, last);
        for turn in &mut turns {
            if turn.is_unfinished() && !self.is_live(turn, &session).await {
                // Its tab may have finished it between the two looks.
                if let Some(latest) = read_turn(self.store_of(id), &turn_key(turn)).await? {
                    *turn = latest;
                }
                if turn.is_unfinished() {
                    turn.interrupt();
                }
            }
            turn.saved_at = None;
        }
        self.current_session.replace(id.into());
        Ok(Some(Conversation { session, turns, damaged_turns }))
    }

    /// The turn with this id, as it is stored.
    pub async fn turn(&self, id: &str) -> Result<Turn, Problem> {
        let session_id = self.current_session.borrow().clone();
        if let Some(turn) = read_turn(self.store_of(&session_id), &key_of_turn(&session_id, id)).await? {
            return Ok(turn);
        }
        let ending = format!("/{id}/");
        for store in [&self.temporary, self.persistent()] {
            if let Some(key) = store.keys(Table::Turns).await?.into_iter().find(|key| key.ends_with(&ending))
                && let Some(turn) = read_turn(store, &key).await?
            {
                return Ok(turn);
            }
        }
        Err(Problem::new("turn_not_found", "There is no such question in the history. It may have been deleted."))
    }

    /// Sets or clears the reader's rating of an answer, and returns the turn.
    pub async fn rate(&self, id: &str, rating: Option<Rating>) -> Result<Turn, Problem> {
        let turn = self.turn(id).await?;
        let (key, rated_at) = (turn_key(&turn), edit_time(turn.rated_at, self.timestamp()));
        let transaction = |json: Option<&str>| match json.and_then(|json| parse_turn(&key, json)) {
            Some(latest) => vec![put_turn(&Turn { rating, rated_at, ..latest })],
            None => Vec::new(),
        };
        self.store_of(&turn.session_id).transact(Table::Turns, &key, &transaction).await?;
        self.announce(&turn.session_id);
        Ok(Turn { rating, rated_at, ..turn })
    }

    /// What the author may be told of a turn: nothing if its session is temporary, or if it is a part of a page. If the
    /// model has just failed with `error` and the earlier answer was kept, it is of that try.
    pub async fn report(
        &self,
        id: &str,
        added: &RateOptions,
        error: Option<Problem>,
    ) -> Result<Option<QuestionReport>, Problem> {
        let mut turn = self.turn(id).await?;
        if turn.rewrite.is_some() {
            return Ok(None);
        }
        if turn.error.is_none() && error.as_ref().is_some_and(|it| it.code.starts_with("llm_")) {
            let (answered_at, kind) = (Some(self.environment.now()), AnswerKind::Generated);
            turn = Turn { error, answered_at, kind, rating: None, references: Vec::new(), ..turn };
        }
        // The session may have ended while the turn was read, so it is the persistent store that must have it.
        let is_persistent = read_turn(self.persistent(), &turn_key(&turn)).await?.is_some();
        Ok(is_persistent.then(|| QuestionReport::of(&turn, added)))
    }

    /// A session's readable turns, oldest first.
    pub(super) async fn stored_turns(&self, session_id: &str) -> Result<Vec<Turn>, Problem> {
        Ok(self.all_turns(session_id).await?.0)
    }

    /// The same, and how many more are damaged.
    async fn all_turns(&self, session_id: &str) -> Result<(Vec<Turn>, usize), Problem> {
        let rows = self.store_of(session_id).read(Table::Turns, &session_key(session_id)).await?;
        let turns = oldest_first(rows.iter().filter_map(|row| parse_turn(&row.key, &row.json)).collect());
        let damaged = rows.len() - turns.len();
        Ok((turns, damaged))
    }
}

pub(super) fn oldest_first(mut turns: Vec<Turn>) -> Vec<Turn> {
    turns.sort_by_key(|turn| turn.asked_at);
    turns
}

pub(super) async fn read_turn(store: &dyn Store, key: &str) -> Result<Option<Turn>, Problem> {
    Ok(store.read(Table::Turns, key).await?.first().and_then(|row| parse_turn(&row.key, &row.json)))
}
