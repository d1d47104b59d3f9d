//! Finds the stored parts of a translated or adapted page.

use askbook_protocol::{Problem, Session, Turn};

use super::{History, session_not_found};

impl History {
    /// The turns of the rewrite `key` in the persistent sessions and in `session_id`, and the session for further ones:
    /// that which was given, or else that which has most.
    pub(crate) async fn rewritten(
        &self,
        key: &str,
        session_id: Option<&str>,
    ) -> Result<(Vec<Turn>, Option<String>), Problem> {
        let mut sessions = self.sessions().await?;
        if let Some(id) = session_id.filter(|&id| sessions.iter().all(|session| session.id != id)) {
            match self.session(id).await? {
                Some(session) => sessions.push(session),
                None if self.store.is_unreachable() => {}
                None => return Err(session_not_found()),
            }
        }
        let (mut turns, mut fullest, mut most) = (Vec::new(), None, 0);
        for session in sessions.iter().filter(|session| session.rewrites.iter().any(|it| it == key)) {
            let mut own = self.conversation(&session.id).await?.map_or(Vec::new(), |it| it.turns);
            own.retain(|turn| turn.rewrite.as_ref().is_some_and(|part| part.whole.key == key));
            if own.len() > most {
                (fullest, most) = (Some(session.id.as_str()), own.len());
            }
            turns.append(&mut own);
        }
        Ok((turns, session_id.or(fullest).map(str::to_owned)))
    }
}

/// Notes in `session` what `turn` is a part of, so that finding it takes no reading of other sessions' turns.
pub(super) fn record_rewrite(session: &mut Session, turn: &Turn) {
    if let Some(part) = &turn.rewrite
        && !session.rewrites.contains(&part.whole.key)
    {
        session.rewrites.push(part.whole.key.clone());
    }
}

/// When a part was last begun or ended. One that replaces another keeps the time of its question.
pub(crate) fn written_at(turn: &Turn) -> u64 {
    turn.answered_at.unwrap_or(turn.asked_at)
}
