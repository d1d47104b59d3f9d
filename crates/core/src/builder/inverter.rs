//! Collects, for each term, the passages that hold it and how heavily.

use crate::format::postings::{PROSE_WEIGHT, Posting, WHOLE_HEADING, WHOLE_TITLE};
use crate::format::{lexicon, postings};
use crate::outline::split_number;
use crate::text::{Term, TermKind, TextContext, TextKind};
use crate::{Analyzer, blocks_of};
use askbook_protocol::{BlockKind, Passage};
use std::collections::HashMap;

/// Code repeats its names, and seldom explains them.
const CODE_BLOCK_WEIGHT: u8 = 2;
const TITLE_WEIGHT: u8 = 4;
const OUTER_HEADING_WEIGHT: u8 = 4;
const SECTION_WEIGHT: u8 = 8;
/// An author's keywords and tags say what a page is about, as a heading does.
const KEYWORD_WEIGHT: u8 = SECTION_WEIGHT;
const LEXICON_WORD_CHARS: std::ops::RangeInclusive<usize> = 3..=32;

pub(super) struct Inverter {
    analyzer: Analyzer,
    table: TermTable,
    /// The headings that the last passage lay under or held. A heading that is not among them starts a section.
    open_headings: Vec<String>,
}

#[derive(Default)]
struct TermTable {
    /// The number of the passage that is being added, and its weighted length so far.
    passage: u32,
    length: usize,
    /// Each term's position in `postings`.
    terms: HashMap<String, usize>,
    postings: Vec<Vec<Posting>>,
    word_counts: HashMap<String, usize>,
}

impl Inverter {
    pub(super) fn new(analyzer: Analyzer) -> Self {
        Self { analyzer, table: TermTable::default(), open_headings: Vec::new() }
    }

    /// Adds the next passage, and returns the square root of its weighted length.
    pub(super) fn add(&mut self, passage: &Passage) -> u8 {
        self.add_label(&passage.title, TITLE_WEIGHT);
        for (depth, heading) in passage.trail.iter().rev().enumerate() {
            self.add_label(heading, if depth == 0 { SECTION_WEIGHT } else { OUTER_HEADING_WEIGHT });
        }
        if self.analyzer.has_variants() {
            self.add_blocks(passage);
            if passage.index == 0 {
                self.add_page(passage);
            }
            self.add_whole_headings(passage);
        } else {
            self.analyzer.visit(&passage.text, TextKind::Text, &mut |term| self.table.count(term, None));
        }
        self.table.passage += 1;
        (std::mem::take(&mut self.table.length) as f32).sqrt().round().clamp(1.0, 255.0) as u8
    }

    fn add_label(&mut self, text: &str, weight: u8) {
        self.analyzer.visit(text, TextKind::Heading, &mut |term| self.table.count(term, Some(weight)));
    }

    fn add_text(&mut self, text: &str, is_code: bool) {
        self.analyzer.visit_block(text, is_code, TextKind::Text, &mut |term| self.table.count(term, None));
    }

    fn add_blocks(&mut self, passage: &Passage) {
        passage.earlier_labels().for_each(|label| self.add_text(label, false));
        for (bytes, block) in blocks_of(&passage.text, &passage.blocks) {
            // A continued table's rows are found by the names of their columns too.
            if block.kind == BlockKind::Table {
                self.add_text(&block.opening, false);
            }
            self.add_text(&passage.text[bytes], block.kind == BlockKind::Code);
        }
    }

    /// What describes the whole page counts towards its first passage.
    fn add_page(&mut self, first: &Passage) {
        self.open_headings.clear();
        for keywords in first.tags.iter().chain(first.metadata.get("keywords")) {
            keywords.split(',').for_each(|keyword| self.add_label(keyword, KEYWORD_WEIGHT));
        }
        self.add_text(first.metadata.get("description").map_or("", String::as_str), false);
        for terms in label_variants(&first.title).filter_map(|title| self.analyzer.title_terms(title)) {
            self.table.mark(&terms.exact, WHOLE_TITLE);
            self.table.mark(&terms.loose, WHOLE_TITLE);
        }
    }

    fn add_whole_headings(&mut self, passage: &Passage) {
        let inner = passage.inner_headings.iter().map(|heading| &heading.title);
        let started = passage.trail.iter().filter(|heading| !self.open_headings.contains(heading)).chain(inner.clone());
        for terms in
            started.flat_map(|heading| label_variants(heading)).filter_map(|name| self.analyzer.title_terms(name))
        {
            self.table.mark(&terms.exact, WHOLE_HEADING);
        }
        self.open_headings = passage.trail.iter().chain(inner).cloned().collect();
    }

    pub(super) fn posting_shards(&self, shard_bytes: usize) -> Vec<(String, Vec<u8>)> {
        let TermTable { terms, postings, .. } = &self.table;
        let mut terms: Vec<_> = terms.iter().map(|(term, &slot)| (term.as_str(), &postings[slot][..])).collect();
        terms.sort_unstable_by_key(|&(term, _)| term);
        postings::write(&terms, shard_bytes)
    }

    pub(super) fn lexicon(&self) -> Vec<u8> {
        let mut words: Vec<_> =
            self.table.word_counts.iter().map(|(word, &count)| (word.as_str(), count as u32)).collect();
        words.sort_unstable();
        lexicon::write(&words)
    }
}

impl TermTable {
    /// Counts one use of a term. A title or a heading is counted for each passage under it, so its words rank high
    /// in the lexicon.
    fn count(&mut self, Term { text, surface, kind, context }: Term, label_weight: Option<u8>) {
        // In a heading or as code, a small word may be the subject: `where`, `as`, `if`.
        if kind == TermKind::StopWord && context != TextContext::InlineCode && label_weight.is_none() {
            return;
        }
        let weight =
            label_weight.unwrap_or(if context == TextContext::CodeBlock { CODE_BLOCK_WEIGHT } else { PROSE_WEIGHT });
        let total = self.weight_of(text);
        *total = total.saturating_add(weight);
        if !kind.is_extra() {
            self.length += usize::from(weight);
        }
        if matches!(kind, TermKind::Word | TermKind::Part) && belongs_in_lexicon(surface) {
            match self.word_counts.get_mut(surface) {
                Some(count) => *count += 1,
                None => drop(self.word_counts.insert(surface.to_owned(), 1)),
            }
        }
    }

    /// Records that the passage opens a whole title or heading. A title outranks a heading of the same words.
    fn mark(&mut self, term: &str, kind: u8) {
        let known = self.weight_of(term);
        *known = kind.max(*known);
    }

    /// The term's weight in the current passage, which starts at zero.
    fn weight_of(&mut self, term: &str) -> &mut u8 {
        let slot = self.terms.get(term).copied().unwrap_or_else(|| {
            self.terms.insert(term.to_owned(), self.postings.len());
            self.postings.push(Vec::new());
            self.postings.len() - 1
        });
        let postings = &mut self.postings[slot];
        if postings.last().is_none_or(|&(last, _)| last != self.passage) {
            postings.push((self.passage, 0));
        }
        let last = postings.len() - 1;
        &mut postings[last].1
    }
}

/// A label, and also the label without its number: readers ask for "Walking", not "2.2 Walking".
fn label_variants(label: &str) -> impl Iterator<Item = &str> {
    [label].into_iter().chain(split_number(label).map(|(_, name)| name))
}

fn belongs_in_lexicon(word: &str) -> bool {
    LEXICON_WORD_CHARS.contains(&word.chars().count()) && !word.bytes().any(|byte| byte.is_ascii_digit())
}
