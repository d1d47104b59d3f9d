//! Whole titles and phrases, in a form that ignores case and punctuation.

use super::Analyzer;
use super::normalize::fold;
use crate::content_hash;

/// The words of `text` in lower case, each after one space.
pub fn plain_words(text: &str) -> String {
    fold(text)
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .flat_map(|word| [" ", word])
        .collect()
}

/// The terms under which a title or a heading is found as a whole.
pub(crate) struct WholeTerms {
    /// For those very words.
    pub exact: String,
    /// For any with the same stems, stop words aside.
    pub loose: String,
}

impl Analyzer {
    /// `None` if `text` has no words.
    pub(crate) fn whole_terms(&self, text: &str) -> Option<WholeTerms> {
        let words = plain_words(text);
        let stems = self.terms(&words);
        // Starting with a term of the question puts them in a shard that is fetched anyway.
        let start = stems.first().map_or("", String::as_str);
        let term = |text: &str| format!("{start} {:x}", content_hash(text.as_bytes()) as u32);
        (!words.is_empty()).then(|| WholeTerms {
            exact: term(&words),
            loose: term(&if stems.is_empty() { words.clone() } else { stems.join(" ") }),
        })
    }
}
