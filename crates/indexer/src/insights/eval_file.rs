//! Turns readers' questions into a file for `askbook eval`.

use std::collections::BTreeSet;

use askbook_engine::is_follow_up;
use askbook_protocol::{Mode, QuestionReport, Rating};
use serde_json::{Value, json};

use super::book::{Book, analyzer_of, page_of};
use super::outcome::Outcome;
use super::topics::by_wording;
use crate::host::Host;

/// A line for each wording that was rated or went unanswered. Its `gold` is the pages that were cited.
pub fn eval_questions<H: Host>(questions: &[QuestionReport], book: Option<&Book<H>>) -> Vec<Value> {
    let analyzer = analyzer_of(book);
    // Reports hold neither the selection nor the conversation that these depend on.
    let stands_alone =
        |it: &&QuestionReport| it.mode == Mode::FullBook && !is_follow_up(&it.question, analyzer.language());
    let line = |report: &&QuestionReport| {
        let kind = match (Outcome::of(report), report.rating) {
            (Outcome::Unanswered, _) => "unanswered",
            (Outcome::Answered, Some(Rating::Up)) if !report.citations.is_empty() => "helpful",
            (Outcome::Answered, Some(Rating::Down)) if !report.citations.is_empty() => "unhelpful",
            _ => return None,
        };
        let cited = if report.covered { &report.citations[..] } else { &[] };
        let paths: BTreeSet<_> = cited.iter().map(|passage| page_of(book, passage).path).collect();
        let gold: Vec<_> = paths.into_iter().map(|path| json!({ "path": path })).collect();
        Some(json!({ "id": report.id, "kind": kind, "question": report.question, "gold": gold }))
    };
    by_wording(questions.iter().filter(stands_alone))
        .iter()
        .filter_map(|asked| asked.iter().rev().find_map(line))
        .collect()
}
