//! Chooses what to quote from a passage: the unit that best matches the question, and its neighbours.

use askbook_protocol::{BlockKind, one_line};

use super::blocks::{QuotableBlock, Unit};
use super::excerpt::{BLOCK_CHARS, Excerpt, Part, SourceText, WHOLE_BLOCK_CHARS, is_label};
use super::preference::Preference;
use crate::text::chars;

/// Each sentence is compared with every term, and a selection can have hundreds.
const MAX_TERMS: usize = 64;
/// A term that only the conversation or a plan has is worth this share of one of the question's.
const SUBJECT_SHARE: f32 = 0.6;
/// A unit is in the snippet if this much of its start is. That counts for less than any term.
const OPENING_CHARS: usize = 30;
const SNIPPET_WEIGHT: f32 = 0.03;
/// A passage usually states its subject first and qualifies it later.
const LATENESS_COST: f32 = 0.15;
/// In a long table, the rows beside the one that matches are seldom of use.
const LONG_TABLE_CHARS: usize = 240;
/// What the reader prefers outweighs any match.
const PREFERENCE_WEIGHT: f32 = 10.0;

/// The question's terms, each weighed by how few of the retrieved units hold it.
pub(super) struct Matcher {
    terms: Vec<(String, f32)>,
    preference: Preference,
}

impl Matcher {
    pub fn new(own: Vec<String>, subject: Vec<String>, preference: Preference, blocks: &[&QuotableBlock]) -> Self {
        let mut terms: Vec<(String, f32)> = Vec::new();
        for (term, share) in
            own.into_iter().map(|it| (it, 1.0)).chain(subject.into_iter().map(|it| (it, SUBJECT_SHARE)))
        {
            if terms.len() < MAX_TERMS && terms.iter().all(|(known, _)| *known != term) {
                let holders = blocks.iter().flat_map(|block| &block.units).filter(|unit| unit.terms.contains(&term));
                let weight = share / (1.0 + holders.count() as f32).sqrt();
                terms.push((term, weight));
            }
        }
        Self { terms, preference }
    }

    /// The weight of the terms that any of `units` holds.
    pub fn matched<'a>(&self, units: impl Iterator<Item = &'a Unit>) -> f32 {
        let units: Vec<_> = units.collect();
        let held = self.terms.iter().filter(|(term, _)| units.iter().any(|unit| unit.terms.contains(term)));
        held.map(|(_, weight)| weight).sum()
    }

    /// The best excerpt that is new, with up to `prose_chars` of prose. With no term in common, that is the prose in
    /// the search's `snippet`, which knows of corrected typos, or else the first prose.
    pub fn best_excerpt<'a>(
        &self,
        text: SourceText<'a>,
        snippet: &str,
        prose_chars: usize,
        applies_preference: bool,
    ) -> Option<Excerpt<'a>> {
        let preference = if applies_preference { self.preference } else { Preference::Nothing };
        let (mut best, mut best_score) = (None, -1.0);
        let (mut of_heading, mut follows_quoted) = (0.0, false);
        for (block_at, block) in text.blocks.iter().enumerate() {
            if block.kind == BlockKind::Heading {
                (of_heading, follows_quoted) = (self.matched(block.units.iter()), false);
            }
            for (unit_at, unit) in block.units.iter().enumerate() {
                let goes_on =
                    std::mem::replace(&mut follows_quoted, !text.is_new(unit)) && preference == Preference::More;
                if follows_quoted {
                    continue;
                }
                let neighbours = block.units.iter().take(unit_at + 2).skip(unit_at.saturating_sub(1));
                let words = one_line(&text.whole[unit.bytes.clone()]);
                let opening = words.chars().take(OPENING_CHARS).collect::<String>();
                let hint = if snippet.contains(&opening) { SNIPPET_WEIGHT } else { 0.01 };
                let lateness = unit.bytes.start as f32 / text.whole.len() as f32;
                let preferred = if goes_on || preference.is_met_by(block, &words) { PREFERENCE_WEIGHT } else { 0.0 };
                let matched = self.matched([unit].into_iter()) + (self.matched(neighbours) + of_heading) / 2.0;
                let score =
                    preferred + (hint + matched) * readability(block.kind, &words) * (1.0 - LATENESS_COST * lateness);
                if score > best_score {
                    (best, best_score) = (Some((block_at, unit_at)), score);
                }
            }
        }
        let (block, key) = best?;
        Some(Excerpt::new(text, block, self.around(text, &text.blocks[block], key, prose_chars), key).with_lead_in())
    }

    /// Grows from one unit while there is room, towards more of the question's terms. Failing that it grows forwards,
    /// since what follows a match usually explains it; but one unit before it says what "it" and "this" are.
    fn around<'a>(&self, text: SourceText, block: &'a QuotableBlock, key: usize, prose_chars: usize) -> Part<'a> {
        let is_code = block.kind == BlockKind::Code;
        let fits_whole = block.is_cut == (false, false) && chars(&text.whole[block.bytes()]) <= WHOLE_BLOCK_CHARS;
        let limit = match block.kind {
            BlockKind::Prose => prose_chars,
            _ if text.is_steps(block) || (is_code && fits_whole) => WHOLE_BLOCK_CHARS,
            BlockKind::Table if !fits_whole => LONG_TABLE_CHARS,
            _ => BLOCK_CHARS,
        };
        let matched = |part: &Part| self.matched(part.units().iter());
        let mut part = Part { block, units: key..key + 1 };
        loop {
            let (start, end) = (part.units.start, part.units.end);
            let with = |added: usize| {
                block.units.get(added).filter(|unit| is_code || text.is_new(unit))?;
                let wider = Part { block, units: start.min(added)..end.max(added + 1) };
                // In long code, a blank line ends a function.
                let gap = if added < start { added } else { end - 1 };
                let is_past_blank = text.whole[block.units[gap].bytes.end..block.units[gap + 1].bytes.start].len() > 1;
                let leaves_function =
                    is_code && !fits_whole && is_past_blank && (added < start || part.units.len() > 2);
                (chars(&text.whole[wider.bytes()]) <= limit && !leaves_function).then_some(wider)
            };
            let (forwards, backwards) = (with(end), start.checked_sub(1).and_then(with));
            let (usual, other) =
                if start == key && end > key + 1 && !is_code { (backwards, forwards) } else { (forwards, backwards) };
            part = match (usual, other) {
                (Some(usual), Some(other)) if matched(&other) > matched(&usual) => other,
                (Some(wider), _) | (None, Some(wider)) => wider,
                (None, None) => return part,
            };
        }
    }
}

/// Of two units that match equally, the one that explains more.
fn readability(kind: BlockKind, words: &str) -> f32 {
    match kind {
        BlockKind::Prose if is_label(words) => 0.3,
        BlockKind::Prose => 1.0,
        BlockKind::List | BlockKind::Table => 0.95,
        BlockKind::Code | BlockKind::Formula => 0.6,
        BlockKind::Heading => 0.0,
    }
}
