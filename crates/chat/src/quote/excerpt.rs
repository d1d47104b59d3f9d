//! Chooses what to quote from a passage: the unit that best matches the question, and enough around it to make sense.

use std::ops::Range;

use askbook_core::BlockKind;

use super::blocks::{Block, Unit};
use crate::text::{chars, one_line};

/// How far the quotation of a block grows around its key unit, in characters.
const PROSE_CHARS: usize = 420;
const OTHER_CHARS: usize = 600;
/// Prose shorter than this seldom answers anything, so the next block comes with it.
const SHORT_CHARS: usize = 140;
/// Each sentence is compared with every term, and a selection can have hundreds.
const MAX_TERMS: usize = 64;
/// A unit is in the snippet if this much of its start is. That counts for less than any term.
const OPENING_CHARS: usize = 30;
const SNIPPET_WEIGHT: f32 = 0.03;
/// A passage usually states its subject first and qualifies it later.
const LATENESS_COST: f32 = 0.15;
/// Shorter prose with no closing mark is a label or a caption.
const LABEL_CHARS: usize = 40;

/// The question's terms, each weighed by how few of the retrieved units hold it.
pub(super) struct Query(Vec<(String, f32)>);

/// Consecutive units of a block.
pub(super) struct Part<'a> {
    pub block: &'a Block,
    pub units: Range<usize>,
}

pub(super) struct Excerpt<'a> {
    pub parts: Vec<Part<'a>>,
    /// The bytes of the unit that matched best.
    pub key: Range<usize>,
    /// The weight of the question's terms that the excerpt holds.
    pub matched: f32,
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

fn introduces(text: &str) -> bool {
    text.trim_end().ends_with([':', '：'])
}

impl Query {
    pub fn new(terms: Vec<String>, passages: &[Vec<Block>]) -> Self {
        let units = || passages.iter().flatten().flat_map(|block| &block.units);
        let weigh = |term: String| {
            let holders = units().filter(|unit| unit.terms.contains(&term)).count();
            (term, 1.0 / (1.0 + holders as f32).sqrt())
        };
        Self(terms.into_iter().take(MAX_TERMS).map(weigh).collect())
    }

    fn matched(&self, units: &[&Unit]) -> f32 {
        let held = self.0.iter().filter(|(term, _)| units.iter().any(|unit| unit.terms.contains(term)));
        held.map(|(_, weight)| weight).sum()
    }

    /// Grows from one unit while there is room, towards more of the question's terms. Failing that it grows forwards,
    /// since what follows a match usually explains it; but one unit before it says what "it" and "this" are.
    fn around<'a>(&self, text: &str, block: &'a Block, key: usize, is_new: &dyn Fn(&Unit) -> bool) -> Part<'a> {
        let limit = if block.kind == BlockKind::Prose { PROSE_CHARS } else { OTHER_CHARS };
        let matched = |part: &Part| self.matched(&part.units().iter().collect::<Vec<_>>());
        let mut part = Part { block, units: key..key + 1 };
        loop {
            let Range { start, end } = part.units;
            let with = |added: usize| {
                block.units.get(added).filter(|unit| block.kind == BlockKind::Code || is_new(unit))?;
                Some(Part { block, units: start.min(added)..end.max(added + 1) })
                    .filter(|wider| chars(&text[wider.bytes()]) <= limit)
            };
            let (forwards, backwards) = (with(end), start.checked_sub(1).and_then(with));
            let (usual, other) =
                if start == key && end > key + 1 { (backwards, forwards) } else { (forwards, backwards) };
            part = match (usual, other) {
                (Some(usual), Some(other)) if matched(&other) > matched(&usual) => other,
                (Some(wider), _) | (None, Some(wider)) => wider,
                (None, None) => return part,
            };
        }
    }

    /// The best excerpt that does not repeat `seen`. With no term in common, that is the prose in the search's
    /// `snippet`, which knows of mended typos and earlier questions, or else the first prose.
    pub fn best_excerpt<'a>(&self, text: &str, blocks: &'a [Block], snippet: &str, seen: &str) -> Option<Excerpt<'a>> {
        let is_new = |unit: &Unit| !seen.contains(&one_line(&text[unit.bytes.clone()]));
        let mut best = None;
        let mut best_score = -1.0;
        for (block_at, block) in blocks.iter().enumerate() {
            for (unit_at, unit) in block.units.iter().enumerate().filter(|(_, unit)| is_new(unit)) {
                let neighbours: Vec<_> = block.units.iter().take(unit_at + 2).skip(unit_at.saturating_sub(1)).collect();
                let words = one_line(&text[unit.bytes.clone()]);
                let opening = words.chars().take(OPENING_CHARS).collect::<String>();
                let hint = if snippet.contains(&opening) { SNIPPET_WEIGHT } else { 0.01 };
                let lateness = unit.bytes.start as f32 / text.len() as f32;
                let score = (hint + self.matched(&[unit]) + self.matched(&neighbours) / 2.0)
                    * readability(block.kind, &words)
                    * (1.0 - LATENESS_COST * lateness);
                if score > best_score {
                    (best, best_score) = (Some((block_at, unit_at)), score);
                }
            }
        }
        let (at, key) = best?;
        let parts = with_context(self, text, blocks, at, key, &is_new);
        let units: Vec<_> = parts.iter().flat_map(Part::units).collect();
        Some(Excerpt { matched: self.matched(&units), key: blocks[at].units[key].bytes.clone(), parts })
    }
}

/// Of two units that match equally, the one that explains more.
fn readability(kind: BlockKind, words: &str) -> f32 {
    match kind {
        BlockKind::Prose if chars(words) < LABEL_CHARS && words.ends_with(char::is_alphanumeric) => 0.3,
        BlockKind::Prose => 1.0,
        BlockKind::List | BlockKind::Table => 0.95,
        BlockKind::Code | BlockKind::Formula => 0.6,
        BlockKind::Heading => 0.0,
    }
}

/// What to quote for one unit: its neighbours, and the sentence before a list or code, or what a sentence introduces.
fn with_context<'a>(
    query: &Query,
    text: &str,
    blocks: &'a [Block],
    at: usize,
    key: usize,
    is_new: &dyn Fn(&Unit) -> bool,
) -> Vec<Part<'a>> {
    let part = query.around(text, &blocks[at], key, is_new);
    if part.block.kind != BlockKind::Prose {
        let before = blocks[..at].last().filter(|block| block.kind == BlockKind::Prose);
        let lead = before.map(|block| Part { block, units: block.units.len() - 1..block.units.len() });
        return lead
            .filter(|lead| part.block.kind != BlockKind::Heading && is_new(&lead.units()[0]))
            .into_iter()
            .chain([part])
            .collect();
    }
    let quoted = &text[part.bytes()];
    let next = blocks.get(at + 1).filter(|next| {
        let continues = introduces(quoted) || next.kind == BlockKind::Formula || chars(quoted) < SHORT_CHARS;
        part.ends_block() && continues && next.kind != BlockKind::Heading && is_new(&next.units[0])
    });
    let mut parts: Vec<_> = [part].into_iter().chain(next.map(|block| query.around(text, block, 0, is_new))).collect();
    // A quotation should not end by announcing what it leaves out.
    if let Some(last) = parts.last_mut().filter(|last| last.block.kind == BlockKind::Prose && last.units.len() > 1)
        && introduces(&text[last.bytes()])
        && last.bytes().end != blocks[at].units[key].bytes.end
    {
        last.units.end -= 1;
    }
    parts
}
