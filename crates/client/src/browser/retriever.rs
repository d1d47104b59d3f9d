//! Finds passages for the engine: in the book's index, or through the application's retriever.

use std::rc::Rc;

use askbook_core::SearchOptions;
use askbook_engine::{Found, Retriever, external_result};
use askbook_protocol::{Callback, Problem, QueryOptions, RankingOptions};

use super::application::Call;
use super::clock::timeout;
use super::js;
use super::loader::Loader;

const EXTERNAL_TIMEOUT_MS: u32 = 60_000;

pub struct BookRetriever<'a> {
    /// Beside an application's retriever, an index still says what language the book is in.
    pub loader: Option<&'a Rc<Loader>>,
    pub is_external: bool,
    pub call: &'a Call,
}

impl Retriever for BookRetriever<'_> {
    async fn retrieve(&self, question: &str, options: &QueryOptions) -> Result<Found, Problem> {
        let search = async {
            match self.loader.filter(|_| !self.is_external) {
                Some(loader) => loader.search(question, &options.clone().into()).await,
                None => ask_application(question, options, self.call).await,
            }
        };
        self.call.unless_stopped(search).await
    }

    fn language(&self) -> String {
        self.loader.map(|loader| loader.edition().index.manifest().language.clone()).unwrap_or_default()
    }
}

async fn ask_application(question: &str, given: &QueryOptions, call: &Call) -> Result<Found, Problem> {
    let failed =
        |reason: &str| Problem::new("retriever_failed", format!("The site's search failed ({reason}). Try again."));
    let filled = SearchOptions::from(given.clone());
    let options = RankingOptions { top_k: Some(filled.top_k), ..given.ranking.clone() };
    let request = Callback::Retrieve { question, options, history: &given.history };
    let reply = timeout(EXTERNAL_TIMEOUT_MS, call.request(&request)).await;
    let reply = reply.ok_or_else(|| failed("it did not answer"))?.map_err(|error| failed(&js::describe(&error)))?;
    Ok(Found { result: external_result(js::from_js(reply)?, &filled), index_version: String::new() })
}
