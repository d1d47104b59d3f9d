//! A text to search for: its weighted terms, its vector, and the corrections of its spelling.

use super::snippet::{self, Needle};
use super::spelling::{correct, may_be_misspelt};
use crate::format::postings::Posting;
use crate::text::{Term, TermKind, TextContext, TextKind, lower_in_place, normalize};
use crate::{Analyzer, FileSource, Index};
use askbook_protocol::{Correction, IndexError};

/// These bound the work and the downloads that one question can cause.
const MAX_CHARS: usize = 6000;
const MAX_TERMS: usize = 128;
const MAX_CORRECTIONS: usize = 8;
/// A compound name counts whole and again in its parts, so each counts for less than a word.
const NAME_WEIGHT: f32 = 0.7;
const PART_WEIGHT: f32 = 0.5;
/// Code pasted into a question is more its setting than its subject.
const CODE_BLOCK_WEIGHT: f32 = 0.5;

#[derive(Clone, Debug)]
pub(super) struct QueryTerm {
    pub text: String,
    /// As the reader wrote it, in lower case.
    pub surface: String,
    pub kind: TermKind,
    pub weight: f32,
    /// Whether it is a whole word or name of the reader's own, not a piece of one or of pasted code.
    pub is_exact: bool,
    /// `None` if the book lacks the term.
    pub idf: Option<f32>,
    /// Empty if a database holds them.
    pub postings: Vec<Posting>,
}

impl QueryTerm {
    /// Whether it can only be a technical name, as `max_speed`, `E0382` and `7.10.3` can, but not `well-known` or `1984`.
    pub(super) fn is_code(&self) -> bool {
        let has = |wanted: fn(&u8) -> bool| self.text.as_bytes().iter().any(wanted);
        let is_numbered = self.text.starts_with(|c: char| c.is_ascii_alphabetic()) && has(u8::is_ascii_digit);
        let is_version = has(u8::is_ascii_digit) && self.text.matches('.').count() > 1;
        self.is_exact
            && (self.kind == TermKind::Symbol || is_numbered || is_version || has(|byte| b"_:<=".contains(byte)))
    }

    /// Whether one of the passages that hold the term `is_wanted`. Without postings, that is assumed.
    pub(super) fn may_occur_in(&self, is_wanted: impl Fn(u32) -> bool) -> bool {
        self.idf.is_some() && (self.postings.is_empty() || self.postings.iter().any(|&(passage, _)| is_wanted(passage)))
    }

    /// Also counts the uses of a related term, with their weight divided by `divisor`.
    pub(super) fn merge_postings(&mut self, related: &[Posting], divisor: u8) {
        let own = self.postings.len();
        for &(passage, weight) in related {
            match self.postings[..own].binary_search_by_key(&passage, |&(passage, _)| passage) {
                Ok(at) => self.postings[at].1 = self.postings[at].1.max(weight / divisor),
                Err(_) => self.postings.push((passage, weight.div_ceil(divisor))),
            }
        }
        self.postings.sort();
    }
}

#[derive(Clone, Debug)]
pub(super) struct Query {
    pub text: String,
    /// Of the text as it was typed, since a correction may be a wrong guess.
    pub vector: Option<Vec<f32>>,
    pub terms: Vec<QueryTerm>,
    pub corrections: Vec<Correction>,
}

/// The start of an overlong question.
pub(super) fn truncated(question: &str) -> &str {
    let question = question.trim();
    question.char_indices().nth(MAX_CHARS).map_or(question, |(at, _)| &question[..at])
}

/// What "Tell me about gears" asks about. Books seldom say "tell", so it would outweigh the subject.
pub(super) fn strip_request(question: &str) -> &str {
    let mut rest = question.trim();
    for choices in ["please", "can you|could you", "tell me|teach me|show me|give me", "more", "about"] {
        let after = |words: &str| {
            let (start, after) = rest.split_at_checked(words.len())?;
            if start.eq_ignore_ascii_case(words) { after.strip_prefix(' ') } else { None }
        };
        match choices.split('|').find_map(after) {
            Some(after) => rest = after.trim_start(),
            None if choices.starts_with("tell") => return question,
            None => {}
        }
    }
    rest
}

impl Query {
    /// A query that has yet to be looked up.
    pub(super) fn new(text: &str, vector: Option<Vec<f32>>) -> Self {
        Self { text: text.to_owned(), vector, terms: Vec::new(), corrections: Vec::new() }
    }

    /// Puts the book's words in place of those that seem misspelt, and says whether there were any. If so, the query
    /// must be looked up again. A word that `is_known` is left as it is, though the book lacks it.
    pub(super) async fn correct_spelling(
        &mut self,
        index: &Index<impl FileSource>,
        is_known: &dyn Fn(&str) -> bool,
    ) -> Result<bool, IndexError> {
        let is_suspect = |term: &&QueryTerm| {
            matches!(term.kind, TermKind::Word | TermKind::Part)
                && term.idf.is_none()
                && may_be_misspelt(&term.surface)
                && !is_known(&term.surface)
        };
        let mut corrected = normalize(&self.text).into_owned();
        for term in self.terms.iter().filter(is_suspect).take(MAX_CORRECTIONS) {
            if let Some(word) = correct(&term.surface, index.lexicon().await?)
                && replace_word(&mut corrected, &term.surface, word)
            {
                self.corrections.push(Correction { typed: term.surface.clone(), searched: word.to_owned() });
            }
        }
        if !self.corrections.is_empty() {
            self.text = corrected;
        }
        Ok(!self.corrections.is_empty())
    }

    /// The terms that are whole words or names of the reader's own.
    pub(super) fn words(&self) -> impl Iterator<Item = &QueryTerm> + Clone {
        self.terms.iter().filter(|term| term.is_exact)
    }

    /// The words that the book has, if the text seems to be in a language that only borrows those, as "IMU kya hai" does:
    /// the book lacks most of its words, and it has hardly any of the book's small ones.
    pub(super) fn borrowed_words(&self, analyzer: &Analyzer) -> Option<String> {
        if self.words().all(|word| word.idf.is_some()) {
            return None;
        }
        let is_missing = |term: &String| self.words().any(|it| it.text == *term && it.idf.is_none());
        let is_corrected = |word: &str| self.corrections.iter().any(|it| word.contains(&it.searched));
        let (mut borrowed, mut missing, mut corrected, mut small) = (Vec::new(), 0, 0, 0);
        for word in self.text.split_whitespace() {
            match analyzer.terms(word).first() {
                None => small += 1,
                Some(term) if is_missing(term) => missing += 1,
                Some(_) if is_corrected(word) => corrected += 1,
                Some(_) => borrowed.push(word),
            }
        }
        (missing > 1 && small <= 1 && missing + corrected > borrowed.len() + small).then(|| borrowed.join(" "))
    }

    /// What a snippet should show.
    pub(super) fn needles(&self) -> Vec<Needle> {
        let needle = |term: &QueryTerm| Some((snippet::needle(&term.surface, &term.text), term.weight * term.idf?));
        self.terms.iter().filter(|term| term.kind != TermKind::Fragment).filter_map(needle).collect()
    }
}

pub(super) fn analyze(question: &str, analyzer: &Analyzer) -> Vec<QueryTerm> {
    let (mut terms, mut stop_words) = (Vec::new(), Vec::new());
    analyzer.visit(question, TextKind::Question, &mut |term: Term| {
        let is_filler = term.kind == TermKind::StopWord && term.context != TextContext::InlineCode;
        add(if is_filler { &mut stop_words } else { &mut terms }, term);
    });
    if terms.iter().all(|term| matches!(term.kind, TermKind::Subject | TermKind::Variant)) {
        terms.append(&mut stop_words);
    }
    terms
}

fn add(terms: &mut Vec<QueryTerm>, Term { text, surface, kind, context }: Term) {
    let weight = match kind {
        TermKind::Part | TermKind::Fragment | TermKind::Variant => PART_WEIGHT,
        TermKind::Name => NAME_WEIGHT,
        TermKind::Word | TermKind::StopWord | TermKind::Gram | TermKind::Subject | TermKind::Symbol => 1.0,
    } * if context == TextContext::CodeBlock { CODE_BLOCK_WEIGHT } else { 1.0 };
    let is_exact =
        matches!(kind, TermKind::Word | TermKind::Name | TermKind::Symbol) && context != TextContext::CodeBlock;
    if let Some(known) = terms.iter_mut().find(|known| known.text == text) {
        known.weight = known.weight.max(weight);
        known.is_exact |= is_exact;
    } else if terms.len() < MAX_TERMS {
        let (text, surface) = (text.to_owned(), surface.to_owned());
        terms.push(QueryTerm { text, surface, kind, weight, is_exact, idf: None, postings: Vec::new() });
    }
}

/// Drops the extras that the book lacks. A variant that it has takes the place of the spelling that it lacks.
pub(super) fn drop_absent_extras(terms: &mut Vec<QueryTerm>) {
    for at in (0..terms.len()).rev() {
        if terms[at].idf.is_some() {
            continue;
        }
        let (absent, mut is_needless) = (terms[at].clone(), terms[at].kind.is_extra());
        for variant in terms.iter_mut().filter(|term| term.kind == TermKind::Variant && term.idf.is_some()) {
            if !absent.kind.is_extra() && variant.surface.contains(&absent.surface) {
                variant.weight = variant.weight.max(absent.weight);
                variant.is_exact |= absent.is_exact;
                is_needless = true;
            }
        }
        if is_needless {
            terms.remove(at);
        }
    }
}

/// Replaces `typed`, in any case, where it is a whole word. Says whether there was such a place.
fn replace_word(text: &mut String, typed: &str, meant: &str) -> bool {
    let lower = lower_in_place(text);
    let mut starts: Vec<usize> = lower.match_indices(typed).map(|(at, _)| at).collect();
    starts.retain(|&start| {
        !lower[..start].ends_with(char::is_alphabetic) && !lower[start + typed.len()..].starts_with(char::is_alphabetic)
    });
    starts.iter().rev().for_each(|&start| text.replace_range(start..start + typed.len(), meant));
    !starts.is_empty()
}
