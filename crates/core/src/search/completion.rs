//! Writes out the text of a search box as its results understood it, for the chat, which completes no words.

use super::query::Query;
use crate::Analyzer;
use crate::text::{TermKind, fold, is_between_words};
use askbook_protocol::{Correction, Passage};

/// The word that the reader is in the middle of.
#[derive(Default)]
pub(super) struct Unfinished {
    /// Its letters so far, corrected if need be. Empty if the text ends with a space or a sign.
    pub start: String,
    /// The terms of the words that it may become.
    pub completions: Vec<String>,
    pub correction: Option<Correction>,
    /// Whether the book has it as it stands, so that it may well be finished.
    pub is_whole: bool,
}

/// `typed` with its last word finished, spelt as in `best`, the first hit.
///
/// `None` if that hit lacks a word, since the guess then has no support. What looks like a slip stays: it may be a
/// word that the book lacks, and the chat mends slips for itself.
pub(super) fn completed(
    typed: &str,
    query: &Query,
    unfinished: &Unfinished,
    best: &Passage,
    analyzer: &Analyzer,
) -> Option<String> {
    if unfinished.start.is_empty() || unfinished.correction.is_some() {
        return None;
    }
    let headings: Vec<_> = [&best.section, &best.title].into_iter().chain(&best.trail).collect();
    let texts = headings.iter().copied().chain([&best.text]);
    let book: Vec<(String, &str)> = texts.flat_map(|text| words(text)).map(|word| (fold(word), word)).collect();
    let has_stem = |stem: &str| {
        // Stemming is slow, and leaves the first letter of a plain word as it is.
        let may_have = |word: &str| !word.is_ascii() || word.as_bytes().first() == stem.as_bytes().first();
        book.iter().any(|(word, _)| may_have(word) && analyzer.stem(word) == stem)
    };
    let is_small = |word: &str| analyzer.is_stop_word(&fold(word));
    let finished = typed.trim_end_matches(|c| !is_between_words(c));
    let is_sentence = finished.split_whitespace().any(is_small) || finished.contains(['?', '؟']);
    let mut wanted = query.terms.iter().filter(|term| term.kind == TermKind::Word && term.surface != unfinished.start);
    if !wanted.all(|term| has_stem(&term.text)) {
        return None;
    }

    let (last, start) = (&typed[finished.len()..], unfinished.start.as_str());
    let stem = analyzer.stem(start);
    // In `ray.ini`, only what follows `ray.` in the book will do.
    let owner = finished.strip_suffix(is_between_words).filter(|_| !finished.ends_with(char::is_whitespace));
    let owner = owner.filter(|before| !before.ends_with(char::is_whitespace)).and_then(|it| words(it).last()).map(fold);
    let is_owned = |at: usize| owner.is_none() || at.checked_sub(1).map(|at| &book[at].0) == owner.as_ref();
    let begun = book.iter().enumerate().filter(|&(at, (word, _))| word.starts_with(start) && is_owned(at));
    let (at, (first, _)) = begun.clone().next()?;
    // The first may be a heading's plural, and "what is a lifetimes" is no question.
    let is_singular = |word: &str| matches!(first.strip_prefix(word), Some("" | "s" | "es"));
    let forms = begun.map(|(_, word)| word).filter(|(word, _)| word == start || is_singular(word));
    let (word, written) = forms.min_by_key(|(word, _)| word.len())?;

    // "gear" and "calibrate" are words, though the book has only "gears" and "calibrated". "lifetim" is not.
    let is_form = has_stem(&stem)
        && (unfinished.is_whole || is_sentence || stem != start || word.strip_suffix('s') == Some(start));
    let is_word = is_small(start) || (unfinished.is_whole && (is_sentence || finished.is_empty()));
    // A question may well end with a short word that the book lacks, as "car", and that begins one that it has.
    let is_in_heading = at < headings.iter().flat_map(|heading| words(heading)).count();
    let is_doubtful = is_sentence && start.chars().count() < 4 && !is_in_heading && owner.is_none();
    let is_kept = word == start || is_form || is_word || is_doubtful;
    (!is_kept).then(|| format!("{finished}{}", in_case_of(last, written)))
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_between_words).filter(|word| !word.is_empty())
}

/// The book's `word`, with a capital only if `typed` has one. A name such as `HashMap` or `E0382` stays as it is.
fn in_case_of(typed: &str, word: &str) -> String {
    let is_name = word.chars().skip(1).any(|c| c.is_uppercase() || c.is_ascii_digit());
    match (typed.chars().next(), word.chars().next()) {
        (Some(own), Some(first)) if !is_name && fold(&own.to_string()) == fold(&first.to_string()) => {
            format!("{own}{}", &word[first.len_utf8()..])
        }
        _ => word.to_owned(),
    }
}

/// The words of `typed`, as they were typed, that the book lacks altogether.
pub(super) fn ignored(typed: &str, query: &Query) -> Vec<String> {
    let is_word = |kind| matches!(kind, TermKind::Word | TermKind::Part);
    let missing = query.terms.iter().filter(|term| is_word(term.kind) && term.idf.is_none());
    missing.filter_map(|term| words(typed).find(|word| fold(word) == term.surface)).map(str::to_owned).collect()
}
