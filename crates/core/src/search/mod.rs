//! Answers "which passages best fit this question?". `docs/retrieval.md` explains the method.

mod filter;
mod fusion;
mod keyword;
mod query;
mod request;
mod snippet;
mod spelling;

use crate::text::TermKind;
use crate::{Index, IndexError, Passage, Problem, Source};
use fusion::{Evidence, top};
pub(crate) use keyword::Collection;
use query::Query;
pub use request::{Embedder, Filter, Hit, NoEmbedder, Retrieval, SearchOptions, SearchResult};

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
        let mut query = Query::new(question, self.analyzer());
        self.load_postings(&query.term_texts().collect::<Vec<_>>()).await?;
        for at in 0..query.terms.len() {
            let term = &mut query.terms[at];
            if term.kind == TermKind::Word
                && self.postings(&term.text).is_empty()
                && spelling::may_be_misspelt(&term.surface)
                && !embedder.is_some_and(|e| e.knows_word(&term.surface))
                && let Some(word) = spelling::mend(&term.surface, self.lexicon().await?)
            {
                query.text = crate::text::fold(&query.text).replace(&term.surface, word);
                (term.text, term.surface) = (self.analyzer().stem(word), word.to_owned());
            }
        }
        self.load_postings(&query.term_texts().collect::<Vec<_>>()).await?;
        let (cosines, notice) = match self.cosines(&query.text, embedder).await {
            Ok(cosines) => (cosines, None),
            Err(problem) => (None, Some(problem)),
        };
        let terms = query.terms.iter().map(|term| (term.weight, self.postings(&term.text)));
        let evidence = Evidence { keywords: keyword::score(&self.collection, terms), cosines };
        let mut fused = evidence.fuse(&self.collection);
        if let Some(document) =
            options.current_page.as_ref().and_then(|page| filter::document_at(page, &self.catalog.documents))
        {
            fused[self.catalog.documents[document].passages.clone()].iter_mut().for_each(|score| *score *= 1.03);
        }
        let allowed = filter::allowed(&options.filter, &self.catalog);
        let mut chosen: Vec<usize> = Vec::new();
        for passage in
            top(&fused, 200 + options.top_k.min(10_000), |at| fused[at] > 0.0 && allowed.as_ref().is_none_or(|a| a[at]))
        {
            let of = &self.collection.document_of;
            if chosen.len() < options.top_k
                && chosen.iter().filter(|&&c| of[c] == of[passage]).count() < options.max_chunks_per_document
            {
                chosen.push(passage);
            }
        }
        let strength = chosen.first().map_or(0.0, |&best| evidence.strength(best));
        let needles: Vec<_> = query
            .terms
            .iter()
            .map(|t| {
                (snippet::needle(&t.surface, &t.text), t.weight * self.collection.rarity(self.postings(&t.text).len()))
            })
            .collect();
        let hits = self.passages(&chosen).await?.into_iter().zip(&chosen).map(|(passage, &at)| {
            hit(passage, strength * fused[at] / fused[chosen[0]], &needles, options.snippet_chars)
        });
        let retrieval = if evidence.cosines.is_some() { Retrieval::Hybrid } else { Retrieval::Keyword };
        Ok(SearchResult {
            covered: strength > 0.15 || (query.refers_back && !options.history.is_empty()),
            retrieval,
            hits: hits.collect(),
            notice,
        })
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
}

fn hit(mut passage: Passage, score: f32, needles: &[snippet::Needle], snippet_chars: usize) -> Hit {
    let focus = snippet::best_match(&passage.text, needles, snippet_chars);
    // Short sections share a passage. The hit is named for the one that matched.
    let place = focus.unwrap_or(passage.text.len() / 2);
    if let Some(heading) = passage.inner_headings.iter().rfind(|heading| heading.offset <= place) {
        (passage.url, passage.section) = (passage.link_to(&heading.anchor), heading.title.clone());
    }
    let snippet = snippet::snippet(&passage.text, focus.unwrap_or(0), snippet_chars);
    Hit { passage, score: f64::from(score), snippet }
}
