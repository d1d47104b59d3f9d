//! Joins two copies of a conversation, so that nothing which was done to either is lost.

use askbook_protocol::{Session, Turn};

use super::rewrites::record_rewrite;
use super::sessions::first_title;

/// A session and its turns.
pub(super) type Records = (Session, Vec<Turn>);

/// The stored copy with what the imported one adds. Where nothing says which is later, the stored one stays.
pub(super) fn merge((stored, mut turns): Records, (imported, imported_turns): Records) -> Records {
    for turn in imported_turns {
        match turns.iter_mut().find(|known| known.id == turn.id) {
            Some(known) if recency(&turn) > recency(known) => *known = turn,
            Some(_) => {}
            None => turns.push(turn),
        }
    }
    let unnamed = turns.iter().min_by_key(|turn| turn.asked_at).map(first_title).unwrap_or_default();
    // The first release kept no times of edits, so there an edit shows only by differing from the default.
    let later = |key: &dyn Fn(&Session) -> (Option<u64>, bool)| {
        let is_later = (key(&imported), imported.last_activity_at) > (key(&stored), stored.last_activity_at);
        if is_later { &imported } else { &stored }
    };
    let named = later(&|session| (session.renamed_at, session.title != unnamed && !session.title.is_empty()));
    let archived = later(&|session| (session.archived_at, session.archived));
    let updated = later(&|session| (session.updated_at, false));
    let mut session = Session {
        title: named.title.clone(),
        renamed_at: named.renamed_at,
        archived: archived.archived,
        archived_at: archived.archived_at,
        metadata: updated.metadata.clone(),
        state: updated.state.clone(),
        updated_at: updated.updated_at,
        ..later(&|_| (None, false)).clone()
    };
    turns.iter().for_each(|turn| record_rewrite(&mut session, turn));
    (session, turns)
}

/// A rating belongs to one answer, so a later answer wins whatever became of the earlier one's rating.
fn recency(turn: &Turn) -> (Option<u64>, Option<u64>, bool) {
    (turn.answered_at, turn.rated_at, turn.rating.is_some())
}
