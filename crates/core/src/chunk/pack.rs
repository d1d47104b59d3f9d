//! Decides where each passage of a document starts and ends.

use super::ChunkOptions;
use super::blocks::{Block, Kind};
use super::split::{Boundary, chars, join_evenly, split};
use crate::text::trimmed;
use std::ops::Range;

/// Passages are filled up to this length, about what a small encoder reads at once. Whole blocks may run past it.
const USUAL_CHARS: usize = 1000;

pub(super) struct Packer<'a> {
    content: &'a str,
    options: &'a ChunkOptions,
    /// The most that a passage may hold before its overlap is added.
    limit: usize,
    usual: usize,
}

impl<'a> Packer<'a> {
    pub(super) fn new(content: &'a str, options: &'a ChunkOptions) -> Self {
        let max = options.max_chars.max(1);
        let limit = max.saturating_sub(options.overlap_chars).max(1);
        Self { content, options, limit, usual: USUAL_CHARS.max(max / 2).max(options.min_chars).min(limit) }
    }

    /// The byte ranges of the passages, in order. `is_title` tells the heading that repeats the document's title.
    pub(super) fn pack(&self, blocks: &[Block], is_title: impl Fn(usize) -> bool) -> Vec<Range<usize>> {
        let is_heading = |block: &Block| matches!(block.kind, Kind::Heading(_));
        let mut ranges = Vec::new();
        for mut section in blocks.chunk_by(|before, block| is_heading(before) || !is_heading(block)) {
            // A passage reports its title and its section, so those two headings need not stand in its text too.
            if matches!(section, [Block { kind: Kind::Heading(n), .. }, _, ..] if is_title(*n)) {
                section = &section[1..];
            }
            if matches!(section, [first, second, ..] if is_heading(first) && !is_heading(second)) {
                section = &section[1..];
            }
            let first = ranges.len();
            ranges.extend(self.pack_section(section));
            for at in (first + 1..ranges.len()).rev() {
                ranges[at].start = self.overlap_start(&ranges[at - 1], &ranges[at]);
            }
        }
        self.lengthen_short(ranges, blocks)
    }

    fn length(&self, range: &Range<usize>) -> usize {
        chars(self.content, range)
    }

    fn pack_section(&self, blocks: &[Block]) -> Vec<Range<usize>> {
        let mut packed: Vec<Range<usize>> = Vec::new();
        for block in blocks {
            // An example or a table belongs with the words that lead to it.
            let room = if block.kind == Kind::Prose { self.usual } else { (self.usual * 5 / 4).min(self.limit) };
            for piece in self.pieces(block) {
                match packed.last_mut() {
                    Some(last) if self.length(&(last.start..piece.end)) <= room => last.end = piece.end,
                    _ => packed.push(piece),
                }
            }
        }
        packed
    }

    /// The block whole where it fits, and otherwise cut at the best boundaries that it has.
    fn pieces(&self, block: &Block) -> Vec<Range<usize>> {
        let (whole_up_to, boundary) = match (block.kind, self.options.prefer_sentences) {
            (Kind::Prose, by_sentence) => (
                if self.options.prefer_paragraphs { (self.usual * 5 / 4).min(self.limit) } else { 0 },
                if by_sentence { Boundary::Sentence } else { Boundary::Word },
            ),
            _ => (self.limit, Boundary::Line),
        };
        if self.length(&block.range) <= whole_up_to {
            return vec![block.range.clone()];
        }
        let mut units = Vec::new();
        split(self.content, block.range.clone(), boundary, self.usual, &mut units);
        if whole_up_to == 0 { units } else { join_evenly(self.content, &units, self.usual) }
    }

    /// Where `range` starts once it repeats the last words of `previous`.
    fn overlap_start(&self, previous: &Range<usize>, range: &Range<usize>) -> usize {
        let room = self.options.max_chars.saturating_sub(self.length(range)).min(self.options.overlap_chars);
        let before = &self.content[previous.start..range.start];
        // Repeating all of the previous passage would make it redundant.
        let room = room.min(before.chars().count().saturating_sub(1));
        let Some((at, _)) = room.checked_sub(1).and_then(|back| before.char_indices().nth_back(back)) else {
            return range.start;
        };
        let word_start = before[at..].trim_end().find(char::is_whitespace).map_or(at, |gap| at + gap);
        let start = if before[..at].ends_with(char::is_whitespace) { at } else { word_start };
        trimmed(self.content, previous.start + start..range.end).map_or(range.start, |range| range.start)
    }

    /// Joins each passage under the minimum to a neighbour. If neither has room, it repeats some of their text.
    fn lengthen_short(&self, ranges: Vec<Range<usize>>, blocks: &[Block]) -> Vec<Range<usize>> {
        let fits = |range: Range<usize>| self.length(&range) <= self.options.max_chars;
        let follows_heading = |range: &Range<usize>| {
            let block = blocks.partition_point(|block| block.range.start < range.start);
            blocks[block.saturating_sub(1)..blocks.len().min(block + 1)]
                .iter()
                .any(|b| matches!(b.kind, Kind::Heading(_)))
        };
        let mut done: Vec<Range<usize>> = Vec::new();
        let mut rest = ranges.into_iter().peekable();
        while let Some(mut range) = rest.next() {
            let is_short = |range: &Range<usize>| self.length(range) < self.options.min_chars;
            let joins_previous = |range: &Range<usize>| done.last().is_some_and(|last| fits(last.start..range.end));
            // The tail of a section stays with that section; the start of one goes with what follows.
            while is_short(&range) && (follows_heading(&range) || !joins_previous(&range)) {
                match rest.next_if(|next| fits(range.start..next.end)) {
                    Some(next) => range.end = next.end,
                    None => break,
                }
            }
            let joins_previous = joins_previous(&range);
            match done.last_mut() {
                Some(last) if is_short(&range) && joins_previous => last.end = range.end,
                _ if is_short(&range) => done.push(self.widen(range)),
                _ => done.push(range),
            }
        }
        done
    }

    /// `range` with enough of the text after it, or else before it, to reach the minimum.
    fn widen(&self, mut range: Range<usize>) -> Range<usize> {
        let (min, max) = (self.options.min_chars, self.options.max_chars);
        let mut length = self.length(&range);
        for c in self.content[range.end..].trim_end().chars() {
            if length >= max || (length >= min && c.is_whitespace()) {
                break;
            }
            range.end += c.len_utf8();
            length += 1;
        }
        let was_short = length < min;
        for c in self.content[..range.start].trim_start().chars().rev().take_while(|_| was_short) {
            if length >= max || (length >= min && c.is_whitespace()) {
                break;
            }
            range.start -= c.len_utf8();
            length += 1;
        }
        range
    }
}
