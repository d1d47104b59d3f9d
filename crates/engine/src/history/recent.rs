//! The turns that a new question follows. The parts of a rewritten page are not among them.
//!
//! Keys say nothing of time, so finding a session's latest turns means reading all of it. That is done once, and their
//! keys are kept. The turns themselves are read for each question, since another tab may have changed them.

use askbook_protocol::{Problem, Session, Turn};

use super::rows::turn_key;
use super::turns::read_turn;
use super::validation::is_id;
use super::{History, session_not_found};

/// How many earlier turns bear on a question.
const RECENT_TURNS: usize = 20;

/// The latest turns of the session that was last read or asked in.
#[derive(Default)]
pub(super) struct Recent {
    session_id: String,
    /// If the session's own count is another, turns have been added elsewhere.
    query_count: usize,
    /// Oldest first.
    pub keys: Vec<String>,
}

impl History {
    /// The latest turns of a session, oldest first.
    pub async fn turns_so_far(&self, session_id: &str) -> Result<Vec<Turn>, Problem> {
        let session = match self.session(session_id).await? {
            Some(session) => session,
            None if self.store.is_unreachable() && is_id(session_id) => return Ok(Vec::new()),
            None => return Err(session_not_found()),
        };
        // One read is quicker for a short session.
        let keys = if session.query_count > RECENT_TURNS { self.recent_keys(&session) } else { None };
        let Some(keys) = keys else {
            let turns = self.stored_turns(session_id).await?;
            self.remember_recent(&session, &turns);
            return Ok(latest(questions(turns)));
        };
        let mut turns = Vec::new();
        for key in keys {
            turns.extend(read_turn(self.store_of(session_id), &key).await?);
        }
        Ok(questions(turns))
    }

    /// The latest of the turns that came before `turn`, oldest first.
    pub async fn turns_before(&self, turn: &Turn) -> Result<Vec<Turn>, Problem> {
        let mut turns = self.stored_turns(&turn.session_id).await?;
        turns.retain(|other| other.asked_at < turn.asked_at);
        Ok(latest(questions(turns)))
    }

    fn recent_keys(&self, session: &Session) -> Option<Vec<String>> {
        let recent = self.recent.borrow();
        (recent.session_id == session.id && recent.query_count == session.query_count).then(|| recent.keys.clone())
    }

    /// Takes note of all of a session's `turns`.
    pub(super) fn remember_recent(&self, session: &Session, turns: &[Turn]) {
        let keys = latest(turns.iter().filter(|turn| turn.rewrite.is_none()).map(turn_key).collect());
        self.recent.replace(Recent { session_id: session.id.clone(), query_count: session.query_count, keys });
    }

    /// Takes note of a question that has just been stored.
    pub(super) fn remember_question(&self, turn: &Turn) {
        let mut recent = self.recent.borrow_mut();
        if recent.session_id != turn.session_id {
            *recent = Recent { session_id: turn.session_id.clone(), ..Recent::default() };
        }
        recent.query_count += 1;
        recent.keys.extend(turn.rewrite.is_none().then(|| turn_key(turn)));
        recent.keys = latest(std::mem::take(&mut recent.keys));
    }
}

fn questions(mut turns: Vec<Turn>) -> Vec<Turn> {
    turns.retain(|turn| turn.rewrite.is_none());
    turns
}

fn latest<T>(mut all: Vec<T>) -> Vec<T> {
    all.drain(..all.len().saturating_sub(RECENT_TURNS));
    all
}
