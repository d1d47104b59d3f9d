//! Makes sure that a turn is answered in one place at a time.

use std::any::Any;

use askbook_protocol::{Problem, Session, State, Turn};

use super::History;

/// A turn that is being written is stored more often than this. A lock alone proves nothing, since Safari may keep
/// a worker's after its page has gone.
const STALE_AFTER_MS: u64 = 15_000;
/// Nothing is stored while a question's sources are found, which may take downloads.
const SEARCH_STALE_AFTER_MS: u64 = 45_000;

/// Marks a turn as being answered here, until dropped.
pub(crate) struct Answering<'a> {
    history: &'a History,
    turn_id: String,
    lock: Option<Box<dyn Any>>,
}

impl Drop for Answering<'_> {
    fn drop(&mut self) {
        self.history.answering.borrow_mut().retain(|id| *id != self.turn_id);
    }
}

impl History {
    /// Claims a turn that is about to be stored for the first time.
    pub(crate) async fn start_answering(&self, turn_id: &str) -> Answering<'_> {
        self.answering.borrow_mut().push(turn_id.into());
        let mut answering = Answering { history: self, turn_id: turn_id.into(), lock: None };
        answering.lock = self.environment.lock(turn_id).await;
        answering
    }

    /// Claims a stored turn, unless it is being answered already, here or in another tab.
    pub(crate) async fn start_answering_again(&self, turn_id: &str) -> Result<Answering<'_>, Problem> {
        let busy = || Problem::new("turn_busy", "This question is still being answered. Wait for that, or stop it.");
        if self.answering.borrow().iter().any(|id| id == turn_id) {
            return Err(busy());
        }
        let answering = self.start_answering(turn_id).await;
        if answering.lock.is_none() {
            let turn = self.turn(turn_id).await?;
            if self.session(&turn.session_id).await?.is_none_or(|session| self.time_left(&turn, &session, true) > 0) {
                return Err(busy());
            }
        }
        Ok(answering)
    }

    /// Whether `turn` is being answered, here or in another tab.
    pub(super) async fn is_live(&self, turn: &Turn, session: &Session) -> bool {
        if self.answering.borrow().contains(&turn.id) {
            return true;
        }
        let is_locked = self.environment.is_live(turn).await;
        let time_left = if is_locked == Some(false) { 0 } else { self.time_left(turn, session, is_locked.is_some()) };
        if time_left > 0 {
            self.environment.recheck_after(&session.id, time_left as u32);
        }
        time_left > 0
    }

    /// For how many more milliseconds another tab's work on `turn` is believed in, unless it is heard of again.
    fn time_left(&self, turn: &Turn, session: &Session, is_locked: bool) -> u64 {
        let stale_after =
            if is_locked && turn.state == State::Submitted { SEARCH_STALE_AFTER_MS } else { STALE_AFTER_MS };
        // A later question in the session is no sign of life for this one.
        let last_seen_at = turn.saved_at.unwrap_or(u64::MAX).min(session.last_activity_at);
        stale_after.saturating_sub(self.environment.now().saturating_sub(last_seen_at))
    }
}
