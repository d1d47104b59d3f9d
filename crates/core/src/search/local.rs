//! The static index as the backend of a search: postings and vectors are fetched as files, and scored here.

use askbook_protocol::{IndexError, Passage};

use super::backend::{Backend, Matches};
use super::compounds;
use super::promotion::contains_phrase;
use super::query::{Query, QueryTerm, analyze, drop_absent_extras};
use super::selection::top_k;
use crate::format::postings::{WHOLE_HEADING, WHOLE_TITLE};
use crate::text::{TermKind, TitleTerms, plain_words};
use crate::{FileSource, Index, bm25};

/// Postings hold no positions, so a phrase is looked for in the text of the best passages that have its words.
const PASSAGES_READ_AT_ONCE: usize = 8;
const MAX_PASSAGES_READ: usize = 48;
/// Each word whose compounds are looked for costs further downloads.
const MAX_COMPOUND_WORDS: usize = 8;

impl<S: FileSource> Backend for &Index<S> {
    type Error = IndexError;

    const CORRECTED_QUERIES: usize = usize::MAX;

    async fn dimensions(&self) -> Result<Option<usize>, IndexError> {
        Ok(self.vectors().await?.map(|vectors| vectors.dimensions))
    }

    async fn look_up(&mut self, queries: &mut [Query], title: Option<&TitleTerms>) -> Result<(), IndexError> {
        for query in queries {
            query.terms = terms_with_postings(&query.text, self).await?;
        }
        if let Some(title) = title {
            self.load_postings(&[&title.exact, &title.loose]).await?;
        }
        Ok(())
    }

    fn matches(&self, _: usize, query: &Query) -> Matches {
        let terms: Vec<_> = query.terms.iter().map(|term| (term.weight, &term.postings[..])).collect();
        let bm25::KeywordScores { passages, documents, shares } = bm25::score(&self.statistics, &terms);
        let mut keywords = passages.clone();
        for (document, of_document) in self.catalog.documents.iter().zip(documents) {
            for score in &mut keywords[document.passages.clone()] {
                *score += bm25::DOCUMENT_WEIGHT * of_document;
            }
        }
        let cosines = query.vector.as_ref().and_then(|vector| self.vectors.get()?.cosines(vector));
        Matches { bm25: passages, keywords, shares, cosines }
    }

    fn titled(&self, TitleTerms { exact, loose }: &TitleTerms) -> Vec<Vec<usize>> {
        let group = |term: &str, wanted: u8| {
            let postings = self.postings(term).iter().filter(|&&(_, kind)| kind == wanted);
            postings.map(|&(passage, _)| passage as usize).collect()
        };
        vec![group(loose, WHOLE_TITLE), group(exact, WHOLE_HEADING), group(exact, WHOLE_TITLE)]
    }

    async fn with_phrase(&self, phrase: &str, scores: &[f32]) -> Result<Vec<usize>, IndexError> {
        let terms = self.analyzer().terms(&plain_words(phrase));
        self.load_postings(&terms.iter().map(String::as_str).collect::<Vec<_>>()).await?;
        let mut with_terms: Vec<(usize, f32)> = scores.iter().copied().enumerate().collect();
        for postings in terms.iter().map(|term| self.postings(term)) {
            with_terms.retain(|&(number, _)| postings.binary_search_by_key(&number, |&(at, _)| at as usize).is_ok());
        }
        let best: Vec<usize> = top_k(MAX_PASSAGES_READ, with_terms).iter().map(|&(number, _)| number).collect();
        let has_phrase = |it: &Passage| contains_phrase(&it.text, phrase) || contains_phrase(&it.section, phrase);
        for numbers in best.chunks(PASSAGES_READ_AT_ONCE) {
            let read = numbers.iter().zip(self.passages(numbers).await?);
            let found: Vec<_> = read.filter(|(_, passage)| has_phrase(passage)).map(|(&number, _)| number).collect();
            if !found.is_empty() {
                return Ok(found);
            }
        }
        Ok(Vec::new())
    }

    fn eligible(&self, scores: Vec<f32>) -> Vec<f32> {
        scores
    }

    async fn fetch(&self, numbers: &[usize]) -> Result<Vec<Option<Passage>>, IndexError> {
        Ok(self.passages(numbers).await?.into_iter().map(Some).collect())
    }
}

pub(super) async fn terms_with_postings<S: FileSource>(
    text: &str,
    index: &Index<S>,
) -> Result<Vec<QueryTerm>, IndexError> {
    let analyzer = index.analyzer();
    let mut terms = analyze(text, analyzer);
    index.load_postings(&terms.iter().map(|term| term.text.as_str()).collect::<Vec<_>>()).await?;
    for term in &mut terms {
        term.postings = index.postings(&term.text).to_vec();
    }
    fold_joins_into_their_words(&mut terms);
    update_idfs(&mut terms, index);
    drop_absent_extras(&mut terms);
    if analyzer.has_variants() && compounds::joins_words(analyzer.language()) {
        add_compounds(&mut terms, index).await?;
        update_idfs(&mut terms, index);
    }
    Ok(terms)
}

/// To be called whenever postings have changed.
pub(super) fn update_idfs<S>(terms: &mut [QueryTerm], index: &Index<S>) {
    for term in terms.iter_mut().filter(|term| !term.postings.is_empty()) {
        term.idf = Some(index.statistics.idf(term.postings.len()));
    }
}

/// Where the book has "file" and "system", its "filesystem" counts as those two. As a term of its own it would be
/// rare, and outweigh the rest of the question.
fn fold_joins_into_their_words(terms: &mut Vec<QueryTerm>) {
    for at in (0..terms.len()).rev() {
        if terms[at].kind != TermKind::Variant || terms[at].postings.is_empty() {
            continue;
        }
        let written = terms[at].surface.clone();
        let is_word = |term: &QueryTerm| {
            !term.kind.is_extra()
                && term.surface != written
                && written.split([' ', '-', '.']).any(|word| word == term.surface)
        };
        let mut words = terms.iter().filter(|term| is_word(term));
        if words.clone().count() > 1 && words.all(|word| !word.postings.is_empty()) {
            let joined = terms.remove(at).postings;
            terms
                .iter_mut()
                .filter(|term| is_word(term) || term.surface == written)
                .for_each(|it| it.merge_postings(&joined, 1));
        }
    }
}

async fn add_compounds<S: FileSource>(terms: &mut [QueryTerm], index: &Index<S>) -> Result<(), IndexError> {
    let lexicon = index.lexicon().await?;
    let mut related = Vec::new();
    for (at, term) in terms.iter().enumerate().filter(|(_, term)| term.kind == TermKind::Word).take(MAX_COMPOUND_WORDS)
    {
        for word in compounds::relatives(&term.surface, &term.text, term.postings.is_empty(), lexicon) {
            let relative = (at, index.analyzer().stem(word));
            if relative.1 != term.text && !related.contains(&relative) {
                related.push(relative);
            }
        }
    }
    index.load_postings(&related.iter().map(|(_, stem)| stem.as_str()).collect::<Vec<_>>()).await?;
    related.iter().for_each(|(at, stem)| terms[*at].merge_postings(index.postings(stem), 2));
    Ok(())
}
