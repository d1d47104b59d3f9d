//! What came of a reported question.

use askbook_protocol::{QuestionReport, code};

#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    Answered,
    Unanswered,
    Failed,
}

impl Outcome {
    pub fn of(report: &QuestionReport) -> Self {
        match failure(report) {
            _ if !report.covered => Self::Unanswered,
            Some(_) => Self::Failed,
            None => Self::Answered,
        }
    }
}

/// A reader who presses Stop has met no fault of the site.
pub fn failure(report: &QuestionReport) -> Option<&str> {
    report.error.as_deref().filter(|&error| error != code::ABORTED)
}
