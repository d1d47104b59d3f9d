//! How far a page has been translated or adapted, and what comes next.

use askbook_protocol::{PlannedPart, Problem, RewritePlan, State, Turn, code};

/// The reader is told of a longer wait as of any failure, since that offers other ways on.
const LONGEST_WAIT_MS: u64 = 5 * 60_000;
/// A server whose clock is behind would otherwise be asked again at once.
const SHORTEST_WAIT_MS: u64 = 1000;
/// How many rate limits in a row are waited out.
const MAX_WAITS: u32 = 3;

/// What is being done about the next part.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Status {
    /// It is written when the reader nears it.
    #[default]
    Idle,
    Writing,
    /// The chat or another tab is writing it.
    Following,
    /// A rate limit lasts until this time.
    Waiting(u64),
    Stopped,
    Failed {
        problem: Problem,
        retry_at: Option<u64>,
    },
}

impl Status {
    /// What follows from a part's last try. `waits` counts the rate limits that came just before it.
    pub fn after(turn: &Turn, now: u64, waits: u32) -> Self {
        if turn.is_unfinished() {
            return Self::Following;
        }
        let Some(problem) = turn.error.clone() else { return Self::Idle };
        match (problem.code.as_str(), turn.retry_at) {
            ("interrupted", _) => Self::Idle,
            ("llm_rate_limited", Some(at)) if waits < MAX_WAITS && at <= now + LONGEST_WAIT_MS => {
                Self::Waiting(at.max(now + SHORTEST_WAIT_MS))
            }
            (_, retry_at) => Self::of_problem(problem, retry_at),
        }
    }

    /// Being stopped is no failure.
    pub fn of_problem(problem: Problem, retry_at: Option<u64>) -> Self {
        if problem.code == code::ABORTED { Self::Stopped } else { Self::Failed { problem, retry_at } }
    }

    /// Whether there is anything to stop.
    pub fn is_under_way(&self) -> bool {
        matches!(self, Self::Writing | Self::Following | Self::Waiting(_))
    }
}

/// Whether a part can be read to its end, though its original may have changed since.
pub fn is_written(part: &PlannedPart) -> bool {
    part.turn.as_ref().is_some_and(|turn| turn.state == State::Completed)
}

/// The first part that is neither written nor `skipped`. Those after it are not shown, so that text only grows at its end.
pub fn first_gap(parts: &[PlannedPart], skipped: &[usize]) -> Option<usize> {
    (0..parts.len()).find(|index| !is_written(&parts[*index]) && !skipped.contains(index))
}

/// What `turns` hold of the rewrite `key`, for when the book no longer has the page.
pub fn stored_plan(mut turns: Vec<Turn>, key: &str) -> Option<RewritePlan> {
    turns.retain(|turn| turn.state == State::Completed && turn.rewrite.as_ref().is_some_and(|it| it.whole.key == key));
    turns.sort_by_key(|turn| turn.rewrite.as_ref().map(|it| it.index));
    let first = turns.first()?;
    let (whole, session_id) = (first.rewrite.clone()?.whole, Some(first.session_id.clone()));
    let part = |turn: Turn| {
        let (heading, url) = turn.rewrite.clone().map(|it| (it.heading, it.url)).unwrap_or_default();
        PlannedPart { heading, url, markdown: String::new(), turn: Some(turn), changed: false, done: true }
    };
    let parts = turns.into_iter().map(part).collect();
    Some(RewritePlan { whole, url: String::new(), session_id, changed: false, parts, next: None })
}

#[cfg(test)]
mod tests {
    use askbook_protocol::{Rewrite, RewrittenPart};

    use super::*;

    const NOW: u64 = 1_000_000;

    fn after(code: &str, retry_at: Option<u64>, waits: u32) -> Status {
        let turn = Turn { state: State::Failed, error: Some(Problem::new(code, "")), retry_at, ..Turn::default() };
        Status::after(&turn, NOW, waits)
    }

    fn turn(key: &str, index: usize, state: State) -> Turn {
        let whole = Rewrite { key: key.into(), ..Rewrite::default() };
        let rewrite = Some(RewrittenPart { whole, index, ..RewrittenPart::default() });
        Turn { text: format!("{key}{index}"), state, rewrite, ..Turn::default() }
    }

    #[test]
    fn only_a_short_rate_limit_is_waited_out_and_not_for_ever() {
        assert_eq!(after("llm_rate_limited", Some(NOW + 40_000), 0), Status::Waiting(NOW + 40_000));
        assert_eq!(after("llm_rate_limited", Some(5), 2), Status::Waiting(NOW + SHORTEST_WAIT_MS));
        for status in [
            after("llm_rate_limited", Some(NOW + 40_000), MAX_WAITS),
            after("llm_rate_limited", Some(NOW + 3_600_000), 0),
            after("llm_rate_limited", None, 0),
            after("llm_budget_spent", Some(NOW + 40_000), 0),
            after("llm_output_limit", None, 0),
        ] {
            assert!(matches!(status, Status::Failed { .. }), "{status:?}");
        }
    }

    #[test]
    fn a_reload_goes_on_and_a_stop_holds() {
        assert_eq!([after("interrupted", None, 0), after("aborted", None, 0)], [Status::Idle, Status::Stopped]);
        assert_eq!(Status::after(&turn("a", 0, State::Processing), NOW, 0), Status::Following);
    }

    #[test]
    fn a_changed_part_is_no_gap() {
        let mut parts =
            stored_plan((0..4).map(|index| turn("a", index, State::Completed)).collect(), "a").unwrap().parts;
        parts[0].changed = true;
        parts[1].set_turn(turn("a", 1, State::Failed), false);
        parts[3].turn = None;
        assert_eq!([&[][..], &[1], &[1, 3]].map(|skipped| first_gap(&parts, skipped)), [Some(1), Some(3), None]);
    }

    #[test]
    fn a_page_that_is_gone_is_read_from_its_whole_parts() {
        let turns = [("a", 1, State::Completed), ("b", 0, State::Completed), ("a", 2, State::Failed)];
        let turns = turns.into_iter().chain([("a", 0, State::Completed)]).map(|(key, at, state)| turn(key, at, state));
        let parts = stored_plan(turns.collect(), "a").unwrap().parts;
        assert_eq!(parts.into_iter().map(|part| part.turn.unwrap().text).collect::<Vec<_>>(), ["a0", "a1"]);
        assert_eq!(stored_plan(vec![Turn::default()], "a"), None);
    }
}
