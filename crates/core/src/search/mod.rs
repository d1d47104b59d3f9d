//! Answers "which passages best fit this question?". `docs/retrieval.md` explains the method.
//!
//! A search has five stages: the [`scoring`] of each query, the [`fusion`] of their scores, the [`promotion`] of what
//! the reader named exactly, the [`selection`] of a few passages, and making [`hits`] of those. Postings and vector
//! scores come from a [`backend`], which is [`local`] or [`remote`].

mod backend;
mod compounds;
mod conversation;
mod dependence;
mod embedder;
mod fusion;
mod hits;
mod local;
mod lone_words;
mod lookup;
mod marks;
mod promotion;
mod query;
mod remote;
mod scoring;
mod selection;
mod snippet;
mod spelling;
#[cfg(test)]
mod tests;

use askbook_protocol::{IndexError, Problem, Retrieval, SearchOptions, SearchResult};

use crate::format::vectors::is_comparable;
use crate::text::require_stemmer;
use crate::{Database, FileSource, Index, filter};
use backend::Backend;
pub use conversation::Topic;
pub use dependence::Dependence;
pub use embedder::{Embedder, NoEmbedder};
use query::{Query, strip_request, truncated};
use remote::Remote;

impl<S: FileSource> Index<S> {
    /// Finds the passages that best answer `question`: by keywords and meaning with an embedder, else by keywords.
    /// To cancel a search, drop its future.
    pub async fn search<E: Embedder>(
        &self,
        question: &str,
        options: &SearchOptions,
        embedder: Option<&E>,
    ) -> Result<SearchResult, IndexError> {
        self.run_search(self, question, options, embedder).await
    }

    /// As [`Self::search`], but of this index it reads only the catalog and the lexicon. It promotes no phrase.
    pub async fn search_in<E: Embedder>(
        &self,
        database: &impl Database,
        question: &str,
        options: &SearchOptions,
        embedder: Option<&E>,
    ) -> Result<SearchResult, Problem> {
        self.run_search(Remote::new(self, database, &options.ranking), question, options, embedder).await
    }

    async fn run_search<B: Backend>(
        &self,
        mut backend: B,
        question: &str,
        options: &SearchOptions,
        embedder: Option<&impl Embedder>,
    ) -> Result<SearchResult, B::Error> {
        options.validate()?;
        if question.trim().is_empty() {
            return Err(IndexError::invalid("The question is empty. Give some words to search for.").into());
        }
        let (catalog, analyzer, ranking) = (&self.catalog, self.analyzer(), &options.ranking);
        require_stemmer(&catalog.language)?;
        let topic = Topic::of(question, &options.history, analyzer);
        let is_follow_up = topic.as_ref().is_some_and(|topic| topic.dependence.is_follow_up());
        let question = truncated(strip_request(question));

        let (vector, notice) = match embed(question, embedder, &backend).await {
            Ok(vector) => (vector, None),
            Err(problem) => (None, Some(problem)),
        };
        let is_hybrid = vector.is_some();
        let mut queries = vec![Query::new(question, vector)];
        // A topic that only settles close calls is not worth a run of the encoder.
        let of_topic = topic.iter().map(|topic| (&topic.query, is_hybrid && is_follow_up));
        let further = options.queries.iter().filter(|text| !text.trim().is_empty()).map(|text| (text, is_hybrid));
        for (text, wants_vector) in of_topic.chain(further) {
            let text = truncated(text);
            let vector = if wants_vector { embed(text, embedder, &backend).await.unwrap_or(None) } else { None };
            queries.push(Query::new(text, vector));
        }

        // "An example?" asks about the conversation, whichever section has that heading. Format 1 has no title terms.
        let title = if is_follow_up || !analyzer.has_variants() { None } else { analyzer.title_terms(question) };
        backend.look_up(&mut queries, title.as_ref()).await?;
        // The encoder's vocabulary tells words from typos even when it embeds nothing.
        let is_known = |word: &str| embedder.is_some_and(|embedder| embedder.knows_word(word));
        let mut is_corrected = false;
        for query in queries.iter_mut().take(B::CORRECTED_QUERIES) {
            is_corrected |= query.correct_spelling(self, &is_known).await?;
        }
        if is_corrected {
            backend.look_up(&mut queries, title.as_ref()).await?;
        }

        let allowed = filter::allowed(ranking.filter(), catalog);
        let mut scored = queries.iter().enumerate().map(|(position, query)| {
            scoring::candidates(query, backend.matches(position, query), catalog, allowed.as_deref(), &is_known)
        });
        let mut candidates = scored.next().unwrap_or_default();
        if let Some(topic) = &topic {
            candidates = fusion::with_topic(candidates, scored.next().unwrap_or_default(), topic.dependence);
        }
        candidates = fusion::with_queries(candidates, scored.collect());

        for passages in title.iter().flat_map(|title| backend.titled(title)) {
            promotion::promote(&mut candidates, &passages);
        }
        promotion::phrases(&backend, question, &mut candidates).await?;

        let chosen = selection::select(backend.eligible(candidates.scores), catalog, ranking);
        let hits = hits::fetch(&backend, &chosen, analyzer, &candidates.needles, ranking.snippet_chars()).await?;
        let has_hit_on_subject = || hits.iter().any(|hit| lone_words::is_about(&hit.passage, &candidates.lone_words));
        Ok(SearchResult {
            covered: !hits.is_empty() && (candidates.covered || has_hit_on_subject()),
            retrieval: if is_hybrid { Retrieval::Hybrid } else { Retrieval::Keyword },
            hits,
            notice,
            corrections: queries.swap_remove(0).corrections,
        })
    }
}

/// The vector of `text`, or `None` if there is no embedder or the passages have no vectors.
async fn embed(
    text: &str,
    embedder: Option<&impl Embedder>,
    backend: &impl Backend,
) -> Result<Option<Vec<f32>>, Problem> {
    let Some(embedder) = embedder else { return Ok(None) };
    let Some(expected) = backend.dimensions().await? else { return Ok(None) };
    let vector = embedder.embed(text).await?;
    if !is_comparable(&vector, expected) {
        let message = format!(
            "The question's vector ({} wide) does not fit the index's ({expected} wide), or is empty. \
             Use the model that built the index.",
            vector.len()
        );
        return Err(Problem::new("embedding_mismatch", message));
    }
    Ok(Some(vector))
}
