//! Adds up what keywords and meaning say of each passage, and judges whether the book answers at all.
//!
//! Every part is on an absolute scale, not scaled to the question's best hit. So the stronger kind of evidence leads
//! for each question, and the sum means the same from one question to the next.

use super::query::{Query, QueryTerm};
use crate::text::TermKind;
use crate::{Index, Source, bm25};

/// Weights beside a passage's own cosine, which has 1.
const KEYWORDS: f32 = 0.6;
/// A passage is likelier to answer if its whole document is on the subject.
const DOCUMENT_KEYWORDS: f32 = 0.2;
const DOCUMENT_MEAN_COSINE: f32 = 0.3;
const DOCUMENT_BEST_COSINES: f32 = 0.5;
/// How closely "best cosines" follows the one greatest. Lower values give more to a document with several.
const SHARPNESS: f32 = 20.0;
/// An encoder knows nothing of a rare name, so holding one earns up to this much more.
const RARE_TERM: f32 = 0.2;
const RARE_FROM: f32 = 0.7;
const FULLY_RARE_FROM: f32 = 0.85;
/// Brings keywords alone to the scale of both kinds of evidence together.
const KEYWORDS_ALONE: f32 = 2.0;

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
    pub strengths: Vec<f32>,
    pub covered: bool,
}

impl Evidence {
    /// `allowed` says which passages may count towards `covered`; `is_known` which words the encoder understands.
    pub(super) fn gather<S: Source>(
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
        let documents = index.catalog.documents.iter().map(|document| document.passages.clone()).zip(&scores.documents);

        // A book that has the very name asked about has something to say, however vague the rest of the question.
        let has_name = query.terms.iter().any(|term| term.is_code() && is_found(term));

        let Some(mut strengths) = cosines.map(from_natural_floor) else {
            let words = query.terms.iter().filter(|term| !matches!(term.kind, TermKind::Fragment | TermKind::Subject));
            let found_beyond_absent: f32 =
                words.map(|term| if is_found(term) { term.weight } else { -term.weight }).sum();
            let covered = has_name || found_beyond_absent >= 0.0 || best(&scores.passages) >= KEYWORD_COVERAGE_LIMIT;
            let mut strengths = scores.passages;
            for (passages, document_score) in documents.filter(|&(_, &score)| score > 0.0) {
                for strength in strengths[passages].iter_mut().filter(|strength| **strength > 0.0) {
                    *strength = KEYWORDS_ALONE * (KEYWORDS * *strength + DOCUMENT_KEYWORDS * document_score);
                }
            }
            return Self { strengths, covered };
        };

        let covered = has_name || best(&strengths) + COVERAGE_SHARE * best(&scores.shares) >= COVERAGE_LIMIT;
        for (passages, document_score) in documents {
            let of_document = DOCUMENT_KEYWORDS * document_score + document_meaning(&strengths[passages.clone()]);
            for (strength, keywords) in strengths[passages.clone()].iter_mut().zip(&scores.passages[passages]) {
                *strength += KEYWORDS * keywords + of_document;
            }
        }
        let mut rarest = vec![0.0f32; strengths.len()];
        for (term, &(_, postings)) in query.terms.iter().zip(&terms) {
            let rarity = (index.statistics.rarity(postings.len()) - RARE_FROM) / (FULLY_RARE_FROM - RARE_FROM);
            if rarity > 0.0 && term.is_exact && !is_known(&term.surface) {
                for &(passage, _) in postings {
                    let gain = (rarity.min(1.0) - rarest[passage as usize]).max(0.0);
                    rarest[passage as usize] += gain;
                    strengths[passage as usize] += RARE_TERM * gain;
                }
            }
        }
        Self { strengths, covered }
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
