//! The third stage of a search: what the reader named exactly goes first. That is a title, a heading or a quoted phrase.

use askbook_protocol::IndexError;

use super::backend::Backend;
use super::query::truncated;
use super::scoring::Candidates;
use crate::text::{is_unspaced, lowercase, plain_words};

const MAX_PHRASES: usize = 3;
/// In a snippet, a phrase is worth more than its words.
const PHRASE_NEEDLE_WEIGHT: f32 = 10.0;
const QUOTATION_MARKS: [char; 8] = ['"', '“', '”', '„', '«', '»', '「', '」'];

/// Puts `passages` ahead of all others, in the order that they had. Those that the filter left out stay out.
pub(super) fn promote(candidates: &mut Candidates, passages: &[usize]) {
    if passages.is_empty() {
        return;
    }
    let best = candidates.scores.iter().fold(0.0, |best, &score| f32::max(best, score));
    for &passage in passages {
        if candidates.scores[passage] > 0.0 {
            // The margin outweighs the small factors that selection applies.
            candidates.scores[passage] = 1.1 * best + 0.2 * candidates.scores[passage];
            candidates.is_promoted = true;
        }
    }
}

/// Promotes the passages that hold a phrase which the question has in quotes.
pub(super) async fn phrases(
    backend: &impl Backend,
    question: &str,
    candidates: &mut Candidates,
) -> Result<(), IndexError> {
    for phrase in quoted(truncated(question)) {
        let found = backend.with_phrase(phrase, &candidates.scores).await?;
        if !found.is_empty() {
            promote(candidates, &found);
            candidates.needles.push((lowercase(phrase), PHRASE_NEEDLE_WEIGHT));
        }
    }
    Ok(())
}

/// The phrases between quotation marks. Those in code are strings, not a way to search.
fn quoted(question: &str) -> Vec<&str> {
    let mut phrases = Vec::new();
    for prose in question.split('`').step_by(2) {
        // What follows the last mark is not closed.
        let closed = &prose[..prose.rfind(QUOTATION_MARKS).unwrap_or(0)];
        phrases.extend(closed.split(QUOTATION_MARKS).skip(1).step_by(2).map(str::trim));
    }
    // One quoted word among others is an example or a value, more often than a demand.
    let is_demand = |phrase: &str| {
        let words = plain_words(phrase);
        words.matches(' ').count() > 1 || words.contains(is_unspaced) || words == plain_words(question)
    };
    phrases.retain(|phrase| phrase.contains(char::is_alphanumeric) && is_demand(phrase));
    phrases.truncate(MAX_PHRASES);
    phrases
}

pub(super) fn contains_phrase(text: &str, phrase: &str) -> bool {
    let (text, words) = (plain_words(text) + " ", plain_words(phrase) + " ");
    text.contains(if words.contains(is_unspaced) { words.trim() } else { &words })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn phrases_are_those_in_closed_quotes_outside_code() {
        assert_eq!(quoted("Why “not found” or \"timed out\" on a 5\" screen?"), ["not found", "timed out"]);
        assert_eq!(quoted("Was ist „freier Fall“?"), ["freier Fall"]);
        assert!(quoted("Is \"7\" a number?").is_empty() && quoted("\"expired\"") == ["expired"]);
        assert!(quoted("Does `print(\"a b\")` print \"\"?").is_empty());
    }

    #[test]
    fn a_phrase_is_whole_words_in_any_case_and_punctuation() {
        assert!(
            contains_phrase("Error: Access\ntoken expired.", "access token expired")
                && contains_phrase("访问令牌已过期", "令牌已")
        );
        assert!(
            !contains_phrase("reaccess token expired", "access token")
                && !contains_phrase("access tokens", "access token")
        );
    }
}
