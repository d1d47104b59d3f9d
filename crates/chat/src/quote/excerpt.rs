//! A stretch of a passage that is fit to quote: it starts where it can be understood, and ends on a whole thought.

use std::ops::Range;

use askbook_core::plain_words;
use askbook_protocol::BlockKind;

use super::blocks::{QuotableBlock, Unit};
use crate::text::chars;

/// The most that is quoted of a list, a table or code, unless it is worth quoting whole.
pub(super) const BLOCK_CHARS: usize = 600;
/// Steps, and code that completes a thought, are quoted whole up to this length.
pub(super) const WHOLE_BLOCK_CHARS: usize = 1200;
/// Prose shorter than this seldom answers anything, so the next block comes with it.
const SHORT_CHARS: usize = 140;
/// Shorter prose with no closing mark is a label or a caption.
const LABEL_CHARS: usize = 40;
const MAX_PARTS: usize = 6;

/// Consecutive units of a block.
pub(super) struct Part<'a> {
    pub block: &'a QuotableBlock,
    pub units: Range<usize>,
}

impl<'a> Part<'a> {
    pub fn units(&self) -> &'a [Unit] {
        &self.block.units[self.units.clone()]
    }

    pub fn bytes(&self) -> Range<usize> {
        self.block.units[self.units.start].bytes.start..self.block.units[self.units.end - 1].bytes.end
    }

    fn ends_block(&self) -> bool {
        self.units.end == self.block.units.len()
    }
}

/// A source's text in blocks.
#[derive(Clone, Copy)]
pub(super) struct SourceText<'a> {
    pub whole: &'a str,
    pub blocks: &'a [QuotableBlock],
    /// The letters of all that has been quoted.
    pub seen: &'a str,
}

/// Parts of consecutive blocks.
pub(super) struct Excerpt<'a> {
    text: SourceText<'a>,
    pub parts: Vec<Part<'a>>,
    /// The block of the first part.
    first: usize,
    /// The bytes of the unit for whose sake it is quoted.
    pub key: Range<usize>,
}

impl<'a> SourceText<'a> {
    pub fn is_new(self, unit: &Unit) -> bool {
        !self.seen.contains(&unit.letters)
    }

    /// From one unit of a block, as many as fit in `limit` characters.
    pub fn forwards(self, block: usize, unit: usize, limit: usize) -> Part<'a> {
        let block = &self.blocks[block];
        let start = block.units[unit].bytes.start;
        let fits = |next: &&Unit| {
            chars(&self.whole[start..next.bytes.end]) <= limit && (block.kind == BlockKind::Code || self.is_new(next))
        };
        Part { block, units: unit..unit + 1 + block.units[unit + 1..].iter().take_while(fits).count() }
    }

    /// The first block from `start` on that has something new before the next heading, with that unit.
    pub fn next_new(self, start: usize) -> Option<(usize, usize)> {
        let mut section =
            self.blocks.iter().enumerate().skip(start).take_while(|(_, it)| it.kind != BlockKind::Heading);
        section.find_map(|(at, block)| Some((at, block.units.iter().position(|unit| self.is_new(unit))?)))
    }

    fn of(self, block: &QuotableBlock) -> &'a str {
        &self.whole[block.bytes()]
    }

    /// Whether a block is a list whose items must all be followed, in order.
    pub fn is_steps(self, block: &QuotableBlock) -> bool {
        block.kind == BlockKind::List && self.of(block).trim_start().starts_with(|c: char| c.is_ascii_digit())
    }
}

impl<'a> Excerpt<'a> {
    /// Just `part`, which is of the block at `block` and is quoted for its unit `key`.
    pub fn new(text: SourceText<'a>, block: usize, part: Part<'a>, key: usize) -> Self {
        Self { text, key: part.block.units[key].bytes.clone(), parts: vec![part], first: block }
    }

    pub fn length(&self) -> usize {
        self.parts.iter().map(|part| chars(&self.text.whole[part.bytes()])).sum()
    }

    /// Adds what leads up to it: the sentence before a list or code, and the formula before "where".
    pub fn with_lead_in(mut self) -> Self {
        while self.parts.len() < MAX_PARTS
            && let Some(block) = self.text.blocks[..self.first].last()
        {
            let first = &self.parts[0];
            let words = &self.text.whole[first.bytes()];
            let is_wanted = match (block.kind, first.block.kind) {
                (_, BlockKind::Heading) => false,
                (BlockKind::Formula, _) => first.units.start == 0 && explains_formula(words),
                (BlockKind::Prose, BlockKind::Prose) if is_label(words) => self.parts.len() > 1,
                (BlockKind::Prose, BlockKind::Prose) => {
                    starts_with_label(words) && starts_with_label(self.text.of(block))
                }
                (kind, _) => kind == BlockKind::Prose,
            };
            let last = block.units.len() - 1;
            if !is_wanted || !block.flows_into(first.block) || !self.text.is_new(&block.units[last]) {
                break;
            }
            self.parts.insert(0, Part { block, units: last..last + 1 });
            self.first -= 1;
        }
        self
    }

    /// Adds the blocks that finish its thought. Unless it `may_grow`, it rather drops a sentence that announces them.
    pub fn with_ending(mut self, may_grow: bool) -> Self {
        if !may_grow {
            self.drop_announcement();
        }
        while let Some(next) = self.next_block().filter(|next| self.parts.len() < MAX_PARTS && self.needs(next)) {
            let is_whole = self.text.is_steps(next) || (may_grow && next.kind == BlockKind::Code);
            self.push_next(if is_whole { WHOLE_BLOCK_CHARS } else { BLOCK_CHARS });
        }
        self
    }

    /// Adds the blocks that follow in its section, until it has about `limit` characters.
    pub fn with_more(mut self, limit: usize) -> Self {
        while self.length() < limit
            && let Some(next) = self.next_block()
        {
            self.push_next(if next.kind == BlockKind::Prose { BLOCK_CHARS } else { WHOLE_BLOCK_CHARS });
        }
        self
    }

    /// Whether the passage ends in the middle of its thought: on an announcement, or among steps.
    pub fn breaks_off(&self) -> bool {
        let ends_text = self.first + self.parts.len() == self.text.blocks.len() && self.last().ends_block();
        ends_text && (self.announces() || self.text.is_steps(self.last().block))
    }

    /// A quotation should not end by announcing what it leaves out.
    pub fn drop_announcement(&mut self) {
        while self.announces() && self.last().bytes().end > self.key.end {
            let last = self.parts.len() - 1;
            self.parts[last].units.end -= 1;
            self.parts.retain(|part| !part.units.is_empty());
        }
    }

    fn last(&self) -> &Part<'a> {
        &self.parts[self.parts.len() - 1]
    }

    fn announces(&self) -> bool {
        let last = self.last();
        let words = &self.text.whole[last.bytes()];
        let ends_in_colon = words.trim_end_matches(['*', '_', ' ']).ends_with([':', '：']);
        match last.block.kind {
            BlockKind::Prose => ends_in_colon || is_label(words),
            kind => kind == BlockKind::List && ends_in_colon,
        }
    }

    fn next_block(&self) -> Option<&'a QuotableBlock> {
        let next = self.text.blocks.get(self.first + self.parts.len());
        next.filter(|next| {
            self.last().ends_block()
                && next.kind != BlockKind::Heading
                && self.last().block.flows_into(next)
                && self.text.is_new(&next.units[0])
        })
    }

    fn push_next(&mut self, limit: usize) {
        self.parts.push(self.text.forwards(self.first + self.parts.len(), 0, limit));
    }

    fn needs(&self, next: &QuotableBlock) -> bool {
        let (last, following) = (self.last().block, self.text.of(next));
        let is_prose = last.kind == BlockKind::Prose;
        // Code between two steps does not end the list.
        let is_among_steps = self.parts.iter().any(|part| self.text.is_steps(part.block))
            && (next.kind == BlockKind::Code || self.text.is_steps(next));
        self.announces()
            || is_among_steps
            || (last.kind == BlockKind::Formula && explains_formula(following))
            || (is_prose && (next.kind == BlockKind::Formula || self.length() < SHORT_CHARS))
            // "Cause: …" is of little use without its "Solution: …".
            || (is_prose && starts_with_label(self.text.of(last)) && starts_with_label(following))
    }
}

pub(super) fn is_label(words: &str) -> bool {
    chars(words) < LABEL_CHARS && words.trim_end_matches('`').ends_with(char::is_alphanumeric)
}

fn starts_with_label(words: &str) -> bool {
    words
        .split_once([':', '：'])
        .is_some_and(|(label, _)| label.split_whitespace().count() <= 2 && !label.contains('`'))
}

fn explains_formula(words: &str) -> bool {
    let opening = plain_words(words.split_inclusive(' ').next().unwrap_or_default());
    words.starts_with(char::is_lowercase)
        || [" where", " here", " with"].contains(&&*opening)
        || words.starts_with("其中")
}
