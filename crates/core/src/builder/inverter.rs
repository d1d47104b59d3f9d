//! Collects, for each term, the passages that hold it and how heavily.

use crate::format::postings::{PROSE_WEIGHT, Posting};
use crate::format::{lexicon, postings};
use crate::text::{Place, Term, TermKind};
use crate::{Analyzer, Passage};
use std::collections::HashMap;

/// Code repeats its names, and seldom explains them.
const CODE_BLOCK_WEIGHT: u8 = 2;
const TITLE_WEIGHT: u8 = 4;
const OUTER_HEADING_WEIGHT: u8 = 4;
const SECTION_WEIGHT: u8 = 8;
const SPELT_WORD_CHARS: std::ops::RangeInclusive<usize> = 3..=32;

pub(super) struct Inverter {
    analyzer: Analyzer,
    passage_count: u32,
    /// Each term's place in `postings`.
    terms: HashMap<String, usize>,
    postings: Vec<Vec<Posting>>,
    word_counts: HashMap<String, usize>,
}

impl Inverter {
    pub(super) fn new(language: &str) -> Self {
        let (terms, word_counts) = Default::default();
        Self { analyzer: Analyzer::new(language), passage_count: 0, terms, postings: Vec::new(), word_counts }
    }

    /// Adds the next passage, and returns the square root of its weighted length.
    pub(super) fn add(&mut self, passage: &Passage) -> u8 {
        let mut length = self.add_field(&passage.text, None) + self.add_field(&passage.title, Some(TITLE_WEIGHT));
        for (depth, heading) in passage.trail.iter().rev().enumerate() {
            length += self.add_field(heading, Some(if depth == 0 { SECTION_WEIGHT } else { OUTER_HEADING_WEIGHT }));
        }
        self.passage_count += 1;
        (length as f32).sqrt().round().clamp(1.0, 255.0) as u8
    }

    fn add_field(&mut self, text: &str, heading_weight: Option<u8>) -> usize {
        let Self { analyzer, passage_count: passage, terms, postings, word_counts } = self;
        let mut length = 0;
        analyzer.visit(text, false, &mut |Term { text, surface, kind, place }| {
            // In a heading or as code, a small word may be the subject: `where`, `as`, `if`.
            if kind == TermKind::StopWord && place != Place::InlineCode && heading_weight.is_none() {
                return;
            }
            let weight =
                heading_weight.unwrap_or(if place == Place::CodeBlock { CODE_BLOCK_WEIGHT } else { PROSE_WEIGHT });
            let slot = terms.get(text).copied().unwrap_or_else(|| {
                terms.insert(text.to_owned(), postings.len());
                postings.push(Vec::new());
                postings.len() - 1
            });
            match postings[slot].last_mut() {
                Some((last, total)) if last == passage => *total = total.saturating_add(weight),
                _ => postings[slot].push((*passage, weight)),
            }
            length += usize::from(weight);
            if matches!(kind, TermKind::Word | TermKind::Part) && is_spelt_word(surface) {
                match word_counts.get_mut(surface) {
                    Some(count) => *count += 1,
                    None => drop(word_counts.insert(surface.to_owned(), 1)),
                }
            }
        });
        length
    }

    pub(super) fn posting_shards(&self) -> Vec<(String, Vec<u8>)> {
        let mut terms: Vec<_> =
            self.terms.iter().map(|(term, &slot)| (term.as_str(), &self.postings[slot][..])).collect();
        terms.sort_unstable_by_key(|&(term, _)| term);
        postings::write(&terms)
    }

    pub(super) fn lexicon(&self) -> Vec<u8> {
        let mut words: Vec<_> = self.word_counts.iter().map(|(word, &count)| (word.as_str(), count as u32)).collect();
        words.sort_unstable();
        lexicon::write(&words)
    }
}

fn is_spelt_word(word: &str) -> bool {
    SPELT_WORD_CHARS.contains(&word.chars().count()) && !word.bytes().any(|byte| byte.is_ascii_digit())
}
