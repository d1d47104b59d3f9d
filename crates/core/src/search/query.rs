//! A question as weighted terms with their postings, and with its misspelt words mended.

use super::compounds;
use super::spelling::{correct, may_be_misspelt};
use crate::format::postings::Posting;
use crate::text::{Term, TermKind, TextContext, TextKind, lower_in_place, normalize};
use crate::{Analyzer, Correction, FileSource, Index, IndexError};

/// These bound the work and the downloads that one question can cause.
const MAX_CHARS: usize = 6000;
const MAX_TERMS: usize = 128;
const MAX_WORDS_LOOKED_UP: usize = 8;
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
    pub postings: Vec<Posting>,
}

impl QueryTerm {
    /// Whether it can only be a technical name, as `max_speed` and `E0382` can, but not `well-known` or `1984`.
    pub(super) fn is_code(&self) -> bool {
        let has = |wanted: fn(&u8) -> bool| self.text.as_bytes().iter().any(wanted);
        let is_numbered = self.text.starts_with(|c: char| c.is_ascii_alphabetic()) && has(u8::is_ascii_digit);
        self.is_exact && (self.kind == TermKind::Symbol || is_numbered || has(|byte| b"_:<=".contains(byte)))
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
            after.strip_prefix(' ').filter(|_| start.eq_ignore_ascii_case(words))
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
    /// Analyses `question` and fetches its postings. A word that `is_real` is left as it is, though the book lacks it.
    pub(super) async fn prepare<S: FileSource>(
        question: &str,
        index: &Index<S>,
        is_real: &dyn Fn(&str) -> bool,
    ) -> Result<Self, IndexError> {
        let mut terms = look_up(question, index).await?;
        let (corrected, corrections) =
            correct_spelling(question, &terms, &|term| term.postings.is_empty(), index, is_real).await?;
        if !corrections.is_empty() {
            terms = look_up(&corrected, index).await?;
        }
        Ok(Self { terms, corrections })
    }
}

/// `question` with the book's words in place of those of its `terms` that seem misspelt.
pub(super) async fn correct_spelling<S: FileSource>(
    question: &str,
    terms: &[QueryTerm],
    is_absent: &dyn Fn(&QueryTerm) -> bool,
    index: &Index<S>,
    is_real: &dyn Fn(&str) -> bool,
) -> Result<(String, Vec<Correction>), IndexError> {
    let is_suspect = |term: &&QueryTerm| {
        matches!(term.kind, TermKind::Word | TermKind::Part)
            && is_absent(term)
            && may_be_misspelt(&term.surface)
            && !is_real(&term.surface)
    };
    let mut corrections = Vec::new();
    let mut corrected = normalize(question).into_owned();
    for term in terms.iter().filter(is_suspect).take(MAX_WORDS_LOOKED_UP) {
        if let Some(word) = correct(&term.surface, index.lexicon().await?)
            && replace_word(&mut corrected, &term.surface, word)
        {
            corrections.push(Correction { typed: term.surface.clone(), searched: word.to_owned() });
        }
    }
    Ok((corrected, corrections))
}

async fn look_up<S: FileSource>(question: &str, index: &Index<S>) -> Result<Vec<QueryTerm>, IndexError> {
    let analyzer = index.analyzer();
    let mut terms = analyze(question, analyzer);
    index.load_postings(&terms.iter().map(|term| term.text.as_str()).collect::<Vec<_>>()).await?;
    for term in &mut terms {
        term.postings = index.postings(&term.text).to_vec();
    }
    fold_joins_into_their_words(&mut terms);
    settle_extras(&mut terms);
    if analyzer.has_variants() && compounds::joins_words(analyzer.language()) {
        add_compounds(&mut terms, index).await?;
    }
    Ok(terms)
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
        terms.push(QueryTerm { text, surface, kind, weight, is_exact, postings: Vec::new() });
    }
}

/// Where the book has "file" and "system", its "filesystem" counts as those two. As a term of its own it would be
/// rare, and outweigh the rest of the question.
fn fold_joins_into_their_words(terms: &mut Vec<QueryTerm>) {
    for at in (0..terms.len()).rev() {
        if terms[at].kind != TermKind::Variant || terms[at].postings.is_empty() {
            continue;
        }
        let written = terms[at].surface.clone();
        let is_word = |term: &QueryTerm| {
            !term.kind.is_extra()
                && term.surface != written
                && written.split([' ', '-', '.']).any(|word| word == term.surface)
        };
        let mut words = terms.iter().filter(|term| is_word(term));
        if words.clone().count() > 1 && words.all(|word| !word.postings.is_empty()) {
            let joined = terms.remove(at).postings;
            terms
                .iter_mut()
                .filter(|term| is_word(term) || term.surface == written)
                .for_each(|it| it.merge_postings(&joined, 1));
        }
    }
}

/// Drops the extras that the book lacks. A variant that it has takes the place of the spelling that it lacks.
fn settle_extras(terms: &mut Vec<QueryTerm>) {
    for at in (0..terms.len()).rev() {
        if !terms[at].postings.is_empty() {
            continue;
        }
        let (absent, mut is_needless) = (terms[at].clone(), terms[at].kind.is_extra());
        for variant in terms.iter_mut().filter(|term| term.kind == TermKind::Variant && !term.postings.is_empty()) {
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

async fn add_compounds<S: FileSource>(terms: &mut [QueryTerm], index: &Index<S>) -> Result<(), IndexError> {
    let lexicon = index.lexicon().await?;
    let mut related = Vec::new();
    for (at, term) in terms.iter().enumerate().filter(|(_, term)| term.kind == TermKind::Word).take(MAX_WORDS_LOOKED_UP)
    {
        for word in compounds::relatives(&term.surface, &term.text, term.postings.is_empty(), lexicon) {
            let relative = (at, index.analyzer().stem(word));
            if relative.1 != term.text && !related.contains(&relative) {
                related.push(relative);
            }
        }
    }
    index.load_postings(&related.iter().map(|(_, stem)| stem.as_str()).collect::<Vec<_>>()).await?;
    related.iter().for_each(|(at, stem)| terms[*at].merge_postings(index.postings(stem), 2));
    Ok(())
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
