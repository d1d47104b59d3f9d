//! What the command gives the engine: its index, the host's clock, and a history that lasts for one run.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::future::ready;
use std::ops::Range;
use std::pin::Pin;
use std::rc::Rc;

use askbook_core::WeightedQuery;
use askbook_engine::history::{Environment, History};
use askbook_engine::store::{FallbackStore, MemoryStore};
use askbook_engine::{Clock, Pages, Pending, Retriever, Searcher};
use askbook_protocol::{Filter, OutlineEntry, Passage, Problem, RankingOptions, SearchResult, Turn};

use crate::host::Host;
use crate::searcher::HostIndex;

/// Remembers the passages that it gave, since the command shows what a turn does not keep: their paths, and links of any scheme.
pub struct HostRetriever<'a, H> {
    pub searcher: HostIndex<'a, H>,
    pub given: RefCell<Vec<Passage>>,
    /// The questions of an evaluation meet the same sentences again and again.
    vectors: RefCell<HashMap<String, Option<Vec<f32>>>>,
}

impl<'a, H> HostRetriever<'a, H> {
    pub fn new(searcher: HostIndex<'a, H>) -> Self {
        Self { searcher, given: RefCell::default(), vectors: RefCell::default() }
    }
}

impl<H: Host> Searcher for HostRetriever<'_, H> {
    async fn retrieve(
        &self,
        queries: &[WeightedQuery],
        ranking: &RankingOptions,
        history: &[String],
    ) -> Result<SearchResult, Problem> {
        let result = self.searcher.retrieve(queries, ranking, history).await?;
        self.given.borrow_mut().extend(result.hits.iter().map(|hit| hit.passage.clone()));
        Ok(result)
    }

    fn language(&self) -> String {
        self.searcher.language()
    }
}

impl<H: Host> Retriever for HostRetriever<'_, H> {
    fn index_version(&self) -> String {
        self.searcher.index.manifest().version.clone()
    }

    fn embed_sentence(&self, text: &str) -> Option<Vec<f32>> {
        self.vectors.borrow_mut().entry(text.into()).or_insert_with(|| self.searcher.embed_sentence(text)).clone()
    }
}

impl<H: Host> Pages for HostRetriever<'_, H> {
    fn passages<'a>(&'a self, page: &'a str, range: Range<u32>) -> Pending<'a, Vec<Passage>> {
        Box::pin(async move {
            let passages = Pages::passages(&*self.searcher.index, page, range).await?;
            self.given.borrow_mut().extend(passages.iter().cloned());
            Ok(passages)
        })
    }

    fn outline<'a>(&'a self, filter: &'a Filter) -> Pending<'a, Rc<[OutlineEntry]>> {
        Pages::outline(&*self.searcher.index, filter)
    }
}

pub struct HostClock<'a, H>(pub &'a H);

impl<H: Host> Clock for HostClock<'_, H> {
    fn now_ms(&self) -> u64 {
        self.0.now_ms() as u64
    }

    async fn sleep(&self, ms: u32) {
        self.0.sleep(ms).await;
    }
}

/// An empty history in memory.
pub fn memory_history(clock: &impl Clock) -> History {
    let store = FallbackStore::new(Box::new(MemoryStore::default()), Box::new(drop));
    History::new(store, None, Box::new(OneRun { started_at: clock.now_ms(), last_id: Cell::new(0) }))
}

/// Nothing shares the history and nothing reads it later, so ids need only differ and no change is announced.
struct OneRun {
    started_at: u64,
    last_id: Cell<u32>,
}

impl Environment for OneRun {
    fn now(&self) -> u64 {
        self.started_at
    }

    fn new_id(&self) -> String {
        self.last_id.set(self.last_id.get() + 1);
        self.last_id.get().to_string()
    }

    fn is_live<'a>(&'a self, _: &'a Turn) -> Pin<Box<dyn Future<Output = Option<bool>> + 'a>> {
        Box::pin(ready(Some(false)))
    }

    fn changed(&self, _: Option<&str>, _: bool) {}
}
