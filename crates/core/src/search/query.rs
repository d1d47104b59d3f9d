//! A question as weighted terms.

use crate::Analyzer;
use crate::text::{Place, Term, TermKind};

/// These bound the work and the downloads that one question can cause.
const MOST_CHARS: usize = 6000;
const MOST_TERMS: usize = 128;
const PART_WEIGHT: f32 = 0.5;
const NAME_WEIGHT: f32 = 0.7;
/// Code pasted into a question is its setting, not its subject.
const CODE_BLOCK_WEIGHT: f32 = 0.3;

#[derive(Clone, Debug)]
pub(super) struct QueryTerm {
    pub text: String,
    /// As the reader wrote it, in lower case.
    pub surface: String,
    pub kind: TermKind,
    pub weight: f32,
}

#[derive(Clone, Debug)]
pub(super) struct Query {
    /// What the encoder reads.
    pub text: String,
    pub terms: Vec<QueryTerm>,
    /// Whether a word such as "it" comes before the question has named a subject of its own.
    pub refers_back: bool,
}

impl Query {
    pub(super) fn new(question: &str, analyzer: &Analyzer) -> Self {
        let text: String = question.trim().chars().take(MOST_CHARS).collect();
        let (mut terms, mut stop_words) = (Vec::new(), Vec::new());
        let mut refers_back = false;
        analyzer.visit(&text, true, &mut |term: Term| {
            refers_back |= term.place == Place::Prose && analyzer.refers_back(term.surface);
            let is_filler = term.kind == TermKind::StopWord && term.place != Place::InlineCode;
            add(if is_filler { &mut stop_words } else { &mut terms }, term);
        });
        Self { text, terms: if terms.is_empty() { stop_words } else { terms }, refers_back }
    }

    pub(super) fn term_texts(&self) -> impl Iterator<Item = &str> {
        self.terms.iter().map(|term| term.text.as_str())
    }
}

fn add(terms: &mut Vec<QueryTerm>, Term { text, surface, kind, place }: Term) {
    let weight = match kind {
        TermKind::Part => PART_WEIGHT,
        TermKind::Name => NAME_WEIGHT,
        _ => 1.0,
    } * if place == Place::CodeBlock { CODE_BLOCK_WEIGHT } else { 1.0 };
    if let Some(known) = terms.iter_mut().find(|known| known.text == text) {
        known.weight = known.weight.max(weight);
    } else if terms.len() < MOST_TERMS {
        terms.push(QueryTerm { text: text.to_owned(), surface: surface.to_owned(), kind, weight });
    }
}
