//! Moves the edge of a passage into a neighbour's text, for an overlap or to reach the minimum length.

use super::split::{chars, head, tail};
use crate::blocks::{RawBlock, overlapping};
use crate::is_unspaced;
use askbook_protocol::{BlockKind, ChunkOptions};
use askbook_text::sentence::trimmed;
use std::ops::Range;

pub(super) struct Edges<'a> {
    pub content: &'a str,
    pub raw_blocks: &'a [RawBlock],
    pub options: &'a ChunkOptions,
}

impl Edges<'_> {
    /// Where `range` starts once it repeats the last words of `previous`.
    pub(super) fn overlap_start(&self, previous: &Range<usize>, range: &Range<usize>) -> usize {
        let room = self.options.max_chars.saturating_sub(chars(self.content, range)).min(self.options.overlap_chars);
        let before = &self.content[previous.start..range.start];
        // Repeating all of the previous passage would make it redundant.
        let room = room.min(before.chars().count().saturating_sub(1));
        let Some((at, first)) = room.checked_sub(1).and_then(|back| before.char_indices().nth_back(back)) else {
            return range.start;
        };
        let start = match before[at..].trim_end().find(char::is_whitespace) {
            _ if before[..at].ends_with(char::is_whitespace) => at,
            Some(gap) => at + gap,
            None if is_unspaced(first) => at,
            None => return range.start,
        };
        let start = self.line_cut_at(previous.start + start).map_or(previous.start + start, |line| line.end);
        trimmed(self.content, start.min(range.start)..range.end).map_or(range.start, |it| it.start.min(range.start))
    }

    /// `range` with enough of the text after it, or else before it, to reach the minimum.
    pub(super) fn widen(&self, mut range: Range<usize>) -> Range<usize> {
        let (min, max) = (self.options.min_chars, self.options.max_chars);
        let if_it_fits = |wider: Range<usize>| (chars(self.content, &wider) <= max).then_some(wider);
        // The bytes of `text` that bring a passage of `length` to the minimum, and then to the end of a word.
        let needed = |text: &mut dyn Iterator<Item = char>, length: usize| -> usize {
            let taken = text.zip(length..max).take_while(|&(c, length)| length < min || !c.is_whitespace());
            taken.map(|(c, _)| c.len_utf8()).sum()
        };
        range.end += needed(&mut self.content[range.end..].trim_end().chars(), chars(self.content, &range));
        range = self.line_cut_at(range.end).and_then(|line| if_it_fits(range.start..line.end)).unwrap_or(range);
        let length = chars(self.content, &range);
        if length < min {
            range.start -= needed(&mut self.content[..range.start].trim_start().chars().rev(), length);
        }
        self.line_cut_at(range.start).and_then(|line| if_it_fits(line.start..range.end)).unwrap_or(range)
    }

    /// The heading, fence line or table row that an edge at this byte would cut. A part of one misleads.
    fn line_cut_at(&self, at: usize) -> Option<Range<usize>> {
        let RawBlock { range, kind, .. } = self.raw_blocks.get(overlapping(self.raw_blocks, &(at..at)))?.first()?;
        let before = tail(&self.content[range.start..at]).rsplit('\n').next()?;
        let after = head(&self.content[at..range.end]).split('\n').next()?;
        let line = trimmed(self.content, at - before.len()..at + after.len())?;
        let stays_whole = match kind {
            BlockKind::Heading | BlockKind::Table => true,
            BlockKind::Code | BlockKind::Formula => line.start == range.start || line.end == range.end,
            BlockKind::Prose | BlockKind::List => false,
        };
        (stays_whole && line.start < at && at < line.end).then_some(line)
    }
}
