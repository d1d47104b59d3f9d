//! Turns a built index into records for a database.

use std::ops::Range;

use super::labels::labels_of;
use super::{TermWeights, term_number};
use crate::{FileSource, Index, bm25};
use askbook_protocol::{IndexError, Passage};

/// A passage, with all that it takes to find it.
pub struct StoredPassage {
    /// What a hit shows.
    pub passage: Passage,
    /// What filters match.
    pub labels: Vec<String>,
    /// The direction of its meaning, unless the index has keywords only.
    pub vector: Option<Vec<i8>>,
    /// What each of its terms adds to its keyword score.
    pub terms: TermWeights,
    /// Each term's IDF is stored with one of its passages, which spares the database a table of terms.
    pub idfs: TermWeights,
}

/// An index, with its postings turned round to be read by passage.
pub struct Export<'a, S> {
    index: &'a Index<S>,
    terms: Vec<TermWeights>,
    idfs: Vec<TermWeights>,
}

impl<S: FileSource> Index<S> {
    /// Reads all of the postings, for loading the book into a database.
    pub async fn export(&self) -> Result<Export<'_, S>, IndexError> {
        let mut terms = vec![TermWeights::new(); self.catalog.passage_count()];
        let mut idfs = terms.clone();
        for shard in 0..self.catalog.posting_shards.len() {
            for (term, postings) in self.posting_shard(shard).await?.entries().filter(|(_, it)| !it.is_empty()) {
                let number = term_number(term);
                for (passage, own, of_document) in bm25::term_scores(&self.statistics, postings) {
                    terms[passage].push((number, own + bm25::DOCUMENT_WEIGHT * of_document));
                }
                // Always taking the first would pile the common terms on the book's opening.
                let (holder, _) = postings[number as usize % postings.len()];
                idfs[holder as usize].push((number, self.statistics.idf(postings.len())));
            }
        }
        for weights in terms.iter_mut().chain(&mut idfs) {
            weights.sort_by_key(|&(number, _)| number);
            weights.dedup_by_key(|&mut (number, _)| number);
        }
        Ok(Export { index: self, terms, idfs })
    }
}

impl<S: FileSource> Export<'_, S> {
    /// The passages with these numbers.
    pub async fn passages(&self, numbers: Range<usize>) -> Result<Vec<StoredPassage>, IndexError> {
        let vectors = self.index.vectors().await?;
        let numbers: Vec<_> = (numbers.start..numbers.end.min(self.terms.len())).collect();
        let store = |(passage, number): (Passage, usize)| StoredPassage {
            labels: labels_of(&passage),
            passage,
            vector: vectors.map(|vectors| vectors.direction(number)),
            terms: self.terms[number].clone(),
            idfs: self.idfs[number].clone(),
        };
        Ok(self.index.passages(&numbers).await?.into_iter().zip(numbers).map(store).collect())
    }
}
