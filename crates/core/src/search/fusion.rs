//! The second stage of a search: the candidates of several queries become one.

use super::dependence::Dependence;
use super::scoring::Candidates;

/// In a snippet, a word of another query is worth this share of one of the question's own.
const NEEDLE_SHARE: f32 = 0.5;

/// Adds what the conversation's topic found to what the question found.
pub(super) fn with_topic(mut question: Candidates, topic: Candidates, dependence: Dependence) -> Candidates {
    for (score, &earlier) in question.scores.iter_mut().zip(&topic.scores) {
        *score = blend(*score, earlier, dependence);
    }
    if dependence.is_follow_up() {
        // "Is it going to snow?" has an "it", but asks about something of which the book knows nothing.
        let shares_coverage = dependence != Dependence::FollowUp || question.has_its_words;
        merge(&mut question, topic, shares_coverage);
    }
    question
}

/// Gives each passage the mean of its scores for the question and for its further queries.
pub(super) fn with_queries(mut question: Candidates, queries: Vec<Candidates>) -> Candidates {
    let count = 1.0 + queries.len() as f32;
    for query in queries {
        question.scores.iter_mut().zip(&query.scores).for_each(|(sum, score)| *sum += score);
        merge(&mut question, query, true);
    }
    question.scores.iter_mut().for_each(|sum| *sum /= count);
    question
}

fn merge(question: &mut Candidates, other: Candidates, shares_coverage: bool) {
    if shares_coverage {
        question.covered |= other.covered;
        question.lone_words.extend(other.lone_words);
    }
    question.needles.extend(other.needles.into_iter().map(|(text, weight)| (text, NEEDLE_SHARE * weight)));
}

/// A passage's score, from its scores for the question and for the earlier ones.
fn blend(own: f32, earlier: f32, dependence: Dependence) -> f32 {
    match dependence {
        Dependence::Whole => 0.2 * own + 0.8 * earlier,
        // Many pages have a downside, so the word only chooses among the topic's passages.
        Dependence::Aspect => 0.7 * earlier * (1.0 + own.min(1.0)),
        Dependence::FollowUp => 0.55 * own + 0.45 * earlier,
        // A factor can reorder a new topic's passages, but cannot bring in the old topic's.
        Dependence::Slight => own * (1.0 + 0.1 * earlier.min(1.0)),
    }
}
