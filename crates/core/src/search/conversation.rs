//! Finds what a conversation was about before a question.

use super::dependence::Dependence;
use super::query::bounded;
use crate::Analyzer;

/// A chain of follow-ups is traced back at most this far for the question that named its subject.
const MOST_EARLIER_QUESTIONS: usize = 4;

/// What the conversation was about before a question.
pub struct Subject {
    /// The latest question that stood by itself, with the follow-ups since.
    pub wording: String,
    /// How far the new question leans on it.
    pub dependence: Dependence,
}

impl Subject {
    /// `None` if no question of `history`, which is oldest first, named one.
    pub fn of(question: &str, history: &[String], analyzer: &Analyzer) -> Option<Self> {
        let mut wording = String::new();
        let judged = history.iter().rev().map(|earlier| (earlier, Dependence::of(earlier, analyzer)));
        let naming = judged.filter(|(_, dependence)| matches!(dependence, Dependence::FollowUp | Dependence::Slight));
        for (earlier, dependence) in naming.take(MOST_EARLIER_QUESTIONS) {
            wording = format!("{} {wording}", bounded(earlier));
            if !dependence.leans() {
                break;
            }
        }
        (!wording.is_empty()).then(|| Self { wording, dependence: Dependence::of(question, analyzer) })
    }
}
