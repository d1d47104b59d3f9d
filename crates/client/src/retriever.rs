//! Finds passages for the engine: in the book's index, or through the application's retriever.

use std::ops::Range;
use std::rc::Rc;

use askbook_engine::{Found, Pages, Pending, Retriever, external_result, merge};
use askbook_fetch::js;
use askbook_fetch::time::timeout;
use askbook_protocol::{Callback, OutlineEntry, Passage, Problem, RankingOptions, SearchOptions, SearchResult};

use crate::application::Call;
use crate::loader::{Edition, Loader};

const EXTERNAL_TIMEOUT_MS: u32 = 60_000;

pub struct BookRetriever<'a> {
    /// Beside an application's retriever, an index still says what language the book is in.
    pub loader: Option<&'a Rc<Loader>>,
    pub is_external: bool,
    pub call: &'a Call,
}

impl BookRetriever<'_> {
    /// The index, unless the application searches in its place.
    fn own_index(&self) -> Option<&Rc<Loader>> {
        if self.is_external { None } else { self.loader }
    }

    fn read<'a, T>(&'a self, work: impl AsyncFn(&Edition) -> Result<Vec<T>, Problem> + 'a) -> Pending<'a, Vec<T>> {
        Box::pin(async move {
            let Some(loader) = self.own_index() else { return Ok(Vec::new()) };
            self.call.unless_stopped(loader.read(work)).await
        })
    }
}

impl Retriever for BookRetriever<'_> {
    async fn retrieve(&self, question: &str, options: &SearchOptions) -> Result<Found, Problem> {
        let search = async {
            if let Some(loader) = self.own_index() {
                return loader.search(question, options).await;
            }
            search_application(question, options, self.call).await
        };
        self.call.unless_stopped(search).await
    }

    fn language(&self) -> String {
        self.loader.map(|loader| loader.edition().index.manifest().language.clone()).unwrap_or_default()
    }

    fn index_version(&self) -> String {
        self.own_index().map(|loader| loader.edition().index.manifest().version.clone()).unwrap_or_default()
    }
}

impl Pages for BookRetriever<'_> {
    fn passages<'a>(&'a self, page: &'a str, range: Range<u32>) -> Pending<'a, Vec<Passage>> {
        self.read(async move |edition| {
            Ok(edition.index.page_passages_in(page, range.clone()).await?.unwrap_or_default())
        })
    }

    fn outline(&self) -> Pending<'_, Vec<OutlineEntry>> {
        self.read(async |edition| Ok(edition.index.outline().await?.to_vec()))
    }
}

/// An application's retriever need not know of queries, so each is a search of its own.
async fn search_application(question: &str, options: &SearchOptions, call: &Call) -> Result<Found, Problem> {
    options.validate()?;
    let mut results = vec![ask_application(question, options, call).await?];
    for query in options.queries.iter().filter(|query| !query.trim().is_empty()) {
        results.push(ask_application(query, options, call).await?);
    }
    Ok(Found { result: merge(results, options.ranking.top_k()), index_version: String::new() })
}

async fn ask_application(question: &str, options: &SearchOptions, call: &Call) -> Result<SearchResult, Problem> {
    let failed =
        |reason: &str| Problem::new("retriever_failed", format!("The site's search failed ({reason}). Try again."));
    let ranking = RankingOptions { top_k: Some(options.ranking.top_k()), ..options.ranking.clone() };
    let request = Callback::Retrieve { question, options: ranking, history: &options.history };
    let reply = timeout(EXTERNAL_TIMEOUT_MS, call.request(&request)).await;
    let reply = reply.ok_or_else(|| failed("it did not answer"))?.map_err(|error| failed(&js::describe(&error)))?;
    Ok(external_result(js::from_js(reply)?, &options.ranking))
}
