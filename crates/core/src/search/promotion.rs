//! The third stage of a search: what the reader named exactly goes first. That is a title, a heading or a quoted phrase.

use super::candidates::Candidates;
use super::query::truncated;
use super::selection::top_k;
use crate::format::postings::{WHOLE_HEADING, WHOLE_TITLE};
use crate::text::plain_words;
use crate::{FileSource, Index, IndexError, is_unspaced};

/// Postings hold no positions, so a phrase is looked for in the text of the strongest passages that have its words.
const PASSAGES_READ_AT_ONCE: usize = 8;
const MAX_PASSAGES_READ: usize = 48;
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
            candidates.covered = true;
        }
    }
}

/// Promotes the page or section whose title is the whole question. An index of format 1 has no such terms.
pub(super) async fn titles<S: FileSource>(
    index: &Index<S>,
    question: &str,
    candidates: &mut Candidates,
) -> Result<(), IndexError> {
    let analyzer = Some(index.analyzer()).filter(|analyzer| analyzer.has_variants());
    let Some(terms) = analyzer.and_then(|analyzer| analyzer.title_terms(truncated(question))) else { return Ok(()) };
    index.load_postings(&[&terms.exact, &terms.loose]).await?;
    for (term, wanted) in [(&terms.loose, WHOLE_TITLE), (&terms.exact, WHOLE_HEADING), (&terms.exact, WHOLE_TITLE)] {
        let named = index.postings(term).iter().filter(|&&(_, kind)| kind == wanted);
        promote(candidates, &named.map(|&(passage, _)| passage as usize).collect::<Vec<_>>());
    }
    Ok(())
}

/// Promotes the passages that hold a phrase which the question has in quotes.
pub(super) async fn phrases<S: FileSource>(
    index: &Index<S>,
    question: &str,
    candidates: &mut Candidates,
) -> Result<(), IndexError> {
    for phrase in quoted(truncated(question)) {
        let terms = index.analyzer().terms(&plain_words(phrase));
        index.load_postings(&terms.iter().map(String::as_str).collect::<Vec<_>>()).await?;
        let mut holders: Vec<(usize, f32)> = candidates.scores.iter().copied().enumerate().collect();
        for postings in terms.iter().map(|term| index.postings(term)) {
            holders.retain(|&(number, _)| postings.binary_search_by_key(&number, |&(at, _)| at as usize).is_ok());
        }
        let strongest: Vec<usize> = top_k(MAX_PASSAGES_READ, holders).iter().map(|&(number, _)| number).collect();
        for numbers in strongest.chunks(PASSAGES_READ_AT_ONCE) {
            let passages = index.passages(numbers).await?;
            let mut found = Vec::new();
            for (&number, passage) in numbers.iter().zip(&passages) {
                if holds(&passage.text, phrase) || holds(&passage.section, phrase) {
                    found.push(number);
                }
            }
            if !found.is_empty() {
                promote(candidates, &found);
                candidates.needles.push((crate::lowercase(phrase), PHRASE_NEEDLE_WEIGHT));
                break;
            }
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

fn holds(text: &str, phrase: &str) -> bool {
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
        assert!(holds("Error: Access\ntoken expired.", "access token expired") && holds("访问令牌已过期", "令牌已"));
        assert!(!holds("reaccess token expired", "access token") && !holds("access tokens", "access token"));
    }
}
