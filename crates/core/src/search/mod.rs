//! Answers "which passages best fit this question?". `docs/retrieval.md` explains the method.
//!
//! A search has five stages: [`candidates`] for each wording of the question, their [`fusion`], the [`promotion`] of
//! what the reader named exactly, the [`selection`] of a few passages, and their [`text`]. The last three take plain
//! strengths, and know nothing of how they came about.

mod candidates;
mod completion;
mod compounds;
mod conversation;
mod dependence;
mod embedder;
mod evidence;
mod fusion;
mod hits;
mod lone_words;
mod lookup;
mod marks;
mod promotion;
mod query;
mod remote;
mod selection;
mod snippet;
mod spelling;
#[cfg(test)]
mod tests;

use crate::{FileSource, Index, IndexError, Retrieval, SearchOptions, SearchResult};
use candidates::{Candidates, Finder};
pub use conversation::Topic;
pub use dependence::Dependence;
pub use embedder::{Embedder, NoEmbedder};

impl<S: FileSource> Index<S> {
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
        let topic = Topic::of(question, &options.history, self.analyzer());
        let question = query::strip_request(question);
        let finder = Finder::new(self, options.ranking.filter(), embedder);
        let mut candidates = finder.candidates(question, Retrieval::Hybrid).await?;
        if let Some(&Topic { ref query, dependence }) = topic.as_ref() {
            // A slight lean is not worth a second run of the encoder.
            let wanted = if dependence.is_follow_up() { candidates.retrieval } else { Retrieval::Keyword };
            candidates = fusion::with_topic(candidates, finder.candidates(query, wanted).await?, dependence);
        }
        let mut further = Vec::new();
        for query in options.queries.iter().filter(|query| !query.trim().is_empty()) {
            further.push(finder.candidates(query, candidates.retrieval).await?);
        }
        candidates = fusion::with_queries(candidates, further);
        // "An example?" asks about the conversation, whichever section has that heading.
        if topic.is_none_or(|topic| !topic.dependence.is_follow_up()) {
            promotion::titles(self, question, &mut candidates).await?;
        }
        promotion::phrases(self, question, &mut candidates).await?;
        let Candidates { scores, covered, lone_words, needles, retrieval, notice, corrections, .. } = candidates;
        let chosen = selection::select(scores, &self.catalog, &options.ranking);
        let hits = hits::fetch(self, &chosen, &needles, options.ranking.snippet_chars()).await?;
        let covered = covered || hits.iter().any(|hit| lone_words::is_about(&hit.passage, &lone_words));
        Ok(SearchResult { covered: covered && !hits.is_empty(), retrieval, hits, notice, corrections })
    }
}
