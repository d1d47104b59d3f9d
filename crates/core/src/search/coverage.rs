//! Judges how well the book answers a query. `docs/retrieval.md` says how the limits were chosen.

use askbook_protocol::{Hit, Match, Passage};
use askbook_text::sentence::sentences;

use super::query::{Query, QueryTerm};
use crate::Analyzer;
use crate::text::{TermKind, plain_words};

/// A match is good if the best raw score, plus this much of that passage's share of the query, reaches the limit.
const GOOD_SHARE: f32 = 0.3;
const GOOD_LIMIT: f32 = 1.22;
const GOOD_LIMIT_ON_KEYWORDS: f32 = 0.76;
/// It is weak if the best cosine, plus this much of the best share, reaches the limit.
const WEAK_SHARE: f32 = 0.35;
const WEAK_LIMIT: f32 = 0.4;
/// Without vectors, it is weak if the book has most of the words or a passage has this BM25.
const WEAK_LIMIT_ON_KEYWORDS: f32 = 0.25;
/// "Capitals" is a form of "capital", and "capitalized" only shares its stem.
const ENDING_BYTES: usize = 3;
const FEW_WORDS: usize = 3;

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

/// Revises `quality`, which the scores gave, by what the text of the hits shows.
pub(super) fn revise(quality: Match, query: &Query, hits: &[Hit], analyzer: &Analyzer) -> Match {
    let Some(Hit { passage: first, .. }) = hits.first() else { return Match::None };
    let (words, count) = (query.words(), query.words().count());
    let is_subject = |it: &QueryTerm| is_about(first, &it.surface);
    let is_answered = || {
        let held = analyzer.terms_and_variants(&format!("{} {}", first.section, first.text));
        let is_held = |it: &QueryTerm| held.contains(&it.text);
        words.clone().any(|it| it.is_code() && is_held(it))
            || (words.clone().all(is_held) && words.clone().any(is_subject))
    };
    // "Robot", "arm" and "cost" may each be in a sentence on something else.
    let has_two_words = || {
        sentences(&first.text).into_iter().any(|sentence| {
            let terms =
                analyzer.terms_and_variants(&format!("{} {} {}", first.title, first.section, &first.text[sentence]));
            words.clone().filter(|it| terms.contains(&it.text)).count() > 1
        })
    };
    let is_named = |it: &QueryTerm| it.idf.is_some() && (it.is_code() || (query.vector.is_none() && is_subject(it)));
    match quality {
        Match::Good if !(FEW_WORDS..2 * FEW_WORDS).contains(&count) || has_two_words() => Match::Good,
        // A question of few words scores low however well it is answered.
        _ if count <= FEW_WORDS && is_answered() => Match::Good,
        Match::Good => Match::Weak,
        Match::None if words.clone().any(is_named) => Match::Weak,
        _ => quality,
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
