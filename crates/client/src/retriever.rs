//! Finds passages for the engine: in one edition of the book's index, or through the application's retriever.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use askbook_core::WeightedQuery;
use askbook_engine::{Pages, Pending, Retriever, Searcher, external_result, merge};
use askbook_fetch::js;
use askbook_fetch::time::timeout;
use askbook_protocol::{
    Callback, Filter, Hit, OutlineEntry, Passage, Problem, RankingOptions, Reference, SearchResult,
};

use crate::application::Call;
use crate::freshness::RetrievedFigures;
use crate::loader::{Edition, Loader};

const EXTERNAL_TIMEOUT_MS: u32 = 60_000;

/// Lasts for one call, and keeps to its edition whatever other calls find meanwhile.
pub struct BookRetriever<'a> {
    /// Beside an application's retriever, an index still says what language the book is in.
    index: Option<(&'a Rc<Loader>, RefCell<Rc<Edition>>)>,
    /// Present if the application searches in the index's place.
    external: Option<&'a RetrievedFigures>,
    call: &'a Call,
}

impl<'a> BookRetriever<'a> {
    pub fn new(loader: Option<&'a Rc<Loader>>, external: Option<&'a RetrievedFigures>, call: &'a Call) -> Self {
        Self { index: loader.map(|loader| (loader, RefCell::new(loader.edition()))), external, call }
    }

    /// The index, unless the application searches in its place.
    fn own_index(&self) -> Option<(&Rc<Loader>, Rc<Edition>)> {
        let (loader, edition) = self.index.as_ref()?;
        self.external.is_none().then(|| (*loader, edition.borrow().clone()))
    }

    fn read<'w, T: Default>(&'w self, work: impl AsyncFn(&Edition) -> Result<T, Problem> + 'w) -> Pending<'w, T> {
        Box::pin(async move {
            let Some((_, edition)) = self.own_index() else { return Ok(T::default()) };
            self.call.unless_stopped(work(&edition)).await
        })
    }

    async fn ask_application(
        &self,
        question: &str,
        ranking: &RankingOptions,
        history: &[String],
    ) -> Result<SearchResult, Problem> {
        let failed =
            |reason: &str| Problem::new("retriever_failed", format!("The site's search failed ({reason}). Try again."));
        let options = RankingOptions { top_k: Some(ranking.top_k()), ..ranking.clone() };
        let reply =
            timeout(EXTERNAL_TIMEOUT_MS, self.call.request(&Callback::Retrieve { question, options, history })).await;
        let reply = reply.ok_or_else(|| failed("it did not answer"))?.map_err(|error| failed(&js::describe(&error)))?;
        Ok(external_result(js::from_js(reply)?, ranking))
    }
}

impl Searcher for BookRetriever<'_> {
    async fn retrieve(
        &self,
        queries: &[WeightedQuery],
        ranking: &RankingOptions,
        history: &[String],
    ) -> Result<SearchResult, Problem> {
        let search = async {
            if let Some((loader, edition)) = self.own_index() {
                return loader.search(&edition, queries, ranking).await;
            }
            // An application's retriever need not know of queries, so each is a search of its own.
            let mut results = Vec::new();
            for query in queries {
                results.push(self.ask_application(&query.text, ranking, history).await?);
            }
            Ok(merge(results, ranking.top_k()))
        };
        self.call.unless_stopped(Box::pin(search)).await
    }

    fn language(&self) -> String {
        self.index.as_ref().map(|(_, edition)| edition.borrow().index.manifest().language.clone()).unwrap_or_default()
    }

    fn is_external(&self) -> bool {
        self.external.is_some()
    }
}

impl Retriever for BookRetriever<'_> {
    fn index_version(&self) -> String {
        self.own_index().map(|(_, edition)| edition.index.manifest().version.clone()).unwrap_or_default()
    }

    fn reference(&self, number: usize, hit: &Hit) -> Reference {
        let reference = Reference::from_hit(number, hit, &self.index_version());
        self.external.inspect(|figures| figures.remember(&hit.passage));
        let Some((loader, edition)) = self.own_index() else { return reference };
        let version = edition.index.manifest().version_at(&reference.source_id, &reference.url);
        let index = if loader.shares_history { loader.url.clone() } else { String::new() };
        Reference { index, version: version.map(|it| it.version.clone()), ..reference }
    }

    fn embed_sentence(&self, text: &str) -> Option<Vec<f32>> {
        self.own_index()?.1.encoder.get()?.embed_sentence(text)
    }

    async fn move_on(&self, problem: &Problem) -> bool {
        let Some((loader, edition)) = &self.index else { return false };
        let stale = edition.borrow().clone();
        loader.successor(&stale, problem).await.map(|successor| edition.replace(successor)).is_some()
    }
}

impl Pages for BookRetriever<'_> {
    fn passages<'a>(&'a self, page: &'a str, range: Range<u32>) -> Pending<'a, Vec<Passage>> {
        self.read(async move |edition| {
            Ok(edition.index.page_passages_in(page, range.clone()).await?.unwrap_or_default())
        })
    }

    fn outline<'a>(&'a self, filter: &'a Filter) -> Pending<'a, Rc<[OutlineEntry]>> {
        self.read(async |edition| Ok(edition.index.outline_within(filter).await?))
    }
}
