//! Citations: finding them in text that arrives in pieces, and finding what supports them.

mod figures;
mod lookahead;
mod marker;
mod markup;
mod own_work;
mod reasoning;
mod scanner;
mod subscript;
mod support;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub(crate) use lookahead::{code_span, inline_maths};
pub(crate) use marker::Citable;
pub(crate) use own_work::OwnWork;
pub(crate) use scanner::{Scanner, Segment};
pub(crate) use support::claims_at;

use crate::Source;
use askbook_protocol::Claim;

/// Where an `[n]` stands in an answer, in bytes.
pub(crate) struct Placed {
    pub number: usize,
    pub bytes: Range<usize>,
}

impl Placed {
    /// Writes `[number]` at the end of `text`.
    pub fn append(text: &mut String, number: usize) -> Self {
        let start = text.len();
        text.push_str(&format!("[{number}]"));
        Self { number, bytes: start..text.len() }
    }
}

/// Finds the claims of text whose citations are already `[n]`, such as an answer that is still being written.
pub fn find_claims(text: &str, sources: &[Source], language: &str) -> Vec<Claim> {
    let mut placed = Vec::new();
    let mut at = 0;
    Scanner::for_text(Citable::Sources(sources)).push(text, true, &mut |segment| match segment {
        Segment::Text(plain) => at += plain.len(),
        Segment::Citation { written, numbers, .. } => {
            if let &[number] = numbers {
                placed.push(Placed { number, bytes: at..at + written.len() });
            }
            at += written.len();
        }
        Segment::Reasoning | Segment::AllWasReasoning => {}
    });
    claims_at(text, &placed, sources, language)
}

/// Drops the citations of an earlier turn, whose numbers mean other passages now.
pub fn remove_citations(text: &str) -> String {
    rewrite(text, &|kept, _, _| kept.truncate(kept.trim_end_matches(' ').len()))
}

/// Writes a passage's own footnotes as `(n)`, so that a model neither copies them as citations nor takes them for the
/// start of another source. A list such as `[1, 2]` is more often data, and stays.
pub(crate) fn escape_citations(text: &str) -> String {
    rewrite(text, &|kept, written, numbers| match numbers {
        [number] => kept.push_str(&format!("({number})")),
        _ => kept.push_str(written),
    })
}

type Replacement<'a> = &'a dyn Fn(&mut String, &str, &[usize]);

fn rewrite(text: &str, replace: Replacement) -> String {
    let mut kept = String::new();
    Scanner::for_text(Citable::Any).push(text, true, &mut |segment| match segment {
        Segment::Text(plain) => kept.push_str(plain),
        Segment::Citation { written, numbers, .. } => replace(&mut kept, written, numbers),
        Segment::Reasoning | Segment::AllWasReasoning => {}
    });
    kept
}
