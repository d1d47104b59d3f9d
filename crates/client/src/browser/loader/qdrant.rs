//! Searches a book that is kept in Qdrant. Few are, so the code for that is fetched on first use.

use askbook_chat::qdrant::Qdrant;
use askbook_core::{Index, SearchOptions};
use askbook_engine::{Pending, on_demand};
use askbook_protocol::{QdrantCollection, SearchResult};

use super::{BookEncoder, IndexFiles};
use crate::browser::fetch::Fetch;

type Search = for<'a> fn(
    &'a QdrantCollection,
    &'a Index<IndexFiles>,
    &'a str,
    &'a SearchOptions,
    Option<&'a BookEncoder>,
) -> Pending<'a, SearchResult>;

on_demand!(pub fn search() in later -> Search = |place, index, question, options, encoder| {
    Box::pin(async move {
        let database = Qdrant { place, api_key: None, transport: &Fetch::default() };
        index.search_in(&database, question, options, encoder).await
    })
});
