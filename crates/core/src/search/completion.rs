//! Finishes a word that the reader is still typing.

use super::selection::top_k;
use crate::format::lexicon;
use crate::text::fold;
use crate::{FileSource, Index};
use askbook_protocol::IndexError;

impl<S: FileSource> Index<S> {
    /// Up to `most` of the book's words that start with `prefix`. Those of titles and headings tend to come first.
    pub async fn complete(&self, prefix: &str, most: usize) -> Result<Vec<&str>, IndexError> {
        let entries = lexicon::starting_with(self.lexicon().await?, &fold(prefix));
        let ranked = entries.iter().map(|entry| 1.0 + f32::from(entry.log_frequency)).enumerate().collect();
        Ok(top_k(most, ranked).into_iter().map(|(at, _)| entries[at].word.as_str()).collect())
    }
}
