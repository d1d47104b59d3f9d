//! Makes sure that a turn is answered in one place at a time.

use std::any::Any;

use askbook_protocol::{Problem, Turn};

use super::History;

/// Marks a turn as being answered here, until dropped.
pub(crate) struct Answering<'a> {
    history: &'a History,
    turn_id: String,
    lock: Option<Box<dyn Any>>,
}

impl Drop for Answering<'_> {
    fn drop(&mut self) {
        self.history.answering.borrow_mut().remove(&self.turn_id);
    }
}

impl History {
    /// Claims a turn, unless it is being answered already, here or in another tab.
    pub(crate) async fn start_answering(&self, turn_id: &str) -> Result<Answering<'_>, Problem> {
        let busy = || Problem::new("turn_busy", "This question is still being answered. Wait for that, or stop it.");
        if !self.answering.borrow_mut().insert(turn_id.into()) {
            return Err(busy());
        }
        let mut answering = Answering { history: self, turn_id: turn_id.into(), lock: None };
        answering.lock = Some(self.surroundings.lock(turn_id).await.ok_or_else(busy)?);
        Ok(answering)
    }

    /// Whether `turn` is being answered, here or in another tab, if that can be known.
    pub(super) async fn is_live(&self, turn: &Turn) -> Option<bool> {
        let is_here = self.answering.borrow().contains(&turn.id);
        if is_here { Some(true) } else { self.surroundings.is_live(turn).await }
    }
}
