//! The first stage of a search: adds up what keywords and meaning say of each passage for one query.
//!
//! Every part is on an absolute scale, not scaled to the question's best hit, so the sum means the same from one
//! question to the next. Keywords count squared: a few common words yield to meaning, and a full match leads it.
//! Scaling each kind between its best and 100th hit found less on readers' questions. The weights were chosen on Ray's
//! documentation, the Rust book and Git's manual, and checked on PostgreSQL's.

use std::collections::BTreeSet;

use askbook_protocol::Match;

use super::backend::Matches;
use super::coverage::Evidence;
use super::query::{Query, QueryTerm};
use super::snippet::Needle;
use crate::filter;
use crate::format::catalog::Catalog;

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

/// Some models give even unrelated texts a high cosine. If the lowest of enough passages is over this, it is the zero.
const HIGHEST_NATURAL_FLOOR: f32 = 0.45;
const PASSAGES_TO_FIND_THE_FLOOR: usize = 30;

/// What one query, or several that were fused, says of every passage.
#[derive(Debug, Default)]
pub(super) struct Candidates {
    /// By passage number: about 1 for a fair match, and 0 for none or for a passage that the filter leaves out.
    pub scores: Vec<f32>,
    pub quality: Match,
    /// Whether the reader named a passage exactly.
    pub is_promoted: bool,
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
    let cosines = cosines.map(from_natural_floor);
    let mut scores = match cosines.clone() {
        Some(mut scores) => {
            add_to_cosines(&mut scores, &keywords, catalog);
            reward_rare_terms(&mut scores, &query.terms, is_known);
            scores
        }
        None => {
            let score = |(keywords, &own): (&f32, &f32)| if own > 0.0 { keywords * KEYWORDS_ALONE } else { 0.0 };
            keywords.iter().zip(&bm25).map(score).collect()
        }
    };
    filter::apply(allowed, &mut scores);
    let evidence = Evidence { scores: &scores, bm25: &bm25, shares: &shares, cosines: cosines.as_deref(), allowed };
    Candidates { quality: evidence.judge(query), needles: query.needles(), scores, is_promoted: false }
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
