//! The second stage of a search: the candidates of several wordings become one.

use super::candidates::Candidates;
use super::conversation::Dependence;

/// In a snippet, a word of the earlier questions is worth this share of one of the question's own.
const SUBJECT_NEEDLE_SHARE: f32 = 0.5;

/// Adds what the conversation's subject found to what the question found.
///
/// The question alone says how the search was made, since it can do without the subject's vector.
pub(super) fn with_subject(mut question: Candidates, subject: Candidates, dependence: Dependence) -> Candidates {
    for (strength, &earlier) in question.strengths.iter_mut().zip(&subject.strengths) {
        *strength = blend(*strength, earlier, dependence);
    }
    if dependence.leans() {
        question.covered |= subject.covered;
        question.needles.extend(subject.needles.into_iter().map(|(text, worth)| (text, SUBJECT_NEEDLE_SHARE * worth)));
    }
    question
}

/// A passage's strength, from its strengths for the question and for the earlier ones.
fn blend(own: f32, earlier: f32, dependence: Dependence) -> f32 {
    match dependence {
        Dependence::Whole => 0.2 * own + 0.8 * earlier,
        Dependence::FollowUp => 0.55 * own + 0.45 * earlier,
        // A factor can reorder a new topic's passages, but cannot bring in the old topic's.
        Dependence::Slight => own * (1.0 + 0.1 * earlier.min(1.0)),
    }
}
