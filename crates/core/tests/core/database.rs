//! A book in a database is searched as its index is, in few requests.

use crate::support::*;
use askbook_core::*;
use askbook_protocol::*;
use pollster::block_on;
use std::cell::Cell;

/// Scans every passage, and counts its requests.
struct Scan(Vec<StoredPassage>, Cell<usize>);

fn similarity(query: &QueryVector, stored: &StoredPassage) -> Option<f32> {
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    match query {
        QueryVector::Sparse(terms) => {
            let product = |(term, weight): &(u32, f32)| Some(weight * stored.terms.iter().find(|it| it.0 == *term)?.1);
            terms.iter().filter_map(product).reduce(|a, b| a + b)
        }
        QueryVector::Dense(vector) => {
            let own: Vec<f32> = stored.vector.iter().flatten().map(|&value| value.into()).collect();
            Some(dot(vector, &own) / (dot(vector, vector) * dot(&own, &own)).sqrt())
        }
    }
}

impl Database for Scan {
    async fn query_batch(&self, queries: &[VectorQuery], _: &[u32]) -> Result<QueryResults, Problem> {
        self.1.update(|count| count + 1);
        let rank = |query: &VectorQuery| {
            let scored = self.0.iter().filter_map(|it| Some((it.passage.id.clone(), similarity(&query.vector, it)?)));
            let mut ranking: Vec<_> = scored.collect();
            ranking.sort_by(|a, b| b.1.total_cmp(&a.1));
            ranking.into_iter().take(query.limit).collect()
        };
        let idfs = self.0.iter().flat_map(|stored| stored.idfs.clone()).collect();
        Ok(QueryResults { rankings: queries.iter().map(rank).collect(), idfs })
    }

    async fn passages(&self, _: &[String]) -> Result<Vec<Passage>, Problem> {
        self.1.update(|count| count + 1);
        Ok(self.0.iter().map(|stored| stored.passage.clone()).collect())
    }
}

#[test]
fn a_search_takes_two_requests_or_three_with_a_typo_in_the_question() {
    let index = open(robot_book());
    let database = Scan(block_on(block_on(index.export()).unwrap().passages(0..usize::MAX)).unwrap(), Cell::new(0));
    let further = vec!["What is a gyroscope?".into(), "gyroscope price".into(), "bugdet".into()];
    let (plain, several) = (SearchOptions::default(), SearchOptions { queries: further, ..SearchOptions::default() });
    let searches = [("Batteries", &plain, 2), ("litium", &plain, 3), ("Is it cheap?", &several, 2)];
    let essence = |it: SearchResult| (it.hits[0].passage.id.clone(), it.covered, it.retrieval, it.corrections);
    for (question, options, requests) in searches {
        for embedder in [None, Some(&Thesaurus)] {
            let found =
                block_on(index.search_in(&database, &queries(question, options), &options.ranking, embedder)).unwrap();
            let expected = block_on(index.search(&queries(question, options), &options.ranking, embedder)).unwrap();
            assert_eq!((essence(found), database.1.take()), (essence(expected), requests), "{question}");
        }
    }
}
