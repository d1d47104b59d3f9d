//! The first stage of a search: one wording of a question gives each passage its strength.

use super::embedder::Embedder;
use super::evidence::Evidence;
use super::query::{Query, truncated};
use super::snippet::{self, Needle};
use crate::filter;
use crate::text::TermKind;
use crate::{Correction, FileSource, Filter, Index, IndexError, Problem, Retrieval};

/// What one wording, or several that were fused, says of every passage.
#[derive(Debug, Default)]
pub(super) struct Candidates {
    /// By passage number: about 1 for a fair match, and 0 for none or for a passage that the filter leaves out.
    pub scores: Vec<f32>,
    /// Whether the book seems to answer.
    pub covered: bool,
    /// Whether the book has at least half of the words that name the wording's subject.
    pub has_its_words: bool,
    /// Words that cover the wording only if a hit dwells on one of them.
    pub lone_words: Vec<String>,
    /// What a snippet should show.
    pub needles: Vec<Needle>,
    pub retrieval: Retrieval,
    /// Why keywords had to do alone, if the encoder or the vectors failed.
    pub notice: Option<Problem>,
    pub corrections: Vec<Correction>,
}

/// What the wordings of one search share.
pub(super) struct Finder<'a, S, E> {
    index: &'a Index<S>,
    embedder: Option<&'a E>,
    allowed: Option<Vec<bool>>,
}

impl<'a, S: FileSource, E: Embedder> Finder<'a, S, E> {
    pub(super) fn new(index: &'a Index<S>, filter: &Filter, embedder: Option<&'a E>) -> Self {
        Self { index, embedder, allowed: filter::allowed(filter, &index.catalog) }
    }

    /// Weighs the passages by keywords, and by meaning too if `wanted` is hybrid and that can be done.
    pub(super) async fn candidates(&self, wording: &str, wanted: Retrieval) -> Result<Candidates, IndexError> {
        // The encoder's vocabulary tells words from typos even when it embeds nothing.
        let is_known = |word: &str| self.embedder.is_some_and(|embedder| embedder.knows_word(word));
        let wording = truncated(wording);
        let query = Query::prepare(wording, self.index, &is_known).await?;
        // A mended word may be a wrong guess, so the encoder reads what was typed.
        let cosines = if wanted == Retrieval::Hybrid { self.cosines(wording).await } else { Ok(None) };
        let (cosines, notice) = match cosines {
            Ok(cosines) => (cosines, None),
            Err(problem) => (None, Some(problem)),
        };
        let retrieval = if cosines.is_some() { Retrieval::Hybrid } else { Retrieval::Keyword };
        let Evidence { mut scores, covered, has_its_words, lone_words } =
            Evidence::gather(self.index, &query, cosines, self.allowed.as_deref(), &is_known);
        for (score, &is_allowed) in scores.iter_mut().zip(self.allowed.iter().flatten()) {
            *score = if is_allowed { *score } else { 0.0 };
        }
        Ok(Candidates {
            scores,
            covered,
            has_its_words,
            lone_words,
            needles: needles(self.index, &query),
            retrieval,
            notice,
            corrections: query.corrections,
        })
    }

    /// Each passage's cosine to `text`, or `None` if there is no embedder or the index has no vectors.
    async fn cosines(&self, text: &str) -> Result<Option<Vec<f32>>, Problem> {
        let Some(embedder) = self.embedder else {
            return Ok(None);
        };
        let Some(vectors) = self.index.vectors().await? else {
            return Ok(None);
        };
        let vector = embedder.embed(text).await?;
        vectors.cosines(&vector).map(Some).ok_or_else(|| {
            let (found, expected) = (vector.len(), vectors.dimensions);
            let message = format!(
                "The question's vector ({found} wide) does not fit the index's ({expected} wide), or is empty. \
                 Use the model that built the index."
            );
            Problem::new("embedding_mismatch", message)
        })
    }
}

/// What a snippet should show of a query.
pub(super) fn needles<S>(index: &Index<S>, query: &Query) -> Vec<Needle> {
    let mut needles = Vec::new();
    for term in query.terms.iter().filter(|term| term.kind != TermKind::Fragment) {
        let passages = term.postings.len();
        if passages > 0 {
            let weight = term.weight * index.statistics.idf(passages);
            needles.push((snippet::needle(&term.surface, &term.text), weight));
        }
    }
    needles
}
