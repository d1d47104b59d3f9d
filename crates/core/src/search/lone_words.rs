//! On keywords alone, tells a question's subject from one word of it that the book happens to have.

use super::query::QueryTerm;
use crate::text::{TermKind, plain_words};
use askbook_protocol::Passage;

/// "Capitals" is a form of "capital", and "capitalized" only shares its stem.
const ENDING_BYTES: usize = 3;

/// A question's `words`, if there are several and no passage has two. Otherwise none.
pub(super) fn of(words: &[&QueryTerm]) -> Vec<String> {
    let meets_an_earlier = |at: usize| {
        let has = |other: &QueryTerm, passage| other.postings.binary_search_by_key(&passage, |it| it.0).is_ok();
        words[..at].iter().any(|other| other.idf.is_some() && words[at].may_occur_in(|passage| has(other, passage)))
    };
    let are_plain = words.iter().all(|term| term.kind == TermKind::Word);
    if words.len() < 2 || !are_plain || (1..words.len()).any(meets_an_earlier) {
        return Vec::new();
    }
    words.iter().map(|term| term.surface.clone()).collect()
}

/// Whether `passage` has one of `words` in its title or heading, or more than once.
pub(super) fn is_about(passage: &Passage, words: &[String]) -> bool {
    words.iter().any(|word| {
        let word = plain_words(word);
        let word = word.trim_start();
        let is_form = |other: &&str| {
            let shared = word.bytes().zip(other.bytes()).take_while(|(a, b)| a == b).count();
            *other == word || (shared > ENDING_BYTES && shared + ENDING_BYTES >= word.len().max(other.len()))
        };
        let count = |text: &str| plain_words(text).split(' ').filter(is_form).count();
        count(&passage.title) + count(&passage.section) > 0 || count(&passage.text) > 1
    })
}
