//! Decides how far a question leans on the ones before it.

use super::query::bounded;
use crate::Analyzer;
use crate::text::{Place, Role, TermKind};

/// A chain of follow-ups is traced back at most this far for the question that named its subject.
const MOST_EARLIER_QUESTIONS: usize = 4;
/// A question with more words of its own than this stands by itself, even with an "it" in it.
const MOST_WORDS_OF_A_FOLLOW_UP: f32 = 4.0;
/// Stems of words that ask for more without saying of what.
const VAGUE_STEMS: [&str; 21] = [
    "again", "anoth", "clarifi", "continu", "detail", "elabor", "els", "exampl", "explain", "further", "give", "go",
    "mean", "more", "one", "show", "simpl", "simpler", "summar", "tell", "work",
];
const ELLIPTICAL_OPENINGS: [&str; 5] = ["what about ", "how about ", "and ", "but ", "or "];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Dependence {
    /// "Why?", "Show me an example".
    Whole,
    /// "Is it thread safe?", "What about Windows?"
    FollowUp,
    /// A question with a subject of its own. The conversation only settles close calls.
    Slight,
}

impl Dependence {
    pub(super) fn of(question: &str, analyzer: &Analyzer) -> Self {
        let question = bounded(question);
        let opening = question.to_ascii_lowercase();
        let mut refers_back = ELLIPTICAL_OPENINGS.iter().any(|words| opening.starts_with(words));
        let mut own_words = 0.0;
        analyzer.visit(question, Role::Question, &mut |term| {
            if matches!(term.kind, TermKind::Variant | TermKind::Subject) {
                return;
            }
            if term.place == Place::Prose && analyzer.refers_back(term.surface) {
                // In "a function that returns" and "is it possible to", they point at nothing.
                let is_empty_word = match term.surface {
                    "that" => own_words > 1.0 && !opening.trim_end_matches(['?', '.']).ends_with("that"),
                    "it" => opening.contains("it possible"),
                    _ => false,
                };
                refers_back |= !is_empty_word;
                return;
            }
            own_words += match term.kind {
                TermKind::Word if VAGUE_STEMS.contains(&term.text) => 0.0,
                TermKind::Word | TermKind::Name | TermKind::Symbol => 1.0,
                TermKind::StopWord if term.place != Place::Prose => 1.0,
                // Overlapping grams come several to a word.
                TermKind::Gram => 1.0 / term.text.chars().count() as f32 * 0.75,
                _ => 0.0,
            };
        });
        match own_words {
            0.0 => Self::Whole,
            ..=MOST_WORDS_OF_A_FOLLOW_UP if refers_back => Self::FollowUp,
            _ => Self::Slight,
        }
    }

    /// Whether the question needs the earlier ones to be understood.
    pub(super) fn leans(self) -> bool {
        self != Self::Slight
    }
}

/// What the conversation was about before a question.
pub(super) struct Subject {
    /// The latest question that stood by itself, with the follow-ups since.
    pub wording: String,
    /// How far the new question leans on it.
    pub dependence: Dependence,
}

impl Subject {
    /// `None` if no earlier question named one.
    pub(super) fn of(question: &str, history: &[String], analyzer: &Analyzer) -> Option<Self> {
        let mut wording = String::new();
        for earlier in history.iter().rev().take(MOST_EARLIER_QUESTIONS) {
            let dependence = Dependence::of(earlier, analyzer);
            if dependence != Dependence::Whole {
                wording = format!("{} {wording}", bounded(earlier));
            }
            if !dependence.leans() {
                break;
            }
        }
        (!wording.is_empty()).then(|| Self { wording, dependence: Dependence::of(question, analyzer) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(language: &str, questions: &[&str], expected: Dependence) {
        for question in questions {
            assert_eq!(Dependence::of(question, &Analyzer::new(language)), expected, "{question}");
        }
    }

    #[test]
    fn questions_lean_on_the_conversation_to_three_degrees() {
        check("en", &["Why?", "Can you show me an example?", "tell me more", "how does it work"], Dependence::Whole);
        check("en", &["Is it waterproof?", "What about indoors?", "can I switch off that?"], Dependence::FollowUp);
        check("zh", &["它防水吗？"], Dependence::FollowUp);
        let standing = [
            "What is a lidar?",
            "Show an example of odometry",
            "Is it possible to charge indoors?",
            "a cheap sensor that sees glass",
            "Why does the left motor overheat when I run it backwards?",
            "explain `as`",
        ];
        check("en", &standing, Dependence::Slight);
    }
}
