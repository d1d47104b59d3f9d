//! How an answer ended.

use askbook_protocol::{AnswerKind, Incomplete, Problem, Turn, code};

/// Why a finished turn has no full answer.
#[derive(Clone, Debug, PartialEq)]
pub enum Shortfall {
    /// The library reported a problem. `has_fragment` says whether some text came before it.
    Failed {
        problem: Problem,
        has_fragment: bool,
    },
    /// It stopped early for a reason that needs no details. This is the key of the label that says which.
    CutShort(&'static str),
    NotCovered,
}

impl Shortfall {
    pub fn of(turn: &Turn) -> Option<Self> {
        let is_failure = |problem: &&Problem| ![code::ABORTED, "interrupted"].contains(&problem.code.as_str());
        if let Some(problem) = turn.error.as_ref().filter(is_failure) {
            let has_fragment = turn.incomplete.is_some() && !turn.text.is_empty();
            return Some(Self::Failed { problem: problem.clone(), has_fragment });
        }
        match turn.incomplete {
            Some(Incomplete::Stopped) => Some(Self::CutShort("incomplete.stopped")),
            Some(Incomplete::Failed) => Some(Self::CutShort("incomplete.failed")),
            Some(Incomplete::Interrupted) => Some(Self::CutShort("incomplete.interrupted")),
            Some(Incomplete::Length) => Some(Self::CutShort("incomplete.length")),
            None => (turn.kind == AnswerKind::NotCovered && turn.stock_reply.is_none()).then_some(Self::NotCovered),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(code: &str, incomplete: Option<Incomplete>) -> Option<Shortfall> {
        let error = (!code.is_empty()).then(|| Problem::new(code, ""));
        Shortfall::of(&Turn { text: "Some".into(), error, incomplete, ..Turn::default() })
    }

    #[test]
    fn stopping_and_reloading_are_not_failures() {
        assert_eq!(of("aborted", Some(Incomplete::Stopped)), Some(Shortfall::CutShort("incomplete.stopped")));
        let interrupted = Some(Shortfall::CutShort("incomplete.interrupted"));
        assert_eq!(of("interrupted", Some(Incomplete::Interrupted)), interrupted);
        assert_eq!(of("", None), None);
    }

    #[test]
    fn a_failed_regeneration_leaves_the_earlier_answer_whole() {
        let failed = |has_fragment| Some(Shortfall::Failed { problem: Problem::new("llm_stalled", ""), has_fragment });
        assert_eq!(of("llm_stalled", Some(Incomplete::Failed)), failed(true));
        assert_eq!(of("llm_stalled", None), failed(false));
    }
}
