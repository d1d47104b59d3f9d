//! Answers "which passages best fit this question?". `docs/retrieval.md` explains the method.

mod conversation;
mod evidence;
mod filter;
mod query;
mod request;
mod selection;
mod snippet;
mod spelling;

use crate::text::TermKind;
use crate::{Hit, Index, IndexError, Passage, Problem, Retrieval, SearchResult, Source};
use conversation::Dependence;
use evidence::Evidence;
use query::Query;
pub use request::{Embedder, NoEmbedder, SearchOptions};
use snippet::Needle;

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
        let is_known = |word: &str| embedder.is_some_and(|embedder| embedder.knows_word(word));
        let allowed = filter::allowed(&options.filter, &self.catalog);

        let query = Query::prepare(question, self, &is_known).await?;
        let (cosines, notice) = match self.cosines(&query.text, embedder).await {
            Ok(cosines) => (cosines, None),
            Err(problem) => (None, Some(problem)),
        };
        let retrieval = if cosines.is_some() { Retrieval::Hybrid } else { Retrieval::Keyword };
        let mut evidence = Evidence::gather(self, &query, cosines, allowed.as_deref(), &is_known);
        let mut needles = self.needles(&query, 1.0);

        let subject = conversation::subject(&options.history, self.analyzer());
        if !subject.is_empty() {
            let dependence = Dependence::of(question, self.analyzer());
            let leans = dependence != Dependence::Slight;
            let subject = Query::prepare(&subject, self, &is_known).await?;
            // A slight lean is not worth a second run of the encoder, and the search can do without if it fails.
            let embedder = embedder.filter(|_| leans && retrieval == Retrieval::Hybrid);
            let cosines = self.cosines(&subject.text, embedder).await.unwrap_or_default();
            let earlier = Evidence::gather(self, &subject, cosines, allowed.as_deref(), &is_known);
            for (strength, &before) in evidence.strengths.iter_mut().zip(&earlier.strengths) {
                *strength = dependence.blend(*strength, before);
            }
            if leans {
                evidence.covered |= earlier.covered;
                needles.extend(self.needles(&subject, 0.5));
            }
        }

        for (strength, &is_allowed) in evidence.strengths.iter_mut().zip(allowed.iter().flatten()) {
            *strength = if is_allowed { *strength } else { 0.0 };
        }
        let (numbers, strengths): (Vec<_>, Vec<_>) =
            selection::select(evidence.strengths, &self.catalog, options).into_iter().unzip();
        let passages = self.passages(&numbers).await?.into_iter().zip(strengths);
        let hits: Vec<_> = passages.map(|(passage, strength)| hit(passage, strength, &needles, options)).collect();
        Ok(SearchResult { covered: evidence.covered && !hits.is_empty(), retrieval, hits, notice })
    }

    /// Each passage's cosine to `text`, or `None` if there is no embedder or the index has no vectors.
    async fn cosines<E: Embedder>(&self, text: &str, embedder: Option<&E>) -> Result<Option<Vec<f32>>, Problem> {
        let Some(embedder) = embedder else {
            return Ok(None);
        };
        let Some(vectors) = self.vectors().await? else {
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

    fn needles(&self, query: &Query, share: f32) -> Vec<Needle> {
        let mut needles = Vec::new();
        for term in query.terms.iter().filter(|term| term.kind != TermKind::Fragment) {
            let passages = self.postings(&term.text).len();
            if passages > 0 {
                let worth = share * term.weight * self.statistics.rarity(passages);
                needles.push((snippet::needle(&term.surface, &term.text), worth));
            }
        }
        needles
    }
}

fn hit(mut passage: Passage, strength: f32, needles: &[Needle], options: &SearchOptions) -> Hit {
    let focus = snippet::best_match(&passage.text, needles, options.snippet_chars);
    // Short sections share a passage. The hit is named for the one that matched.
    let place = focus.unwrap_or(passage.text.len() / 2);
    if let Some(heading) = passage.inner_headings.iter().rfind(|heading| heading.offset <= place) {
        (passage.url, passage.section) = (passage.link_to(&heading.anchor), heading.title.clone());
    }
    let snippet = snippet::snippet(&passage.text, focus.unwrap_or(0), options.snippet_chars);
    Hit { passage, score: evidence::score(strength), snippet }
}
