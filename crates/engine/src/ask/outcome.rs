//! Records an answer in its turn, and says which of two answers is worth keeping.

use askbook_chat::Answer;
use askbook_protocol::{AnswerKind, Claim, Incomplete, NOT_COVERED, NOT_IN_SELECTION, Problem, State, Turn, code};

/// Ends `turn` with its answer, or with the reason why none was begun.
pub(super) fn conclude(turn: &mut Turn, answer: Result<Answer, Problem>, now_ms: u64) {
    let mut answer = answer.unwrap_or_else(|problem| match problem.code.as_str() {
        code::ABORTED => Answer { incomplete: Some(Incomplete::Stopped), ..Answer::default() },
        _ => Answer { error: Some(problem), ..Answer::default() },
    });
    count_tokens(turn, &mut answer);
    turn.error = if answer.incomplete == Some(Incomplete::Stopped) { Some(Problem::aborted()) } else { answer.error };
    turn.retry_at = answer.retry_after_seconds.map(|seconds| now_ms + 1000 * u64::from(seconds));
    turn.state = if turn.error.is_some() { State::Failed } else { State::Completed };
    turn.incomplete = answer.incomplete;
    (turn.stock_reply, turn.caveat) = (answer.stock_reply, answer.caveat);
    turn.choices = answer.choices;
    turn.model = answer.model;
    turn.confidence = answer.confidence;
    turn.structured = answer.structured;
    set_text(turn, answer.text, answer.claims);
}

/// Moves the tokens of one call to the turn, which may take several.
pub(super) fn count_tokens(turn: &mut Turn, answer: &mut Answer) {
    turn.token_count = turn.token_count.into_iter().chain(answer.token_count.take()).reduce(u32::saturating_add);
}

/// What to say when nothing answers the question of `turn`, and no model says why.
pub(super) fn refusal_of(turn: &Turn) -> &'static str {
    if turn.is_selection_only() { NOT_IN_SELECTION } else { NOT_COVERED }
}

/// Sets the answer's text, and marks the references that it cites.
pub(super) fn set_text(turn: &mut Turn, text: String, claims: Vec<Claim>) {
    for reference in &mut turn.references {
        reference.cited = claims.iter().any(|claim| claim.number == reference.number);
    }
    (turn.text, turn.claims) = (text, claims);
}

/// Whether `turn` may be stored over `previous`. Nothing better is ever lost to something worse.
pub(super) fn may_replace(turn: &Turn, previous: &Turn) -> bool {
    let worth = |turn: &Turn| match turn.state {
        _ if turn.kind == AnswerKind::NotCovered => 0,
        State::Completed => usize::MAX,
        // They stood in for a model that failed, so any words of its own are worth more.
        _ if turn.kind == AnswerKind::Quotations => 0,
        _ => turn.text.len(),
    };
    worth(turn) >= worth(previous)
}
