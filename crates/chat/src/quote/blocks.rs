//! Splits a passage into blocks, and each block into the smallest units that can be quoted.

use std::ops::Range;

use askbook_core::{Analyzer, sentences};

use crate::text::{distinct_terms, run_length, trimmed};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    /// Its units are sentences.
    Prose,
    /// Its units are items.
    List,
    /// Its units are the rows under its header.
    Table,
    /// Its units are lines.
    Code,
    /// A display formula, which is one unit.
    Maths,
    /// Quoted only if the passage holds nothing else.
    Heading,
}

pub(super) struct Unit {
    pub bytes: Range<usize>,
    pub terms: Vec<String>,
}

pub(super) struct Block {
    pub kind: Kind,
    /// A table's header row, or the language of code.
    pub head: Range<usize>,
    /// Never empty.
    pub units: Vec<Unit>,
}

/// The length of a list item's bullet or number, with its indentation and the space after it.
pub(super) fn bullet_length(line: &str) -> Option<usize> {
    let item = line.trim_start_matches(' ');
    let after_digits = item.trim_start_matches(|c: char| c.is_ascii_digit());
    let marks: &[char] = if after_digits.len() == item.len() { &['-', '*', '+'] } else { &['.', ')'] };
    let text = after_digits.strip_prefix(marks)?.strip_prefix(' ')?;
    (item.len() - after_digits.len() < 4).then_some(line.len() - text.len())
}

/// The fence that a line starts with.
fn fence(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let length = run_length(line, '`').max(run_length(line, '~'));
    (length >= 3 && !line[length..].contains('`')).then(|| &line[..length])
}

fn kind_of(line: &str) -> Kind {
    let start = line.trim();
    if fence(line).is_some() {
        Kind::Code
    } else if start.strip_prefix("$$").is_some_and(|rest| rest.find("$$").is_none_or(|end| end + 2 == rest.len())) {
        Kind::Maths
    } else if start.starts_with('#') && start.trim_start_matches('#').starts_with(' ') {
        Kind::Heading
    } else if start.starts_with('|') {
        Kind::Table
    } else if bullet_length(line).is_some() {
        Kind::List
    } else {
        Kind::Prose
    }
}

/// A long code block is split between passages, so this one may begin inside it. If so, returns the closing line.
fn closing_of_unopened_code(lines: &[&str]) -> Option<usize> {
    let first = lines.iter().position(|line| fence(line).is_some())?;
    let bare = fence(lines[first]) == Some(lines[first].trim());
    let ends_block = lines.get(first + 1).is_none_or(|next| next.trim().is_empty());
    (bare && ends_block && first > 0 && !lines[first - 1].trim().is_empty()).then_some(first)
}

pub(super) fn parse(text: &str, analyzer: &Analyzer) -> Vec<Block> {
    let lines: Vec<&str> = text.split('\n').collect();
    let mut starts = vec![0];
    for line in &lines {
        starts.push(starts[starts.len() - 1] + line.len() + 1);
    }
    let span = |from: usize, to: usize| starts[from]..starts[to] - 1;
    let each_line = |from: usize, to: usize| (from..to).map(|at| span(at, at + 1)).collect::<Vec<_>>();
    let until = |from: usize, stop: &dyn Fn(&str) -> bool| {
        (from..lines.len()).find(|&at| stop(lines[at])).unwrap_or(lines.len())
    };

    let mut blocks: Vec<Block> = Vec::new();
    let mut add = |kind, head, ranges: Vec<Range<usize>>| {
        let filled = ranges.into_iter().filter(|range| !text[range.clone()].trim().is_empty());
        let units: Vec<_> =
            filled.map(|bytes| Unit { terms: distinct_terms(analyzer, &text[bytes.clone()]), bytes }).collect();
        match blocks.last_mut() {
            // Blank lines may part the items of one list.
            Some(last) if kind == Kind::List && last.kind == Kind::List => last.units.extend(units),
            _ if units.is_empty() => {}
            _ => blocks.push(Block { kind, head, units }),
        }
    };
    let mut at = 0;
    if let Some(closing) = closing_of_unopened_code(&lines) {
        add(Kind::Code, 0..0, each_line(0, closing));
        at = closing + 1;
    }
    while let Some(&line) = lines.get(at) {
        let kind = kind_of(line);
        let mut end = at + 1;
        match kind {
            _ if line.trim().is_empty() => {}
            Kind::Code => {
                let opening = fence(line).unwrap_or_default();
                let closing = until(end, &|it| fence(it) == Some(it.trim()) && it.trim().starts_with(opening));
                let info = starts[at] + line.len() - line.trim_start().len() + opening.len()..span(at, end).end;
                add(kind, trimmed(text, info), each_line(end, closing));
                end = closing + 1;
            }
            Kind::Maths => {
                if line.matches("$$").count() == 1 {
                    end = lines.len().min(until(end, &|it| it.contains("$$") || it.trim().is_empty()) + 1);
                }
                add(kind, 0..0, vec![trimmed(text, span(at, end))]);
            }
            Kind::Heading => {
                let title = span(at, end).end - line.trim_start().trim_start_matches('#').len()..span(at, end).end;
                add(kind, 0..0, vec![trimmed(text, title)]);
            }
            Kind::Table => {
                end = until(end, &|it| kind_of(it) != Kind::Table);
                let ruled = at + 2 < end && lines[at + 1].chars().all(|it| "|-: \r".contains(it));
                let (head, first) = if ruled { (span(at, at + 1), at + 2) } else { (0..0, at) };
                add(kind, head, each_line(first, end));
            }
            Kind::List | Kind::Prose => {
                end = until(end, &|it| it.trim().is_empty() || kind_of(it) != Kind::Prose);
                let whole = span(at, end);
                let shift = |range: Range<usize>| whole.start + range.start..whole.start + range.end;
                let units = match kind {
                    Kind::List => vec![whole.clone()],
                    _ => sentences(&text[whole.clone()]).into_iter().map(shift).collect(),
                };
                add(kind, 0..0, units);
            }
        }
        at = end;
    }
    blocks
}
