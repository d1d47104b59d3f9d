//! Reads reports and readers' exports into one record for each question.
//!
//! A question's reports are joined here, so that a sink only ever adds rows and needs no update.

use askbook_protocol::{QuestionReport, REPORT_LIMITS, Turn};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::dates::clear_outliers;
use super::question::{Interner, Question};
use crate::read::each_record;

/// The rest of the bad lines are only counted.
const MAX_WARNINGS: usize = 5;

/// The questions that have been read so far.
#[derive(Default)]
pub struct Collected {
    /// One for each report, since a database may give a question's reports in any order.
    questions: Vec<Question>,
    interner: Interner,
    /// How many lines were bad.
    pub skipped: usize,
    /// Where the first of them are, and what is wrong with each.
    pub warnings: Vec<String>,
}

impl Collected {
    /// Reads one file, of either kind.
    pub fn add(&mut self, path: &str, text: &str) {
        for found in each_record(text) {
            let location = format!("{path}:{}", found.line);
            match found.record {
                Ok(mut fields) if fields.get("format").is_some_and(|format| format == "askbook-history") => {
                    let Some(Value::Array(turns)) = fields.remove("turns") else {
                        self.keep(&location, Err("it is an export without turns".into()));
                        continue;
                    };
                    for (turn, number) in turns.into_iter().zip(1..) {
                        let report =
                            read::<Turn>(turn, "turn").map(|turn| QuestionReport::of(&turn, &Default::default()));
                        self.keep(&format!("{path}, turn {number}"), report);
                    }
                }
                record => self.keep(&location, record.and_then(|fields| read(fields.into(), "report"))),
            }
        }
    }

    fn keep(&mut self, location: &str, report: Result<QuestionReport, String>) {
        match report.and_then(checked) {
            Ok(report) => self.questions.push(Question::new(report, &mut self.interner)),
            Err(cause) => {
                self.skipped += 1;
                if self.skipped <= MAX_WARNINGS {
                    self.warnings.push(format!("skipped {location}: {cause}"));
                }
            }
        }
    }

    /// Each question once, the oldest first.
    pub fn into_questions(self, now_ms: u64) -> Vec<Question> {
        let mut questions = self.questions;
        questions.sort_by(|a, b| (&a.id, a.received_at).cmp(&(&b.id, b.received_at)));
        questions.dedup_by(|later, first| {
            let is_same = later.id == first.id;
            if is_same {
                first.update(later);
            }
            is_same
        });
        questions.sort_by_key(|question| question.asked_at);
        clear_outliers(&mut questions, now_ms);
        // A question with no date counts as the oldest.
        questions.sort_by_key(|question| question.asked_at);
        questions
    }
}

fn read<T: DeserializeOwned>(value: Value, what: &str) -> Result<T, String> {
    serde_json::from_value(value)
        .map_err(|error| format!("it is not a {what} ({})", askbook_protocol::shorten(&error.to_string(), 120)))
}

fn checked(report: QuestionReport) -> Result<QuestionReport, String> {
    if report.version > REPORT_LIMITS.version {
        return Err(format!("it is in format {}. Update Askbook to read it", report.version));
    }
    if report.question.trim().is_empty() {
        return Err("it has no question".into());
    }
    Ok(report)
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::json;

    use super::*;

    fn line(id: usize, received_at: usize) -> String {
        let report = json!({
            "version": 1, "id": id.to_string(), "askedAt": 5, "receivedAt": received_at, "question": "Why?",
            "covered": true, "rating": "down", "comment": format!("Version {received_at}"),
        });
        report.to_string()
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn cut_lines_cost_only_themselves_and_order_does_not_matter(
            times in Just((1..=12).collect::<Vec<usize>>()).prop_shuffle(),
            cuts in proptest::collection::vec((0..12usize, 1..60usize), 0..4),
        ) {
            let mut lines: Vec<_> = times.iter().map(|&time| line(time % 3, time)).collect();
            cuts.iter().for_each(|&(at, length)| lines.insert(at, line(9, 99)[..length].into()));
            let mut collected = Collected::default();
            collected.add("reports", &lines.join("\n"));
            prop_assert_eq!(collected.skipped, cuts.len());
            let comment = |question: &Question| question.feedback().filter_map(|it| it.comment.clone()).collect();
            let found: Vec<(_, String)> = collected.into_questions(0).iter().map(|it| (it.asked_at, comment(it))).collect();
            prop_assert_eq!(found, [1, 2, 3].map(|first| (Some(first), format!("Version {}", first + 9))));
        }
    }
}
