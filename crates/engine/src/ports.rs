//! What the pipeline needs from the program around it.

use std::ops::Range;
use std::rc::Rc;

use askbook_chat::{Answer, Event, Prompt, Transport};
use askbook_core::{FileSource, Index, WeightedQuery};
use askbook_protocol::{
    Filter, Hit, LlmEndpoint, OutlineEntry, Passage, Problem, RankingOptions, Reference, Sampling, SearchResult,
};
use futures_util::future::LocalBoxFuture;

/// Work that a trait object has begun.
pub type Pending<'a, T> = LocalBoxFuture<'a, Result<T, Problem>>;

/// Reads a book page by page. Without an index there is nothing to read.
pub trait Pages {
    /// Those passages of a page whose `index` is in `range`. The page is given by its id, path or URL.
    fn passages<'a>(&'a self, page: &'a str, range: Range<u32>) -> Pending<'a, Vec<Passage>>;

    /// The book's groups, pages and sections that `filter` lets through, in reading order.
    fn outline<'a>(&'a self, filter: &'a Filter) -> Pending<'a, Rc<[OutlineEntry]>>;
}

impl<S: FileSource> Pages for Index<S> {
    fn passages<'a>(&'a self, page: &'a str, range: Range<u32>) -> Pending<'a, Vec<Passage>> {
        Box::pin(async move { Ok(self.page_passages_in(page, range).await?.unwrap_or_default()) })
    }

    fn outline<'a>(&'a self, filter: &'a Filter) -> Pending<'a, Rc<[OutlineEntry]>> {
        Box::pin(async { Ok(self.outline_within(filter).await?) })
    }
}

/// Finds passages.
pub trait Searcher {
    /// The passages that best fit `queries`. If the reader stops it, it fails with [`Problem::aborted`].
    /// Only an [external](Self::is_external) searcher need look at `history`, the earlier questions.
    async fn retrieve(
        &self,
        queries: &[WeightedQuery],
        ranking: &RankingOptions,
        history: &[String],
    ) -> Result<SearchResult, Problem>;

    /// The book's language tag, or "" if it is unknown.
    fn language(&self) -> String;

    /// Whether it is the application's own. Its scores then mean nothing here, and it deals with follow-ups itself.
    fn is_external(&self) -> bool {
        false
    }
}

/// Searches and reads one edition of a book.
pub trait Retriever: Searcher + Pages {
    /// The version of the index that it searches. It is "" if there is none.
    fn index_version(&self) -> String;

    /// What a turn keeps of one of its hits, as source `number`.
    fn reference(&self, number: usize, hit: &Hit) -> Reference {
        Reference::from_hit(number, hit, &self.index_version())
    }

    /// The unit vector of one of the book's sentences, if that costs no request.
    fn embed_sentence(&self, text: &str) -> Option<Vec<f32>>;

    /// Moves to the next edition if `problem` came of a deploy, and says whether it did.
    async fn move_on(&self, _problem: &Problem) -> bool {
        false
    }
}

/// Runs `work`, and once more from its start if a deploy took the edition's files away meanwhile.
pub async fn on_one_edition<T>(
    retriever: &impl Retriever,
    work: impl AsyncFn() -> Result<T, Problem>,
) -> Result<T, Problem> {
    let mut may_retry = true;
    loop {
        match work().await {
            Err(problem) if may_retry && retriever.move_on(&problem).await => may_retry = false,
            outcome => return outcome,
        }
    }
}

/// Writes answers.
pub trait Model {
    /// Streams the answer to `prompt`. It always ends: a failure or a stop comes back inside the answer.
    async fn generate(&self, prompt: &Prompt, sampling: &Sampling, on_event: &mut dyn FnMut(Event)) -> Answer;
}

/// Tells the time, and waits.
pub trait Clock {
    /// Milliseconds since 1970.
    fn now_ms(&self) -> u64;

    /// Waits for `ms` milliseconds.
    async fn sleep(&self, ms: u32);
}

/// A model behind an HTTP API.
pub struct RemoteModel<T> {
    /// Where it is.
    pub endpoint: LlmEndpoint,
    /// How to get there.
    pub transport: T,
}

impl<T: Transport> Model for RemoteModel<T> {
    async fn generate(&self, prompt: &Prompt, sampling: &Sampling, on_event: &mut dyn FnMut(Event)) -> Answer {
        askbook_chat::generate(&self.transport, &self.endpoint, prompt, sampling, on_event).await
    }
}
