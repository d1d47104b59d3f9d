//! Counts questions over time.

use askbook_protocol::QuestionReport;
use serde::Serialize;

use super::outcome::Outcome;

const DAY_MS: u64 = 86_400_000;
/// A longer span is counted by the week, and only this many weeks are kept.
const MAX_PERIODS: u64 = 104;
/// 1970 began on a Thursday, and weeks begin on Monday.
const DAYS_SINCE_MONDAY: u64 = 3;

/// Periods of equal length, in UTC, with no gaps.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Timeline {
    /// 1 or 7.
    pub days_per_period: u64,
    pub periods: Vec<Period>,
}

#[derive(Default, Serialize)]
pub struct Period {
    /// Its first millisecond.
    pub start: u64,
    pub answered: usize,
    pub unanswered: usize,
    pub failed: usize,
}

impl Period {
    pub fn count(&self) -> usize {
        self.answered + self.unanswered + self.failed
    }
}

impl Timeline {
    /// `questions` are oldest first.
    pub(super) fn of(questions: &[QuestionReport]) -> Self {
        let [first, last] = [questions.first(), questions.last()].map(|it| it.map_or(0, |it| it.asked_at));
        let (days, shift) = if last / DAY_MS - first / DAY_MS < MAX_PERIODS { (1, 0) } else { (7, DAYS_SINCE_MONDAY) };
        let period_of = |time: u64| (time / DAY_MS + shift) / days;
        let start = period_of(first).max(period_of(last).saturating_sub(MAX_PERIODS - 1));
        let empty = |period: u64| Period { start: (period * days).saturating_sub(shift) * DAY_MS, ..Period::default() };
        let mut periods: Vec<_> = (start..=period_of(last)).map(empty).collect();
        for question in questions {
            let Some(at) = period_of(question.asked_at).checked_sub(start) else { continue };
            let period = &mut periods[at as usize];
            *match Outcome::of(question) {
                Outcome::Answered => &mut period.answered,
                Outcome::Unanswered => &mut period.unanswered,
                Outcome::Failed => &mut period.failed,
            } += 1;
        }
        Self { days_per_period: days, periods }
    }
}
