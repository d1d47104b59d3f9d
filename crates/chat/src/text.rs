//! Small text helpers that prompts, citations and quotations share.

use std::collections::BTreeSet;
use std::ops::Range;

use askbook_core::Analyzer;

/// The length in characters, which is what every limit and span counts.
pub(crate) fn chars(text: &str) -> usize {
    text.chars().count()
}

/// Narrows a byte range of `text` to leave out white space at its ends.
pub(crate) fn trimmed(text: &str, range: Range<usize>) -> Range<usize> {
    let start = range.end - text[range.clone()].trim_start().len();
    start..start + text[range].trim().len()
}

/// The search terms of `text`, each once, in the order of the text.
pub(crate) fn distinct_terms(analyzer: &Analyzer, text: &str) -> Vec<String> {
    distinct(analyzer.terms(text))
}

/// As [`distinct_terms`], with the other ways to write each word.
pub(crate) fn distinct_variants(analyzer: &Analyzer, text: &str) -> Vec<String> {
    distinct(analyzer.terms_and_variants(text))
}

fn distinct(terms: Vec<String>) -> Vec<String> {
    let mut seen = BTreeSet::new();
    terms.into_iter().filter(|term| seen.insert(term.clone())).collect()
}

/// Like `starts_with`, but blind to ASCII case.
pub(crate) fn starts_like(text: &str, prefix: &str) -> bool {
    text.as_bytes().get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix.as_bytes()))
}

/// How many times `mark`, an ASCII character, repeats at the start of `text`.
pub(crate) fn run_length(text: &str, mark: char) -> usize {
    text.len() - text.trim_start_matches(mark).len()
}

/// Replaces each `{name}` for which `value` has an answer. Values are not searched for further names.
pub(crate) fn fill(template: &str, value: &dyn Fn(&str) -> Option<String>) -> String {
    let mut parts = template.split('{');
    let mut filled = String::from(parts.next().unwrap_or_default());
    for part in parts {
        match part.split_once('}').and_then(|(name, rest)| Some((value(name)?, rest))) {
            Some((value, rest)) => filled.extend([value.as_str(), rest]),
            None => filled.extend(["{", part]),
        }
    }
    filled
}

/// At most `most` of `items`, evenly spaced from the first to the last.
pub fn sample_evenly<T>(items: &mut Vec<T>, most: usize) {
    let (count, mut at) = (items.len(), 0);
    items.retain(|_| {
        at += 1;
        let step = |at: usize| (at * most.saturating_sub(1)) / (count - 1);
        count <= most || (most > 0 && (at == 1 || step(at - 1) > step(at - 2)))
    });
}
