//! Judges how well the book answers a query. `docs/retrieval.md` says how the limits were chosen.

use askbook_protocol::{Hit, Match, Passage};

use super::query::{Query, QueryTerm};
use crate::Analyzer;
use crate::text::{TermKind, plain_words};

/// A match is good if the best raw score, plus this much of that passage's share of the query, reaches the limit.
const GOOD_SHARE: f32 = 0.0;
const GOOD_LIMIT: f32 = 1.13;
const GOOD_LIMIT_ON_KEYWORDS: f32 = 0.8;
/// It is weak if the best cosine, plus this much of the best share, reaches the limit.
const WEAK_SHARE: f32 = 0.35;
const WEAK_LIMIT: f32 = 0.4;
/// Without vectors, it is weak if the book has most of the words or a passage has this BM25.
const WEAK_LIMIT_ON_KEYWORDS: f32 = 0.25;
/// "Capitals" is a form of "capital", and "capitalized" only shares its stem.
const ENDING_BYTES: usize = 3;

/// What is known of each passage for one query, by passage number.
pub(super) struct Evidence<'a> {
    pub scores: &'a [f32],
    pub bm25: &'a [f32],
    pub shares: &'a [f32],
    pub cosines: Option<&'a [f32]>,
    pub allowed: Option<&'a [bool]>,
}

impl Evidence<'_> {
    pub fn judge(&self, query: &Query) -> Match {
        let is_allowed = |passage: usize| self.allowed.is_none_or(|allowed| allowed[passage]);
        let passages = (0..self.scores.len()).filter(|&at| is_allowed(at));
        let best = |values: &[f32]| passages.clone().map(|at| values[at]).fold(0.0, f32::max);
        let is_found = |term: &QueryTerm| term.may_occur_in(|passage| is_allowed(passage as usize));
        let terms = query.terms.iter().filter(|term| !matches!(term.kind, TermKind::Fragment | TermKind::Subject));
        let has_most_words =
            terms.clone().map(|it| if is_found(it) { it.weight } else { -it.weight }).sum::<f32>() >= 0.0;

        let Some(first) = passages.clone().max_by(|&a, &b| self.scores[a].total_cmp(&self.scores[b])) else {
            return Match::None;
        };
        if std::env::var_os("DUMP").is_some() {
            let miss = query.words().filter(|it| it.idf.is_none()).count();
            eprintln!(
                "DUMP {} {} {} {} {} {} {} {} {}",
                self.scores[first],
                self.shares[first],
                self.cosines.map_or(0.0, |c| c[first]),
                self.cosines.map_or(0.0, best),
                best(self.shares),
                self.bm25[first],
                query.words().count(),
                miss,
                query.corrections.len()
            );
        }
        let limit = if self.cosines.is_some() { GOOD_LIMIT } else { GOOD_LIMIT_ON_KEYWORDS };
        if self.scores[first] + GOOD_SHARE * self.shares[first] >= limit {
            return Match::Good;
        }
        let is_near = match self.cosines {
            // The encoder read the typos, so its doubt alone is no reason to refuse.
            Some(cosines) => {
                best(cosines) + WEAK_SHARE * best(self.shares) >= WEAK_LIMIT
                    || (!query.corrections.is_empty() && has_most_words)
            }
            None => (has_most_words || best(self.bm25) >= WEAK_LIMIT_ON_KEYWORDS) && !are_apart(&Vec::from_iter(terms)),
        };
        if is_near { Match::Weak } else { Match::None }
    }
}

/// Whether these are several plain words, of which no passage has two.
fn are_apart(words: &[&QueryTerm]) -> bool {
    let meets_an_earlier = |at: usize| {
        let has = |other: &QueryTerm, passage| other.postings.binary_search_by_key(&passage, |it| it.0).is_ok();
        words[..at].iter().any(|other| other.idf.is_some() && words[at].may_occur_in(|passage| has(other, passage)))
    };
    words.len() > 1 && words.iter().all(|term| term.kind == TermKind::Word) && !(1..words.len()).any(meets_an_earlier)
}

/// What the text of the hits shows, however low the rest of the question has made their scores.
pub(super) fn of_hits(query: &Query, hits: &[Hit], analyzer: &Analyzer) -> Match {
    let Some(Hit { passage: first, .. }) = hits.first() else { return Match::None };
    let held = analyzer.terms_and_variants(&format!("{} {}", first.section, first.text));
    let (known, missing): (Vec<_>, Vec<_>) = query.words().partition(|term| term.idf.is_some());
    // A sentence in another language, such as Roman Urdu, has none of the book's small words.
    let is_foreign = missing.len() + query.corrections.len() > 1
        && query
            .text
            .split_whitespace()
            .all(|word| !word.contains(char::is_alphabetic) || !analyzer.terms(word).is_empty());
    let is_subject = |term: &&QueryTerm| {
        term.is_code()
            || (is_foreign && held.contains(&term.text))
            || (query.vector.is_none() && is_about(first, &term.surface))
    };
    if known.iter().any(|term| term.is_code() && held.contains(&term.text)) && known.len() + missing.len() <= 3 {
        Match::Good
    } else if known.iter().any(is_subject) {
        Match::Weak
    } else {
        Match::None
    }
}

/// Whether `passage` has `word` in its title or heading, or more than once.
fn is_about(passage: &Passage, word: &str) -> bool {
    let word = plain_words(word);
    let word = word.trim_start();
    let is_form = |other: &&str| {
        let shared = word.bytes().zip(other.bytes()).take_while(|(a, b)| a == b).count();
        *other == word || (shared > ENDING_BYTES && shared + ENDING_BYTES >= word.len().max(other.len()))
    };
    let count = |text: &str| plain_words(text).split_whitespace().filter(is_form).count();
    count(&passage.title) + count(&passage.section) > 0 || count(&passage.text) > 1
}
