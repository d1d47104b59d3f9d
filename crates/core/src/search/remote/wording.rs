//! One wording of a question: what to ask a database, and what its replies say of every passage.

use std::collections::BTreeMap;

use crate::database::{QueryVector, TermWeights, term_number};
use crate::format::catalog::Catalog;
use crate::search::candidates::Candidates;
use crate::search::evidence::{Evidence, Words};
use crate::search::query::{QueryTerm, analyze, correct_spelling, truncated};
use crate::search::{Embedder, snippet};
use crate::text::TermKind;
use crate::{Analyzer, Correction, FileSource, Index, IndexError, Problem, Retrieval};

/// A passage that a ranking leaves out is taken to score this far from the lowest possible to the last one listed.
const UNLISTED: f32 = 0.75;
/// What a term scores in a passage that has it, as a share of its rarity.
const USUAL_TERM_SCORE: f32 = 0.65;

/// Passage numbers with their scores, best first.
pub(super) type Ranking = Vec<(usize, f32)>;

pub(super) struct Wording {
    terms: Vec<QueryTerm>,
    pub vector: Option<Vec<f32>>,
    /// Why it has no vector, if the encoder failed.
    notice: Option<Problem>,
    corrections: Vec<Correction>,
}

impl Wording {
    pub(super) async fn new(text: &str, analyzer: &Analyzer, embedder: Option<&impl Embedder>) -> Self {
        let text = truncated(text);
        let embedded = match embedder {
            Some(embedder) => embedder.embed(text).await.map(Some),
            None => Ok(None),
        };
        let (notice, vector) = (embedded.clone().err(), embedded.ok().flatten());
        Self { terms: analyze(text, analyzer), vector, notice, corrections: Vec::new() }
    }

    /// Mends the spelling of the words that have no rarity, and says whether that changed any.
    pub(super) async fn correct_spelling(
        &mut self,
        text: &str,
        index: &Index<impl FileSource>,
        idfs: &BTreeMap<u32, f32>,
        embedder: Option<&impl Embedder>,
    ) -> Result<bool, IndexError> {
        let is_absent = |term: &QueryTerm| !idfs.contains_key(&term_number(&term.text));
        let is_real = |word: &str| embedder.is_some_and(|embedder| embedder.knows_word(word));
        let (corrected, corrections) =
            correct_spelling(truncated(text), &self.terms, &is_absent, index, &is_real).await?;
        if !corrections.is_empty() {
            (self.terms, self.corrections) = (analyze(&corrected, index.analyzer()), corrections);
        }
        Ok(!self.corrections.is_empty())
    }

    pub(super) fn weights(&self) -> TermWeights {
        by_number(self.terms.iter().map(|term| (term_number(&term.text), term.weight)).collect()).into_iter().collect()
    }

    /// Its terms and its meaning, where it has them.
    pub(super) fn likenesses(&self) -> [Option<QueryVector>; 2] {
        let terms = Some(self.weights()).filter(|weights| !weights.is_empty());
        [terms.map(QueryVector::Sparse), self.vector.clone().map(QueryVector::Dense)]
    }

    pub(super) fn candidates(
        mut self,
        catalog: &Catalog,
        [by_terms, by_meaning]: &[Ranking; 2],
        lowest_cosine: f32,
        idfs: &BTreeMap<u32, f32>,
    ) -> Candidates {
        let idf = |term: &QueryTerm| idfs.get(&term_number(&term.text)).copied();
        self.terms.retain(|term| !term.kind.is_extra() || idf(term).is_some());
        // As in `bm25::score`, a term that the book lacks lowers every score.
        let worths = self.terms.iter().map(|term| term.weight * idf(term).unwrap_or(1.0));
        let total = worths.sum::<f32>().max(f32::MIN_POSITIVE);
        let mut keywords = vec![0.0; catalog.passage_count()];
        by_terms.iter().for_each(|&(number, score)| keywords[number] = score / total.sqrt());
        let share = by_terms.first().map_or(0.0, |(_, best)| (best / total / USUAL_TERM_SCORE).min(1.0));

        let cosines = by_meaning.last().map(|&(_, last)| {
            let mut cosines = vec![lowest_cosine + UNLISTED * (last - lowest_cosine); keywords.len()];
            // One passage has the lowest cosine, which shows where this model's zero is.
            if let Some(unlisted) = keywords.iter().rposition(|&score| score == 0.0) {
                cosines[unlisted] = lowest_cosine;
            }
            by_meaning.iter().for_each(|&(number, cosine)| cosines[number] = cosine);
            cosines
        });
        let words = Words::of(&self.terms, &|term| idf(term).is_some());
        let Evidence { scores, covered, has_its_words, .. } =
            Evidence::estimate(catalog, words, !self.corrections.is_empty(), (keywords, share), cosines);
        let needle = |term: &QueryTerm| Some((snippet::needle(&term.surface, &term.text), term.weight * idf(term)?));
        Candidates {
            scores,
            covered,
            has_its_words,
            needles: self.terms.iter().filter(|term| term.kind != TermKind::Fragment).filter_map(needle).collect(),
            retrieval: if self.vector.is_some() { Retrieval::Hybrid } else { Retrieval::Keyword },
            notice: self.notice,
            corrections: self.corrections,
            ..Candidates::default()
        }
    }
}

/// Collecting into the map would sort first, and each copy of the sort adds to the reader's download.
pub(super) fn by_number(weights: TermWeights) -> BTreeMap<u32, f32> {
    let mut map = BTreeMap::new();
    map.extend(weights);
    map
}
