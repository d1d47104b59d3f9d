//! Decides where each passage of a document starts and ends.

use super::edges::Edges;
use super::layout::Layout;
use super::split::{Boundary, chars, join_evenly, split};
use crate::blocks::RawBlock;
use askbook_protocol::{BlockKind, ChunkOptions};
use std::collections::BTreeSet;
use std::ops::Range;

/// Passages are filled up to this length, about what a small encoder reads at once. Whole blocks may run past it.
const USUAL_CHARS: usize = 1000;

pub(super) struct Packer<'a> {
    content: &'a str,
    layout: &'a Layout,
    options: &'a ChunkOptions,
    /// The most that a passage may hold before its overlap is added.
    limit: usize,
    usual: usize,
}

impl<'a> Packer<'a> {
    pub(super) fn new(content: &'a str, layout: &'a Layout, options: &'a ChunkOptions) -> Self {
        let max = options.max_chars.max(1);
        let limit = max.saturating_sub(options.overlap_chars).max(1);
        Self { content, layout, options, limit, usual: USUAL_CHARS.max(max / 2).max(options.min_chars).min(limit) }
    }

    /// The byte ranges of the passages, in order.
    pub(super) fn pack(&self) -> Vec<Range<usize>> {
        let mut ranges = Vec::new();
        // The section of a heading inside a tab ends with that tab.
        let ends: BTreeSet<usize> =
            self.layout.headings.iter().map(|it| self.layout.scopes.end_at(it.offset)).collect();
        let goes_on = |before: &RawBlock, block: &RawBlock| {
            (is_heading(before) || !is_heading(block)) && !ends.contains(&before.range.end)
        };
        for mut section in self.layout.raw_blocks.chunk_by(goes_on) {
            // A passage reports its title and its section, so those two headings need not stand in its text too.
            if matches!(section, [first, _, ..] if self.layout.is_title(first.range.start)) {
                section = &section[1..];
            }
            if matches!(section, [first, second, ..] if is_heading(first) && !is_heading(second)) {
                section = &section[1..];
            }
            let first = ranges.len();
            ranges.extend(self.pack_section(section));
            for at in (first + 1..ranges.len()).rev() {
                ranges[at].start = self.edges().overlap_start(&ranges[at - 1], &ranges[at]);
            }
        }
        self.lengthen_short(ranges)
    }

    fn edges(&self) -> Edges<'a> {
        Edges { content: self.content, raw_blocks: &self.layout.raw_blocks, options: self.options }
    }

    fn length(&self, range: &Range<usize>) -> usize {
        chars(self.content, range)
    }

    fn pack_section(&self, blocks: &[RawBlock]) -> Vec<Range<usize>> {
        let mut packed: Vec<Range<usize>> = Vec::new();
        // A list that starts on the line after a paragraph is packed as a part of it.
        let is_one_paragraph = |before: &RawBlock, block: &RawBlock| {
            let line_breaks = self.content[before.range.end..block.range.start].matches('\n').count();
            is_words(before) && is_words(block) && line_breaks == 1
        };
        for run in blocks.chunk_by(is_one_paragraph) {
            let block = &RawBlock { range: run[0].range.start..run[run.len() - 1].range.end, ..run[0] };
            // An example or a table belongs with the words that lead to it.
            let room = if is_words(block) { self.usual } else { (self.usual * 5 / 4).min(self.limit) };
            for piece in self.pieces(block) {
                // A tab or an aside that does not fit whole starts a passage, so that two long ones share none.
                let opened = self.layout.scopes.at(piece.start).find(|(range, _)| range.start == piece.start);
                let end = opened.map_or(piece.end, |(range, _)| range.end);
                match packed.last_mut() {
                    Some(last) if self.length(&(last.start..end)) <= room => last.end = piece.end,
                    _ => packed.push(piece),
                }
            }
        }
        packed
    }

    /// The block whole where it fits, and otherwise cut at the best boundaries that it has.
    fn pieces(&self, block: &RawBlock) -> Vec<Range<usize>> {
        let (whole_up_to, boundary) = match (is_words(block), self.options.prefer_sentences) {
            (true, by_sentence) => (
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

    /// Joins each passage under the minimum to a neighbour. If neither has room, it repeats some of their text.
    fn lengthen_short(&self, ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
        let fits = |range: Range<usize>| self.length(&range) <= self.options.max_chars;
        let follows_heading = |range: &Range<usize>| {
            let blocks = &self.layout.raw_blocks;
            let block = blocks.partition_point(|block| block.range.start < range.start);
            blocks[block.saturating_sub(1)..blocks.len().min(block + 1)].iter().any(is_heading)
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
                _ if is_short(&range) => done.push(self.edges().widen(range)),
                _ => done.push(range),
            }
        }
        done
    }
}

fn is_heading(block: &RawBlock) -> bool {
    block.kind == BlockKind::Heading
}

/// Lists are packed as prose is.
fn is_words(block: &RawBlock) -> bool {
    matches!(block.kind, BlockKind::Prose | BlockKind::List)
}
