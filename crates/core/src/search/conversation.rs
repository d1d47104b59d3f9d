//! Finds what a conversation was about before a question.

use super::dependence::Dependence;
use super::query::truncated;
use crate::Analyzer;

/// A chain of follow-ups is traced back at most this far for the question that named its subject.
const MOST_EARLIER_QUESTIONS: usize = 4;

/// What the conversation was about before a question.
pub struct Topic {
    /// The latest question that stood by itself, with the follow-ups since.
    pub query: String,
    /// How far the new question depends on it.
    pub dependence: Dependence,
}

impl Topic {
    /// `None` if no question of `history`, which is oldest first, named one.
    pub fn of(question: &str, history: &[String], analyzer: &Analyzer) -> Option<Self> {
        let mut query = String::new();
        let judged = history.iter().rev().map(|earlier| (earlier, Dependence::of(earlier, analyzer)));
        let naming = judged.filter(|(_, dependence)| matches!(dependence, Dependence::FollowUp | Dependence::Slight));
        for (earlier, dependence) in naming.take(MOST_EARLIER_QUESTIONS) {
            query = format!("{} {query}", truncated(earlier));
            if !dependence.is_follow_up() {
                break;
            }
        }
        (!query.is_empty()).then(|| Self { query, dependence: Dependence::of(question, analyzer) })
    }
}
