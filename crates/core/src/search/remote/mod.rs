//! Searches a book that is kept in a database. The database names the best passages for each wording, and the usual
//! stages then weigh, fuse and select among those.

mod wording;

use std::collections::BTreeMap;

use super::candidates::Candidates;
use super::query::{strip_request, truncated};
use super::{Embedder, Topic, fusion, hits, promotion, selection};
use crate::database::{Database, QueryResults, QueryVector, VectorQuery, term_number, wanted_labels};
use crate::hits::require_stemmer;
use crate::passage::{passage_id, split_passage_id};
use crate::{FileSource, Hit, Index, Problem, SearchOptions, SearchResult};
use wording::{Ranking, Wording, by_number};

/// How many passages each probe asks for, unless more hits are wanted.
const USUAL_LIMIT: usize = 64;
/// The proxy allows no more.
const GREATEST_LIMIT: usize = 200;
const MAX_TITLED: usize = 3;

impl<S: FileSource> Index<S> {
    /// As [`Self::search`], but of this index it reads only the catalog and the lexicon. It promotes no phrase.
    #[doc(hidden)]
    pub async fn search_in<E: Embedder>(
        &self,
        database: &impl Database,
        question: &str,
        options: &SearchOptions,
        embedder: Option<&E>,
    ) -> Result<SearchResult, Problem> {
        options.validate()?;
        require_stemmer(&self.catalog.language)?;
        let subject = Topic::of(question, &options.history, self.analyzer());
        let is_follow_up = subject.as_ref().is_some_and(|subject| subject.dependence.is_follow_up());
        let question = strip_request(question);
        let mut wordings = vec![Wording::new(question, self.analyzer(), embedder).await];
        let embedder = embedder.filter(|_| wordings[0].vector.is_some());
        if let Some(subject) = &subject {
            wordings.push(Wording::new(&subject.query, self.analyzer(), embedder.filter(|_| is_follow_up)).await);
        }
        for query in options.queries.iter().filter(|query| !query.trim().is_empty()) {
            wordings.push(Wording::new(query, self.analyzer(), embedder).await);
        }

        let title = self.analyzer().title_terms(truncated(question)).filter(|_| !is_follow_up).map(|terms| terms.exact);
        let mut query_batch = self.query_batch(database, &wordings, title.as_deref(), options).await?;
        if wordings[0].correct_spelling(question, self, &query_batch.idfs, embedder).await? {
            query_batch = self.query_batch(database, &wordings, title.as_deref(), options).await?;
        }
        let Survey { rankings, titled, lowest_cosine, idfs } = query_batch;
        let mut each = wordings
            .into_iter()
            .zip(&rankings)
            .map(|(wording, rankings)| wording.candidates(&self.catalog, rankings, lowest_cosine, &idfs));
        let mut candidates = each.next().unwrap_or_default();
        if let Some(subject) = subject {
            candidates = fusion::with_topic(candidates, each.next().unwrap_or_default(), subject.dependence);
        }
        candidates = fusion::with_queries(candidates, each.collect());
        promotion::promote(&mut candidates, &titled);

        // The other passages have only estimates, and may not meet the filter.
        let mut scores = vec![0.0; candidates.scores.len()];
        for &(number, _) in rankings.iter().flatten().flatten() {
            scores[number] = candidates.scores[number];
        }
        let chosen = selection::select(scores, &self.catalog, &options.ranking);
        let hits = self.hits_in(database, &chosen, &candidates, options).await?;
        let Candidates { covered, retrieval, notice, corrections, .. } = candidates;
        Ok(SearchResult { covered: covered && !hits.is_empty(), retrieval, hits, notice, corrections })
    }

    /// Asks the database all that ranking needs, in one call.
    async fn query_batch(
        &self,
        database: &impl Database,
        wordings: &[Wording],
        title: Option<&str>,
        options: &SearchOptions,
    ) -> Result<Survey, Problem> {
        let (labels, limit) = (wanted_labels(options.ranking.filter()), options.ranking.top_k().saturating_mul(4));
        let mut queries = Vec::new();
        // Gives the place of the probe's ranking.
        let mut ask = |vector: Option<QueryVector>, labels: &[Vec<String>], limit: usize| {
            queries.push(VectorQuery { vector: vector?, labels: labels.to_vec(), limit });
            Some(queries.len() - 1)
        };
        let limit = limit.clamp(USUAL_LIMIT, GREATEST_LIMIT);
        let places: Vec<_> = wordings.iter().map(|it| it.likenesses().map(|it| ask(it, &labels, limit))).collect();
        let titled = ask(title.map(|term| QueryVector::Sparse(vec![(term_number(term), 1.0)])), &labels, MAX_TITLED);
        let opposite = wordings[0].vector.as_ref().map(|vector| vector.iter().map(|value| -value).collect());
        let farthest = ask(opposite.map(QueryVector::Dense), &[], 1);
        let terms = by_number(wordings.iter().flat_map(Wording::weights).collect());

        let QueryResults { rankings, idfs } =
            database.query_batch(&queries, &terms.into_keys().collect::<Vec<_>>()).await?;
        let named = |place: Option<usize>| place.and_then(|place| rankings.get(place)).into_iter().flatten();
        let numbered = |place| named(place).filter_map(|(id, score)| Some((self.number_of(id)?, *score))).collect();
        Ok(Survey {
            rankings: places.into_iter().map(|places| places.map(numbered)).collect(),
            titled: named(titled).filter_map(|(id, _)| self.number_of(id)).collect(),
            lowest_cosine: named(farthest).next().map_or(0.0, |(_, cosine)| -cosine),
            idfs: by_number(idfs),
        })
    }

    /// `None` for a passage of another build, which the site does not have.
    fn number_of(&self, id: &str) -> Option<usize> {
        let (document_id, index) = split_passage_id(id)?;
        let (documents, first) = (&self.catalog.documents, passage_id(document_id, 0));
        let at = documents.binary_search_by_key(&first, |document| passage_id(&document.id, 0)).ok()?;
        documents[at].passages.clone().nth(index as usize)
    }

    async fn hits_in(
        &self,
        database: &impl Database,
        chosen: &[(usize, f32)],
        Candidates { needles, .. }: &Candidates,
        options: &SearchOptions,
    ) -> Result<Vec<Hit>, Problem> {
        let id_of = |&(number, _): &(usize, f32)| {
            let document = &self.catalog.documents[self.catalog.document_of(number)];
            passage_id(&document.id, (number - document.passages.start) as u32)
        };
        let ids: Vec<_> = chosen.iter().take(GREATEST_LIMIT).map(id_of).collect();
        let passages = if ids.is_empty() { Vec::new() } else { database.passages(&ids).await? };
        let hit = |(id, &(_, score)): (&String, &(usize, f32))| {
            let passage = passages.iter().find(|passage| passage.id == *id)?.clone();
            Some(hits::hit(passage, score, self.analyzer(), needles, options.ranking.snippet_chars()))
        };
        Ok(ids.iter().zip(chosen).filter_map(hit).collect())
    }
}

/// A database's findings, by the catalog's numbers.
struct Survey {
    /// For each wording, by its terms and by its meaning.
    rankings: Vec<[Ranking; 2]>,
    /// The passages whose title or heading is the whole question.
    titled: Vec<usize>,
    lowest_cosine: f32,
    idfs: BTreeMap<u32, f32>,
}
