//! Checks records that come from outside: from an imported file, or from a store that any script can write to.

use askbook_protocol::{Mode, Quiz, Session, Span, Turn, safe_link};
use serde_json::Value;

/// The latest time that a JavaScript `Date` can hold.
const LAST_TIME: u64 = 8_640_000_000_000_000;
const MAX_ID_BYTES: usize = 128;
const MAX_QUIZ_QUESTIONS: usize = 1000;

/// Whether a session can be stored and shown.
pub fn is_valid_session(session: &Session) -> bool {
    is_id(&session.id) && session.started_at.max(session.last_activity_at) <= LAST_TIME && session.metadata.is_object()
}

/// Whether a turn can be stored and shown.
pub fn is_valid_turn(turn: &Turn) -> bool {
    is_id(&turn.id)
        && is_id(&turn.session_id)
        && [Some(turn.asked_at), turn.answered_at, turn.processing_ms].into_iter().flatten().all(|ms| ms <= LAST_TIME)
        && (turn.mode == Mode::SelectedText) == turn.selected_text.is_some()
        && turn.quiz.as_ref().is_none_or(is_valid_quiz)
        && turn.options.as_ref().is_none_or(Value::is_object)
}

fn is_valid_quiz(Quiz { total, answered, right, missed, remaining, .. }: &Quiz) -> bool {
    *total <= MAX_QUIZ_QUESTIONS && answered.saturating_add(remaining.len()) <= *total && right.max(missed) <= answered
}

/// Removes what a page must not act on: unsafe links, scores out of range, and claims that point nowhere.
pub fn sanitize(turn: &mut Turn) {
    let ahead = turn.quiz.iter_mut().flat_map(|quiz| quiz.remaining.iter_mut().flatten());
    for reference in turn.references.iter_mut().chain(ahead) {
        reference.url = safe_link(&reference.url);
        reference.figures.iter_mut().for_each(|figure| figure.url = safe_link(&figure.url));
        reference.score = reference.score.clamp(0.0, 1.0);
    }
    turn.confidence = turn.confidence.map(|confidence| confidence.clamp(0.0, 1.0));
    let fits = |span: &Span, length: usize| span.start <= span.end && span.end <= length;
    let length = turn.text.chars().count();
    turn.claims.retain(|claim| {
        let cited = turn.references.iter().find(|reference| reference.number == claim.number);
        fits(&claim.marker, length) && cited.is_some_and(|cited| fits(&claim.support, cited.full_text.chars().count()))
    });
}

/// Ids become parts of keys, so they cannot hold the separator.
pub fn is_id(id: &str) -> bool {
    (1..=MAX_ID_BYTES).contains(&id.len()) && id.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'/')
}
