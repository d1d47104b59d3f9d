//! Answers "which passages best fit this question?". `docs/retrieval.md` explains the method.
//!
//! A search has five stages: the [`scoring`] of each query, the [`fusion`] of their scores, the [`promotion`] of what
//! the reader named exactly, the [`selection`] of a few passages, and making [`hits`] of those. Postings and vector
//! scores come from a [`backend`], which is [`local`] or [`remote`]. [`coverage`] judges whether the hits answer.

mod backend;
mod completion;
mod compounds;
mod coverage;
mod embedder;
mod fusion;
mod hits;
mod local;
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

use askbook_protocol::{IndexError, Match, Problem, RankingOptions, Retrieval, SearchResult};

use crate::format::vectors::is_comparable;
use crate::text::require_stemmer;
use crate::{Database, FileSource, Index, filter};
use backend::Backend;
pub use embedder::{Embedder, NoEmbedder};
use query::{Query, strip_request, truncated};
use remote::Remote;

/// One of the texts that a search looks for.
#[derive(Clone, Debug, PartialEq)]
pub struct WeightedQuery {
    /// A question, or some words.
    pub text: String,
    /// How much it counts beside the others. It must be above 0.
    pub weight: f32,
}

impl From<&str> for WeightedQuery {
    fn from(text: &str) -> Self {
        Self { text: text.into(), weight: 1.0 }
    }
}

impl<S: FileSource> Index<S> {
    /// Finds the passages that best fit `queries`: by keywords and meaning with an embedder, else by keywords. Only the
    /// first can name a title or a phrase, and only its spelling is reported on. To cancel a search, drop its future.
    pub async fn search<E: Embedder>(
        &self,
        queries: &[WeightedQuery],
        ranking: &RankingOptions,
        embedder: Option<&E>,
    ) -> Result<SearchResult, IndexError> {
        self.run_search(self, queries, ranking, embedder).await
    }

    /// As [`Self::search`], but of this index it reads only the catalog and the lexicon. It promotes no phrase.
    pub async fn search_in<E: Embedder>(
        &self,
        database: &impl Database,
        queries: &[WeightedQuery],
        ranking: &RankingOptions,
        embedder: Option<&E>,
    ) -> Result<SearchResult, Problem> {
        self.run_search(Remote::new(self, database, ranking), queries, ranking, embedder).await
    }

    async fn run_search<B: Backend>(
        &self,
        mut backend: B,
        weighted: &[WeightedQuery],
        ranking: &RankingOptions,
        embedder: Option<&impl Embedder>,
    ) -> Result<SearchResult, B::Error> {
        let question = weighted.first().map_or("", |query| truncated(strip_request(&query.text)));
        if question.is_empty() {
            return Err(IndexError::invalid("The question is empty. Give some words to search for.").into());
        }
        let (catalog, analyzer) = (&self.catalog, self.analyzer());
        require_stemmer(&catalog.language)?;

        let dimensions = &if embedder.is_some() { backend.dimensions().await } else { Ok(None) };
        let (vector, notice) = match embed(question, embedder, dimensions).await {
            Ok(vector) => (vector, None),
            Err(problem) => (None, Some(problem)),
        };
        let is_hybrid = vector.is_some();
        let mut queries = vec![Query::new(question, vector)];
        let vector_of =
            async |text: &str| if is_hybrid { embed(text, embedder, dimensions).await.unwrap_or(None) } else { None };
        for text in weighted[1..].iter().map(|query| truncated(&query.text)) {
            queries.push(Query::new(text, vector_of(text).await));
        }

        // Format 1 has no title terms.
        let title = if analyzer.has_variants() { analyzer.title_terms(question) } else { None };
        backend.look_up(&mut queries, title.as_ref()).await?;
        // The encoder's vocabulary tells words from typos even when it embeds nothing.
        let is_known = |word: &str| embedder.is_some_and(|embedder| embedder.knows_word(word));
        let mut is_corrected = false;
        for query in queries.iter_mut().take(B::CORRECTED_QUERIES) {
            is_corrected |= query.correct_spelling(self, &is_known).await?;
        }
        let missing_words = queries[0].words().filter(|it| it.idf.is_none()).map(|it| it.surface.clone()).collect();
        // Words of another language would only drown those that the book has.
        let borrowed_words = queries[0].borrowed_words(analyzer);
        let borrowed = borrowed_words.as_ref().filter(|words| !words.is_empty());
        if let Some(words) = borrowed {
            queries[0] = Query::new(words, vector_of(words).await);
        }
        if is_corrected || borrowed.is_some() {
            backend.look_up(&mut queries, title.as_ref()).await?;
        }

        let allowed = filter::allowed(ranking.filter(), catalog);
        let mut candidates = fusion::fuse(queries.iter().zip(weighted).enumerate().map(|(at, (query, given))| {
            let matches = backend.matches(at, query);
            (scoring::candidates(query, matches, catalog, allowed.as_deref(), &is_known), given.weight)
        }));

        for passages in title.iter().flat_map(|title| backend.titled(title)) {
            promotion::promote(&mut candidates, &passages);
        }
        promotion::phrases(&backend, question, &mut candidates).await?;

        let chosen = selection::select(backend.eligible(candidates.scores), catalog, ranking);
        let hits = hits::fetch(&backend, &chosen, analyzer, &candidates.needles, ranking.snippet_chars()).await?;
        let quality = match borrowed {
            // Nothing is known of what was asked about those words.
            Some(_) if queries.len() == 1 => Match::Weak,
            _ if candidates.is_promoted || (queries.len() > 1 && candidates.quality == Match::Good) => Match::Good,
            _ => coverage::revise(candidates.quality, &queries[0], &hits, analyzer),
        };
        let result = SearchResult {
            retrieval: if is_hybrid { Retrieval::Hybrid } else { Retrieval::Keyword },
            hits,
            notice,
            missing_words,
            borrowed_words,
            corrections: queries.swap_remove(0).corrections,
            ..SearchResult::default()
        };
        Ok(result.with_match(quality))
    }
}

/// The vector of `text`, or `None` if there is no embedder or the passages have no vectors.
async fn embed(
    text: &str,
    embedder: Option<&impl Embedder>,
    dimensions: &Result<Option<usize>, IndexError>,
) -> Result<Option<Vec<f32>>, Problem> {
    let Some(embedder) = embedder else { return Ok(None) };
    let Some(expected) = dimensions.clone()? else { return Ok(None) };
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
