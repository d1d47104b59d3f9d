//! Joins the evidence of keywords and of meaning into one ranking.

use super::keyword::{Collection, KeywordScores};

/// Scores are scaled between the best passage and the one at this rank, so that kinds of score can be added.
const FLOOR_RANK: usize = 100;
const KEYWORD_SHARE: f32 = 0.5;
const DOCUMENT_SHARE: f32 = 0.15;

/// What is known of each passage for one question.
pub(super) struct Evidence {
    pub keywords: KeywordScores,
    pub cosines: Option<Vec<f32>>,
}

/// The places of the `count` greatest values that `accepts`, greatest first. Earlier places win ties.
pub(super) fn top(values: &[f32], count: usize, accepts: impl Fn(usize) -> bool) -> Vec<usize> {
    let mut best: Vec<usize> = Vec::new();
    let mut least = f32::NEG_INFINITY;
    for (at, &value) in values.iter().enumerate() {
        if value > least && accepts(at) {
            best.insert(best.partition_point(|&other| values[other] >= value), at);
            best.truncate(count);
            if best.len() == count {
                least = best.last().map_or(f32::INFINITY, |&last| values[last]);
            }
        }
    }
    best
}

fn scaled(values: &[f32]) -> Vec<f32> {
    let ranked = top(values, FLOOR_RANK, |_| true);
    let (best, floor) = (ranked.first().map_or(0.0, |&at| values[at]), ranked.last().map_or(0.0, |&at| values[at]));
    let floor = if ranked.len() < FLOOR_RANK { floor.min(0.0) } else { floor };
    values.iter().map(|value| ((value - floor) / (best - floor).max(1e-6)).max(0.0)).collect()
}

impl Evidence {
    pub(super) fn fuse(&self, collection: &Collection) -> Vec<f32> {
        let mut fused = scaled(&self.keywords.passages);
        let documents = scaled(&self.keywords.documents);
        let cosines = self.cosines.as_deref().map(scaled);
        for (at, score) in fused.iter_mut().enumerate() {
            if let Some(cosines) = &cosines {
                *score = KEYWORD_SHARE * *score + (1.0 - KEYWORD_SHARE) * cosines[at];
            }
            *score *= 1.0 + DOCUMENT_SHARE * documents[collection.document_of[at] as usize];
        }
        fused
    }

    pub(super) fn strength(&self, passage: usize) -> f32 {
        let matched = (2.0 * self.keywords.passages[passage] / self.keywords.ceiling.max(1e-6)).min(1.0);
        self.cosines.as_ref().map_or(matched, |cosines| (matched + cosines[passage].max(0.0)) / 2.0)
    }
}
