//! A database as the backend of a search. It ranks the best passages for each query, and the rest are estimated.

use std::collections::BTreeMap;

use askbook_protocol::{IndexError, Passage, Problem, RankingOptions};

use super::backend::{Backend, Matches};
use super::query::{Query, QueryTerm, analyze, drop_absent_extras};
use crate::database::{Database, QueryResults, QueryVector, TermWeights, VectorQuery, term_number, wanted_labels};
use crate::passage::{passage_id, split_passage_id};
use crate::text::TitleTerms;
use crate::{FileSource, Index, bm25};

/// How many passages each ranking has, unless more hits are wanted.
const USUAL_LIMIT: usize = 64;
/// The proxy allows no more.
const MAX_LIMIT: usize = 200;
const MAX_TITLED: usize = 3;
/// A passage that a ranking leaves out is taken to score this far from the lowest possible to the last one listed.
const UNLISTED: f32 = 0.75;
/// What a term scores in a passage that has it, as a share of its IDF.
const USUAL_TERM_SCORE: f32 = 0.65;

/// Passage numbers with their scores, best first.
type Ranking = Vec<(usize, f32)>;

pub(super) struct Remote<'a, S, D> {
    index: &'a Index<S>,
    database: &'a D,
    options: &'a RankingOptions,
    /// For each query, by its terms and by its vector.
    rankings: Vec<[Ranking; 2]>,
    titled: Vec<usize>,
    lowest_cosine: f32,
}

impl<'a, S, D> Remote<'a, S, D> {
    pub(super) fn new(index: &'a Index<S>, database: &'a D, options: &'a RankingOptions) -> Self {
        Self { index, database, options, rankings: Vec::new(), titled: Vec::new(), lowest_cosine: 0.0 }
    }

    /// `None` for a passage of another build, which the site does not have.
    fn number_of(&self, id: &str) -> Option<usize> {
        let (document_id, index) = split_passage_id(id)?;
        let (documents, first) = (&self.index.catalog.documents, passage_id(document_id, 0));
        let at = documents.binary_search_by_key(&first, |document| passage_id(&document.id, 0)).ok()?;
        documents[at].passages.clone().nth(index as usize)
    }

    fn id_of(&self, number: usize) -> String {
        let document = &self.index.catalog.documents[self.index.catalog.document_of(number)];
        passage_id(&document.id, (number - document.passages.start) as u32)
    }
}

impl<S: FileSource, D: Database> Backend for Remote<'_, S, D> {
    type Error = Problem;

    /// A correction costs a request, which only the reader's own question is worth.
    const CORRECTED_QUERIES: usize = 1;

    async fn dimensions(&self) -> Result<Option<usize>, IndexError> {
        Ok(self.index.manifest().encoder.as_ref().map(|encoder| encoder.dimensions as usize))
    }

    /// Asks for all of it in one request.
    async fn look_up(&mut self, queries: &mut [Query], title: Option<&TitleTerms>) -> Result<(), Problem> {
        let labels = wanted_labels(self.options.filter());
        let limit = self.options.top_k().saturating_mul(4).clamp(USUAL_LIMIT, MAX_LIMIT);
        let mut batch = Vec::new();
        // Gives the position of the ranking in the reply.
        let mut request = |vector, labels: &[Vec<String>], limit| {
            batch.push(VectorQuery { vector, labels: labels.to_vec(), limit });
            batch.len() - 1
        };
        let mut positions = Vec::new();
        for query in queries.iter_mut() {
            query.terms = analyze(&query.text, self.index.analyzer());
            let sparse = (!query.terms.is_empty()).then(|| QueryVector::Sparse(term_weights(&query.terms)));
            let dense = query.vector.clone().map(QueryVector::Dense);
            positions.push([sparse, dense].map(|vector| Some(request(vector?, &labels, limit))));
        }
        let titled =
            title.map(|it| request(QueryVector::Sparse(vec![(term_number(&it.exact), 1.0)]), &labels, MAX_TITLED));
        let opposite = queries[0].vector.as_ref().map(|vector| vector.iter().map(|value| -value).collect());
        let farthest = opposite.map(|vector| request(QueryVector::Dense(vector), &[], 1));
        let terms = term_weights(queries.iter().flat_map(|query| &query.terms));
        let terms: Vec<_> = terms.into_iter().map(|(number, _)| number).collect();

        let QueryResults { rankings, idfs } = self.database.query_batch(&batch, &terms).await?;
        let listed = |position: Option<usize>| position.and_then(|at| rankings.get(at)).into_iter().flatten();
        let ranking =
            |position| listed(position).filter_map(|(id, score)| Some((self.number_of(id)?, *score))).collect();
        self.rankings = positions.into_iter().map(|pair| pair.map(ranking)).collect();
        self.titled = listed(titled).filter_map(|(id, _)| self.number_of(id)).collect();
        self.lowest_cosine = listed(farthest).next().map_or(0.0, |(_, cosine)| -cosine);
        let idfs = BTreeMap::from_iter(idfs);
        for query in queries {
            query.terms.iter_mut().for_each(|term| term.idf = idfs.get(&term_number(&term.text)).copied());
            drop_absent_extras(&mut query.terms);
        }
        Ok(())
    }

    fn matches(&self, position: usize, query: &Query) -> Matches {
        let ([by_terms, by_vector], count) = (&self.rankings[position], self.index.catalog.passage_count());
        // As in `bm25::score`, a term that the book lacks lowers every score.
        let total: f32 = query.terms.iter().map(|term| term.weight * term.idf.unwrap_or(1.0)).sum();
        let total = total.max(f32::MIN_POSITIVE);
        let (mut keywords, mut shares) = (vec![0.0; count], vec![0.0; count]);
        for &(number, score) in by_terms {
            keywords[number] = score / total.sqrt();
            shares[number] = (score / total / USUAL_TERM_SCORE).min(1.0);
        }
        let cosines = by_vector.last().map(|&(_, last)| {
            let mut cosines = vec![self.lowest_cosine + UNLISTED * (last - self.lowest_cosine); count];
            // One passage has the lowest cosine, which shows where this model's zero is.
            if let Some(unlisted) = keywords.iter().rposition(|&score| score == 0.0) {
                cosines[unlisted] = self.lowest_cosine;
            }
            by_vector.iter().for_each(|&(number, cosine)| cosines[number] = cosine);
            cosines
        });
        // A database has only the sum of a passage's BM25 and its document's, so they are taken to be equal.
        let bm25 = keywords.iter().map(|score| score / (1.0 + bm25::DOCUMENT_WEIGHT)).collect();
        Matches { bm25, keywords, shares, cosines }
    }

    fn titled(&self, _: &TitleTerms) -> Vec<Vec<usize>> {
        vec![self.titled.clone()]
    }

    /// Reading passages to find a phrase would take further requests.
    async fn with_phrase(&self, _: &str, _: &[f32]) -> Result<Vec<usize>, IndexError> {
        Ok(Vec::new())
    }

    /// A passage that no ranking lists has only estimates.
    fn eligible(&self, scores: Vec<f32>) -> Vec<f32> {
        let mut listed = vec![0.0; scores.len()];
        self.rankings.iter().flatten().flatten().for_each(|&(number, _)| listed[number] = scores[number]);
        listed
    }

    async fn fetch(&self, numbers: &[usize]) -> Result<Vec<Option<Passage>>, Problem> {
        let ids: Vec<_> = numbers.iter().take(MAX_LIMIT).map(|&number| self.id_of(number)).collect();
        let passages = if ids.is_empty() { Vec::new() } else { self.database.passages(&ids).await? };
        Ok(ids.iter().map(|id| passages.iter().find(|passage| passage.id == *id).cloned()).collect())
    }
}

fn term_weights<'a>(terms: impl IntoIterator<Item = &'a QueryTerm>) -> TermWeights {
    let weights: BTreeMap<_, _> = terms.into_iter().map(|term| (term_number(&term.text), term.weight)).collect();
    weights.into_iter().collect()
}
