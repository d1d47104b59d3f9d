//! Cuts a block that is too long for one passage.

use askbook_text::sentence::sentences;
use std::ops::Range;

/// Were each passage to look further around it than this, one endless line would take quadratic time.
const REACH_BYTES: usize = 8000;

/// A kind of place to cut at, from the most natural to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Boundary {
    Sentence,
    Line,
    Word,
    Character,
}

pub(super) fn chars(content: &str, range: &Range<usize>) -> usize {
    content[range.clone()].chars().count()
}

/// The start of `text`, as far as a search for the end of a line goes.
pub(super) fn head(text: &str) -> &str {
    &text[..(0..=REACH_BYTES.min(text.len())).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0)]
}

/// The end of `text`, as far as a search for the start of a line goes.
pub(super) fn tail(text: &str) -> &str {
    &text[(text.len().saturating_sub(REACH_BYTES)..).find(|&at| text.is_char_boundary(at)).unwrap_or(0)..]
}

/// Adds the stretches of `range` between boundaries to `units`. One over `limit` is cut at the next finer boundary.
pub(super) fn split(
    content: &str,
    range: Range<usize>,
    boundary: Boundary,
    limit: usize,
    units: &mut Vec<Range<usize>>,
) {
    let text = &content[range.clone()];
    let within = |part: &str| {
        let start = part.as_ptr().addr() - text.as_ptr().addr();
        start..start + part.len()
    };
    let (parts, finer): (Vec<Range<usize>>, _) = match boundary {
        Boundary::Sentence => (sentences(text), Boundary::Line),
        // Lines keep their indentation, which code needs.
        Boundary::Line => {
            (text.lines().map(str::trim_end).filter(|l| !l.is_empty()).map(within).collect(), Boundary::Word)
        }
        Boundary::Word => (text.split_whitespace().map(within).collect(), Boundary::Character),
        Boundary::Character => (text.char_indices().map(|(at, c)| at..at + c.len_utf8()).collect(), boundary),
    };
    for part in parts {
        let part = range.start + part.start..range.start + part.end;
        if chars(content, &part) > limit {
            split(content, part, finer, limit, units);
        } else {
            units.push(part);
        }
    }
}

/// Joins neighbouring units into stretches of about equal length, none over `limit` unless one unit is.
pub(super) fn join_evenly(content: &str, units: &[Range<usize>], limit: usize) -> Vec<Range<usize>> {
    let (Some(first), Some(last)) = (units.first(), units.last()) else {
        return Vec::new();
    };
    let mut remaining = chars(content, &(first.start..last.end));
    let mut joined = Vec::new();
    let mut current = first.clone();
    let mut length = chars(content, first);
    for unit in &units[1..] {
        let added = chars(content, &(current.end..unit.end));
        let share = remaining.div_ceil(remaining.div_ceil(limit).max(1));
        if length + added > limit || length + added / 2 > share {
            remaining = remaining.saturating_sub(length);
            length = chars(content, unit);
            joined.push(std::mem::replace(&mut current, unit.clone()));
        } else {
            current.end = unit.end;
            length += added;
        }
    }
    joined.push(current);
    joined
}
