//! The second stage of a search: the candidates of several queries become one.

use super::scoring::Candidates;

/// In a snippet, a word of a further query is worth this share of one of the first.
const NEEDLE_SHARE: f32 = 0.5;

/// Gives each passage the weighted mean of its scores. The book matches as well as it does the best query.
pub(super) fn fuse(weighted: impl IntoIterator<Item = (Candidates, f32)>) -> Candidates {
    let (mut fused, mut total) = (Candidates::default(), 0.0);
    for (Candidates { scores, quality, needles, .. }, weight) in weighted {
        fused.scores.resize(scores.len(), 0.0);
        fused.scores.iter_mut().zip(scores).for_each(|(sum, score)| *sum += weight * score);
        fused.quality = fused.quality.max(quality);
        let share = if total == 0.0 { 1.0 } else { NEEDLE_SHARE };
        fused.needles.extend(needles.into_iter().map(|(text, worth)| (text, share * worth)));
        total += weight;
    }
    fused.scores.iter_mut().for_each(|sum| *sum /= total);
    fused
}
