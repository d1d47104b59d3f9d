//! Answers "which passages best fit this question?". `docs/retrieval.md` explains the method.
//!
//! A search has four stages: [`candidates`] for each wording of the question, their [`fusion`], the [`selection`] of a
//! few passages, and their [`text`]. The last two take plain strengths, and know nothing of how they came about.

mod candidates;
mod conversation;
mod evidence;
mod filter;
mod fusion;
mod query;
mod request;
mod selection;
mod snippet;
mod spelling;
#[cfg(test)]
mod tests;
mod text;

use crate::{Index, IndexError, Retrieval, SearchResult, Source};
use candidates::{Candidates, Finder};
use conversation::Subject;
pub(crate) use filter::document_at;
pub use request::{Embedder, NoEmbedder, SearchOptions};

impl<S: Source> Index<S> {
    /// Finds the passages that best answer `question`: by keywords and meaning with an embedder, else by keywords.
    pub async fn search<E: Embedder>(
        &self,
        question: &str,
        options: &SearchOptions,
        embedder: Option<&E>,
    ) -> Result<SearchResult, IndexError> {
        options.validate()?;
        if question.trim().is_empty() {
            return Err(IndexError::invalid("The question is empty. Give some words to search for."));
        }

        let finder = Finder::new(self, &options.filter, embedder);
        let mut candidates = finder.candidates(question, Retrieval::Hybrid).await?;
        if let Some(Subject { wording, dependence }) = Subject::of(question, &options.history, self.analyzer()) {
            // A slight lean is not worth a second run of the encoder.
            let wanted = if dependence.leans() { candidates.retrieval } else { Retrieval::Keyword };
            candidates = fusion::with_subject(candidates, finder.candidates(&wording, wanted).await?, dependence);
        }
        let Candidates { strengths, covered, needles, retrieval, notice } = candidates;
        let chosen = selection::select(strengths, &self.catalog, options);
        let hits = text::hits(self, &chosen, &needles, options.snippet_chars).await?;
        Ok(SearchResult { covered: covered && !hits.is_empty(), retrieval, hits, notice })
    }
}
