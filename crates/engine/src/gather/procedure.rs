//! Finds a procedure whose steps are headings: "Step 1: …", "Step 2: …".

use std::ops::Range;

use askbook_core::{Analyzer, is_among, plain_words, split_number};
use askbook_protocol::Passage;

use super::{continues, sections_of};

/// How many passages on each side of a hit are searched for its steps.
pub(super) const REACH: u32 = 24;
const STEP_WORDS: &str = "step schritt paso etape passo stap шаг مرحلہ चरण 步骤 手順";
/// A question that starts with one of these asks for a fact, and not for instructions.
const FACT_OPENINGS: &str = "what why when where which who does do is are can";

/// The number of a step's heading. "2.1" and "Chapter 2" are parts of a book, which nobody follows in one go.
fn step_number(heading: &str) -> Option<u32> {
    let words = plain_words(heading);
    let mut words = words.split_whitespace();
    match words.next()? {
        first if is_among(STEP_WORDS, first) => words.next()?.parse().ok(),
        first => split_number(heading).filter(|(number, _)| *number == first)?.0.parse().ok(),
    }
}

pub(super) fn has_step(passage: &Passage) -> bool {
    sections_of(passage).any(|heading| step_number(heading).is_some())
}

/// The passages of the procedure that the one at `at` is part of, or leads up to.
pub(super) fn around(passages: &[Passage], at: usize) -> Option<Range<usize>> {
    let mut steps: Vec<(u32, usize)> = Vec::new();
    for (place, passage) in passages.iter().enumerate() {
        steps.extend(sections_of(passage).filter_map(step_number).map(|number| (number, place)));
    }
    let procedures = steps.chunk_by(|a, b| b.0 == a.0 || b.0 == a.0.saturating_add(1));
    let mut procedures = procedures.map(|steps| (steps[0], steps[steps.len() - 1]));
    let leads_up =
        |start: usize| at + 1 == start || (at..start - 1).all(|it| continues(&passages[it], &passages[it + 1]));
    let ((_, start), (_, last)) = procedures
        .find(|&((first, start), (number, last))| number > first && at <= last && (start <= at || leads_up(start)))?;
    Some(start..last + 1)
}

/// Whether `question` asks for all the steps from `start` on, and not for something in the passage at `at`.
pub(super) fn is_asked_for(question: &str, passages: &[Passage], at: usize, start: usize, analyzer: &Analyzer) -> bool {
    let words = plain_words(question);
    if words.split(' ').any(|word| is_among("steps procedure instructions", word)) {
        return true;
    }
    let above = passages[..start].last().map_or("", |passage| &passage.section);
    let of_whole = analyzer.terms(&format!("{} {above}", passages[at].title));
    let of_step = analyzer.terms(&passages[at].section);
    let (named, others): (Vec<_>, Vec<_>) =
        analyzer.terms(question).into_iter().partition(|term| of_whole.contains(term));
    let asks_for_fact = words.split_whitespace().next().is_some_and(|word| is_among(FACT_OPENINGS, word));
    !asks_for_fact
        && !named.is_empty()
        && named.len() >= others.len()
        && !others.iter().any(|term| of_step.contains(term))
}
