//! What the pipeline needs from the program around it.

use std::ops::Range;

use askbook_chat::{Answer, Event, Prompt, Transport};
use askbook_protocol::{LlmEndpoint, OutlineEntry, Passage, Problem, Sampling, SearchOptions, SearchResult};
use futures_util::future::LocalBoxFuture;

/// What a search found, and where.
#[derive(Clone, Debug, Default)]
pub struct Found {
    /// The hits.
    pub result: SearchResult,
    /// The version of the index that had them, or "" if they come from none.
    pub index_version: String,
}

/// Work that a trait object has begun.
pub type Pending<'a, T> = LocalBoxFuture<'a, Result<T, Problem>>;

/// Reads a book page by page. Without an index there is nothing to read.
pub trait Pages {
    /// Those passages of a page whose `index` is in `range`. The page is given by its id, path or URL.
    fn passages<'a>(&'a self, page: &'a str, range: Range<u32>) -> Pending<'a, Vec<Passage>>;

    /// The book's groups, pages and sections, in reading order.
    fn outline(&self) -> Pending<'_, Vec<OutlineEntry>>;
}

/// Finds passages.
pub trait Retriever: Pages {
    /// The passages that best answer `question`. If the reader stops it, it fails with [`Problem::aborted`].
    async fn retrieve(&self, question: &str, options: &SearchOptions) -> Result<Found, Problem>;

    /// The book's language tag, or "" if it is unknown.
    fn language(&self) -> String;

    /// The version of the index that it searches. It is "" if there is none.
    fn index_version(&self) -> String;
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
