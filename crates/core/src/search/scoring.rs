//! The first stage of a search: adds up what keywords and meaning say of each passage for one query, and judges
//! whether the book answers at all.
//!
//! Every part is on an absolute scale, not scaled to the question's best hit, so the sum means the same from one
//! question to the next. Keywords count squared: a few common words yield to meaning, and a full match leads it.

use std::collections::BTreeSet;

use super::backend::Matches;
use super::dependence::is_general;
use super::lone_words;
use super::query::{Query, QueryTerm};
use super::snippet::Needle;
use crate::filter;
use crate::format::catalog::Catalog;
use crate::text::TermKind;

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

/// What one query, or several that were fused, says of every passage.
#[derive(Debug, Default)]
pub(super) struct Candidates {
    /// By passage number: about 1 for a fair match, and 0 for none or for a passage that the filter leaves out.
    pub scores: Vec<f32>,
    /// Whether the book seems to answer.
    pub covered: bool,
    /// Whether the book has at least half of the words that name the query's subject.
    pub has_its_words: bool,
    /// Words that cover the query only if a hit is about one of them.
    pub lone_words: Vec<String>,
    /// What a snippet should show.
    pub needles: Vec<Needle>,
}

/// `allowed` says which passages meet the filter, and `is_known` which words the encoder understands.
pub(super) fn candidates(
    query: &Query,
    Matches { bm25, keywords, shares, cosines }: Matches,
    catalog: &Catalog,
    allowed: Option<&[bool]>,
    is_known: &dyn Fn(&str) -> bool,
) -> Candidates {
    let is_allowed = |passage: usize| allowed.is_none_or(|allowed| allowed[passage]);
    let best = |values: &[f32]| (0..values.len()).filter(|&at| is_allowed(at)).map(|at| values[at]).fold(0.0, f32::max);
    let is_found = |term: &QueryTerm| term.may_occur_in(|passage| is_allowed(passage as usize));
    let balance = |term: &QueryTerm| if is_found(term) { term.weight } else { -term.weight };
    let words = query.terms.iter().filter(|term| !matches!(term.kind, TermKind::Fragment | TermKind::Subject));
    let subject_words: Vec<_> = words.clone().filter(|term| !is_general(&term.text, &term.surface)).collect();
    let has_most_words = words.map(balance).sum::<f32>() >= 0.0;

    let mut found = Candidates {
        // A book that has the very name asked about has something to say, however vague the rest of the question.
        covered: query.terms.iter().any(|term| term.is_code() && is_found(term)),
        has_its_words: subject_words.iter().map(|term| balance(term)).sum::<f32>() >= 0.0,
        needles: query.needles(),
        ..Candidates::default()
    };
    if let Some(cosines) = cosines.map(from_natural_floor) {
        // The encoder read the typos, so its doubt alone is no reason to refuse.
        let is_corrected = !query.corrections.is_empty() && has_most_words;
        found.covered |= is_corrected || best(&cosines) + COVERAGE_SHARE * best(&shares) >= COVERAGE_LIMIT;
        found.scores = cosines;
        add_to_cosines(&mut found.scores, &keywords, catalog);
        reward_rare_terms(&mut found.scores, &query.terms, is_known);
    } else {
        if has_most_words || best(&bm25) >= KEYWORD_COVERAGE_LIMIT {
            found.lone_words = lone_words::of(&subject_words);
            found.covered |= found.lone_words.is_empty();
        }
        let score = |(keywords, &own): (&f32, &f32)| if own > 0.0 { keywords * KEYWORDS_ALONE } else { 0.0 };
        found.scores = keywords.iter().zip(&bm25).map(score).collect();
    }
    filter::apply(allowed, &mut found.scores);
    found
}

fn reward_rare_terms(scores: &mut [f32], terms: &[QueryTerm], is_known: &dyn Fn(&str) -> bool) {
    let is_rare = |term: &&QueryTerm| term.is_exact && term.idf > Some(RARE_FROM) && !is_known(&term.surface);
    let postings = terms.iter().filter(is_rare).flat_map(|term| &term.postings);
    for passage in postings.map(|&(passage, _)| passage as usize).collect::<BTreeSet<_>>() {
        scores[passage] += RARE_TERM;
    }
}

/// Makes scores of cosines, with each passage's keyword score and the meaning of its whole document.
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
