//! Adds up what keywords and meaning say of each passage, and judges whether the book answers at all.
//!
//! Every part is on an absolute scale, not scaled to the question's best hit, so the sum means the same from one
//! question to the next. Keywords count squared: a few common words yield to meaning, and a full match leads it.

use super::dependence::is_general;
use super::lone_words;
use super::query::{Query, QueryTerm};
use crate::format::catalog::Catalog;
use crate::text::TermKind;
use crate::{FileSource, Index, bm25};

/// Weights beside the passage's own cosine.
const KEYWORDS: f32 = 0.8;
const DOCUMENT_MEAN_COSINE: f32 = 0.3;
const DOCUMENT_BEST_COSINES: f32 = 0.5;
/// How closely "best cosines" follows the one greatest. Lower values give more to a document with several.
const SHARPNESS: f32 = 20.0;
/// An encoder knows nothing of a rare name, so holding one earns this much more.
const RARE_TERM: f32 = 0.2;
const RARE_FROM: f32 = 0.75;
/// Brings keywords alone to the scale of both kinds of evidence together.
const KEYWORDS_ALONE: f32 = 1.2;

/// The book answers if its best cosine, plus this much of the best share of the question's terms, reaches the limit.
const COVERAGE_SHARE: f32 = 0.35;
const COVERAGE_LIMIT: f32 = 0.4;
/// Without vectors, a refusal needs both that most of the words are absent and that no passage scores this well.
const KEYWORD_COVERAGE_LIMIT: f32 = 0.25;

/// Some models give even unrelated texts a high cosine. If the lowest of enough passages is over this, it is the zero.
const HIGHEST_NATURAL_FLOOR: f32 = 0.45;
const PASSAGES_TO_FIND_THE_FLOOR: usize = 30;

pub(super) struct Evidence {
    /// For each passage: 0 for none, about 1 for a fair match.
    pub scores: Vec<f32>,
    pub covered: bool,
    /// Whether the book has at least half of the words that name the question's subject.
    pub has_its_words: bool,
    /// Words that cover the question only if a hit dwells on one of them.
    pub lone_words: Vec<String>,
}

impl Evidence {
    /// `allowed` says which passages may count towards `covered`; `is_known` which words the encoder understands.
    pub(super) fn gather<S: FileSource>(
        index: &Index<S>,
        query: &Query,
        cosines: Option<Vec<f32>>,
        allowed: Option<&[bool]>,
        is_known: &dyn Fn(&str) -> bool,
    ) -> Self {
        let terms: Vec<_> = query.terms.iter().map(|term| (term.weight, &term.postings[..])).collect();
        let scores = bm25::score(&index.statistics, &terms);
        let is_allowed = |passage: usize| allowed.is_none_or(|allowed| allowed[passage]);
        let is_found = |term: &QueryTerm| term.postings.iter().any(|&(passage, _)| is_allowed(passage as usize));
        let best = |values: &[f32]| {
            let allowed = values.iter().enumerate().filter(|&(at, _)| is_allowed(at));
            allowed.fold(0.0, |best, (_, &value)| if value > best { value } else { best })
        };
        let documents = index.catalog.documents.iter().map(|document| document.passages.clone());
        let mut keywords = scores.passages.clone();
        for (passages, document_score) in documents.zip(&scores.documents) {
            keywords[passages].iter_mut().for_each(|score| *score += bm25::DOCUMENT_WEIGHT * document_score);
        }

        let Words { has_name, has_most_words, has_its_words, own_words } = Words::of(&query.terms, &is_found);

        let Some(mut scores) = cosines.map(from_natural_floor) else {
            let matches = has_most_words || best(&scores.passages) >= KEYWORD_COVERAGE_LIMIT;
            let lone_words = if matches { lone_words::of(&own_words) } else { Vec::new() };
            let covered = has_name || (matches && lone_words.is_empty());
            for (score, &own) in keywords.iter_mut().zip(&scores.passages) {
                *score *= if own > 0.0 { KEYWORDS_ALONE } else { 0.0 };
            }
            return Self { scores: keywords, covered, has_its_words, lone_words };
        };

        // The encoder read the typos, so its doubt alone is no reason to refuse.
        let is_corrected = !query.corrections.is_empty() && has_most_words;
        let covered =
            has_name || is_corrected || best(&scores) + COVERAGE_SHARE * best(&scores.shares) >= COVERAGE_LIMIT;
        add_to_cosines(&mut scores, &keywords, &index.catalog);
        let is_rare = |term: &&QueryTerm| {
            term.is_exact && index.statistics.idf(term.postings.len()) > RARE_FROM && !is_known(&term.surface)
        };
        let mut has_earned = vec![false; scores.len()];
        for &(passage, _) in query.terms.iter().filter(is_rare).flat_map(|term| &term.postings) {
            if !std::mem::replace(&mut has_earned[passage as usize], true) {
                scores[passage as usize] += RARE_TERM;
            }
        }
        Self { scores, covered, has_its_words, lone_words: Vec::new() }
    }

    /// The same from a database, which tells only the passages' total `keywords`, and about what `share` of the
    /// question the best one holds.
    pub(super) fn estimate(
        catalog: &Catalog,
        Words { has_name, has_most_words, has_its_words, .. }: Words,
        is_corrected: bool,
        (keywords, share): (Vec<f32>, f32),
        cosines: Option<Vec<f32>>,
    ) -> Self {
        let best = |values: &[f32]| values.iter().copied().fold(0.0, f32::max);
        let (matches, scores) = match cosines.map(from_natural_floor) {
            Some(mut cosines) => {
                let matches =
                    (is_corrected && has_most_words) || best(&cosines) + COVERAGE_SHARE * share >= COVERAGE_LIMIT;
                add_to_cosines(&mut cosines, &keywords, catalog);
                (matches, cosines)
            }
            None => (
                has_most_words || best(&keywords) >= KEYWORD_COVERAGE_LIMIT * (1.0 + bm25::DOCUMENT_WEIGHT),
                keywords.iter().map(|score| KEYWORDS_ALONE * score).collect(),
            ),
        };
        Self { scores, covered: has_name || matches, has_its_words, lone_words: Vec::new() }
    }
}

/// Which of a question's words the book has.
pub(super) struct Words<'a> {
    /// A book that has the very name asked about has something to say, however vague the rest of the question.
    has_name: bool,
    has_most_words: bool,
    has_its_words: bool,
    /// Those that name the question's subject.
    own_words: Vec<&'a QueryTerm>,
}

impl<'a> Words<'a> {
    pub(super) fn of(terms: &'a [QueryTerm], is_found: &dyn Fn(&QueryTerm) -> bool) -> Self {
        let words = terms.iter().filter(|term| !matches!(term.kind, TermKind::Fragment | TermKind::Subject));
        let balance = |term: &QueryTerm| if is_found(term) { term.weight } else { -term.weight };
        let own_words: Vec<_> = words.clone().filter(|term| !is_general(&term.text, &term.surface)).collect();
        Self {
            has_name: terms.iter().any(|term| term.is_code() && is_found(term)),
            has_most_words: words.map(balance).sum::<f32>() >= 0.0,
            has_its_words: own_words.iter().map(|term| balance(term)).sum::<f32>() >= 0.0,
            own_words,
        }
    }
}

/// Makes strengths of cosines, with each passage's keyword score and the meaning of its whole document.
fn add_to_cosines(cosines: &mut [f32], keywords: &[f32], catalog: &Catalog) {
    for passages in catalog.documents.iter().map(|document| document.passages.clone()) {
        let of_document = document_meaning(&cosines[passages.clone()]);
        for (cosine, keywords) in cosines[passages.clone()].iter_mut().zip(&keywords[passages]) {
            *cosine += KEYWORDS * keywords * keywords + of_document;
        }
    }
}

fn document_meaning(cosines: &[f32]) -> f32 {
    let (mut sum, mut best) = (0.0, -1.0f32);
    for &cosine in cosines {
        sum += cosine;
        best = if cosine > best { cosine } else { best };
    }
    // Cosines far below the best add nothing that is worth an exponential.
    let near_best = cosines.iter().filter(|&&cosine| cosine > best - 0.25);
    let soft_best = best + near_best.map(|cosine| ((cosine - best) * SHARPNESS).exp()).sum::<f32>().ln() / SHARPNESS;
    DOCUMENT_MEAN_COSINE * sum / cosines.len() as f32 + DOCUMENT_BEST_COSINES * soft_best
}

fn from_natural_floor(mut cosines: Vec<f32>) -> Vec<f32> {
    if cosines.len() >= PASSAGES_TO_FIND_THE_FLOOR && cosines.iter().all(|&cosine| cosine > HIGHEST_NATURAL_FLOOR) {
        let floor = cosines.iter().fold(1.0, |floor, &cosine| f32::min(floor, cosine)) - 0.05;
        cosines.iter_mut().for_each(|cosine| *cosine = (*cosine - floor) / (1.0 - floor));
    }
    cosines
}
