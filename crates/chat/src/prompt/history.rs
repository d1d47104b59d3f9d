//! Fits earlier turns into a prompt.

use super::sources::escape_tags;
use crate::citations::remove_citations;
use crate::text::chars;
use askbook_protocol::{ChatMessage, EarlierTurn, Role, shorten};

/// Enough of an old selection to tell what "this" meant.
const SELECTION_CHARS: usize = 300;
/// A shorter scrap of an answer would not be worth its room.
const MIN_ANSWER_CHARS: usize = 40;
/// Answers are cut to this first, so that one long answer does not push out every question before it.
pub(super) const MAX_OLDER_ANSWER_CHARS: usize = 600;

/// The latest exchanges that fit in `room` characters, oldest first and without their citations. Answers before the
/// last are cut to `older_chars`.
pub(super) fn fit(history: &[EarlierTurn], mut room: usize, older_chars: usize) -> Vec<ChatMessage> {
    let clean = |text: &str| escape_tags(remove_citations(text).trim());
    let mut messages = Vec::new();
    for exchange in history.iter().rev() {
        let (mut question, answer) = (clean(&exchange.question), clean(&exchange.text));
        // Providers refuse an empty message, and two from the same role in a row.
        if question.is_empty() || answer.is_empty() {
            continue;
        }
        if let Some(selected) = &exchange.selected_text {
            question = format!("About \"{}\": {question}", shorten(&clean(selected), SELECTION_CHARS));
        }
        // A question with the reader's code in it may be longer than all the room.
        if messages.is_empty() {
            question = shorten(&question, (room / 2).max(room.saturating_sub(chars(&answer))));
        }
        let Some(left) = room.checked_sub(chars(&question)) else { break };
        if left < chars(&answer).min(MIN_ANSWER_CHARS) {
            break;
        }
        let answer = shorten(&answer, if messages.is_empty() { left } else { left.min(older_chars) });
        room = left - chars(&answer);
        messages.push(ChatMessage { role: Role::Assistant, content: answer });
        messages.push(ChatMessage { role: Role::User, content: question });
    }
    messages.reverse();
    messages
}
