//! A session's latest turns: those that a chat opens with, and that a new question follows.
//!
//! Keys say nothing of time, so a session's row lists its latest turns. Where that list is not full, the session is
//! short or was stored without one, and all of it is read.

use askbook_core::try_join_all;
use askbook_protocol::{Problem, Session, Turn};

use super::rows::key_of_turn;
use super::turns::read_turn;
use super::validation::is_id;
use super::{History, session_not_found};

/// How many earlier turns bear on a question, and how many a session lists.
pub(super) const RECENT_TURNS: usize = 20;

impl History {
    /// The latest turns of a session, oldest first. The parts of a rewritten page are not among them.
    pub async fn turns_so_far(&self, session_id: &str) -> Result<Vec<Turn>, Problem> {
        let session = match self.session(session_id).await? {
            Some(session) => session,
            None if self.store.is_unreachable() && is_id(session_id) => return Ok(Vec::new()),
            None => return Err(session_not_found()),
        };
        match self.listed_turns(&session).await? {
            Some(turns) if turns.iter().all(|turn| turn.rewrite.is_none()) => Ok(turns),
            _ => Ok(latest_questions(self.stored_turns(session_id).await?)),
        }
    }

    /// The latest of the turns that came before `turn`, oldest first.
    pub async fn turns_before(&self, turn: &Turn) -> Result<Vec<Turn>, Problem> {
        let mut turns = self.stored_turns(&turn.session_id).await?;
        turns.retain(|other| other.asked_at < turn.asked_at);
        Ok(latest_questions(turns))
    }

    /// The turns that `session` lists, if its list is full and they can all be read.
    pub(super) async fn listed_turns(&self, session: &Session) -> Result<Option<Vec<Turn>>, Problem> {
        if session.latest_turn_ids.len() != RECENT_TURNS {
            return Ok(None);
        }
        let read = async |id: &String| read_turn(self.store_of(&session.id), &key_of_turn(&session.id, id)).await;
        Ok(try_join_all(session.latest_turn_ids.iter().map(read)).await?.into_iter().collect())
    }
}

/// Lists `turn` as the latest of `session`.
pub(super) fn record_latest(session: &mut Session, turn: &Turn) {
    session.latest_turn_ids.push(turn.id.clone());
    keep_last(&mut session.latest_turn_ids, RECENT_TURNS);
}

pub(super) fn keep_last<T>(all: &mut Vec<T>, count: usize) {
    all.drain(..all.len().saturating_sub(count));
}

fn latest_questions(mut turns: Vec<Turn>) -> Vec<Turn> {
    turns.retain(|turn| turn.rewrite.is_none());
    keep_last(&mut turns, RECENT_TURNS);
    turns
}
