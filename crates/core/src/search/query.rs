//! A question as weighted terms, with its misspelt words mended.

use super::spelling::{may_be_misspelt, mend};
use crate::text::{Place, Term, TermKind, lower_in_place, normalize};
use crate::{Analyzer, Index, IndexError, Source};

/// These bound the work and the downloads that one question can cause.
const MOST_CHARS: usize = 6000;
const MOST_TERMS: usize = 128;
const MOST_MENDED_WORDS: usize = 8;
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
}

impl QueryTerm {
    /// Whether it can only be a technical name, as `max_speed` and `E0382` can, but not `well-known` or `1984`.
    pub(super) fn is_code(&self) -> bool {
        let has = |wanted: fn(&u8) -> bool| self.text.as_bytes().iter().any(wanted);
        let is_numbered = self.text.starts_with(|c: char| c.is_ascii_alphabetic()) && has(u8::is_ascii_digit);
        self.is_exact && (is_numbered || has(|byte| b"_:<=".contains(byte)))
    }
}

#[derive(Clone, Debug)]
pub(super) struct Query {
    /// What the encoder reads.
    pub text: String,
    pub terms: Vec<QueryTerm>,
}

/// The start of an overlong question.
pub(super) fn bounded(question: &str) -> &str {
    let question = question.trim();
    question.char_indices().nth(MOST_CHARS).map_or(question, |(at, _)| &question[..at])
}

impl Query {
    fn new(text: String, analyzer: &Analyzer) -> Self {
        let (mut terms, mut stop_words) = (Vec::new(), Vec::new());
        analyzer.visit(&text, true, &mut |term: Term| {
            let is_filler = term.kind == TermKind::StopWord && term.place != Place::InlineCode;
            add(if is_filler { &mut stop_words } else { &mut terms }, term);
        });
        Self { text, terms: if terms.is_empty() { stop_words } else { terms } }
    }

    /// Analyses `question` and fetches its postings. A word that `is_real` is left as it is, though the book lacks it.
    pub(super) async fn prepare<S: Source>(
        question: &str,
        index: &Index<S>,
        is_real: &dyn Fn(&str) -> bool,
    ) -> Result<Self, IndexError> {
        let query = Self::new(bounded(question).to_owned(), index.analyzer());
        index.load_postings(&query.term_texts()).await?;
        let is_suspect = |term: &&QueryTerm| {
            matches!(term.kind, TermKind::Word | TermKind::Part)
                && index.postings(&term.text).is_empty()
                && may_be_misspelt(&term.surface)
                && !is_real(&term.surface)
        };
        let mut mended = None;
        for term in query.terms.iter().filter(is_suspect).take(MOST_MENDED_WORDS) {
            if let Some(word) = mend(&term.surface, index.lexicon().await?) {
                replace_word(mended.get_or_insert_with(|| normalize(&query.text).into_owned()), &term.surface, word);
            }
        }
        let Some(text) = mended else {
            return Ok(query);
        };
        let query = Self::new(text, index.analyzer());
        index.load_postings(&query.term_texts()).await?;
        Ok(query)
    }

    fn term_texts(&self) -> Vec<&str> {
        self.terms.iter().map(|term| term.text.as_str()).collect()
    }
}

fn add(terms: &mut Vec<QueryTerm>, Term { text, surface, kind, place }: Term) {
    let weight = match kind {
        TermKind::Part | TermKind::Fragment => PART_WEIGHT,
        TermKind::Name => NAME_WEIGHT,
        TermKind::Word | TermKind::StopWord | TermKind::Gram => 1.0,
    } * if place == Place::CodeBlock { CODE_BLOCK_WEIGHT } else { 1.0 };
    let is_exact = matches!(kind, TermKind::Word | TermKind::Name) && place != Place::CodeBlock;
    if let Some(known) = terms.iter_mut().find(|known| known.text == text) {
        known.weight = known.weight.max(weight);
        known.is_exact |= is_exact;
    } else if terms.len() < MOST_TERMS {
        terms.push(QueryTerm { text: text.to_owned(), surface: surface.to_owned(), kind, weight, is_exact });
    }
}

/// Replaces `typed`, in any case, where it is a whole word.
fn replace_word(text: &mut String, typed: &str, meant: &str) {
    let lower = lower_in_place(text);
    let starts: Vec<usize> = lower.match_indices(typed).map(|(at, _)| at).collect();
    for start in starts.into_iter().rev() {
        let end = start + typed.len();
        if !lower[..start].ends_with(char::is_alphabetic) && !lower[end..].starts_with(char::is_alphabetic) {
            text.replace_range(start..end, meant);
        }
    }
}
