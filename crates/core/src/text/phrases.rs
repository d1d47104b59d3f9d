//! Whole titles and phrases, in a form that ignores case and punctuation.

use super::Analyzer;
use super::normalize::{fold, strip_accents};
use super::script::is_mark;
use crate::content_hash;

/// The words of `text` in lower case, each after one space.
pub fn plain_words(text: &str) -> String {
    fold(text)
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .flat_map(|word| [" ", word])
        .collect()
}

/// `text` in lower case, and without the accents that readers leave out when they type.
pub fn unaccented(text: &str) -> String {
    let text = fold(text);
    if text.is_ascii() {
        return text;
    }
    let mut plain = String::new();
    for piece in text.split_inclusive(is_between_words) {
        let word = piece.trim_end_matches(is_between_words);
        plain.extend([&strip_accents(word.to_owned()), &piece[word.len()..]]);
    }
    plain
}

/// The words of [`unaccented`] text, each after one space.
pub(crate) fn unaccented_words(text: &str) -> String {
    unaccented(text).split(is_between_words).filter(|word| !word.is_empty()).flat_map(|word| [" ", word]).collect()
}

pub(crate) fn is_between_words(c: char) -> bool {
    !c.is_alphanumeric() && !is_mark(c)
}

/// The terms under which a title or a heading is found as a whole.
pub(crate) struct TitleTerms {
    /// For those very words.
    pub exact: String,
    /// For any with the same stems, stop words aside.
    pub loose: String,
}

impl Analyzer {
    /// `None` if `text` has no words.
    pub(crate) fn title_terms(&self, text: &str) -> Option<TitleTerms> {
        let words = plain_words(text);
        let stems = self.terms(&words);
        // Starting with a term of the question puts them in a shard that is fetched anyway.
        let start = stems.first().map_or("", String::as_str);
        let term = |text: &str| format!("{start} {:x}", content_hash(text.as_bytes()) as u32);
        (!words.is_empty()).then(|| TitleTerms {
            exact: term(&words),
            loose: term(&if stems.is_empty() { words.clone() } else { stems.join(" ") }),
        })
    }
}
