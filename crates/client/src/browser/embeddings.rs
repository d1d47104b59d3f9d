//! Reaches an embedding service. Few books use one, so the code for that is fetched on first use.

use askbook_chat::RemoteEmbeddings;
use askbook_engine::{Pending, ServiceRoute, on_demand};

use super::fetch::Fetch;

type EmbedQuery = for<'a> fn(&'a Fetch, &'a RemoteEmbeddings, &'a str) -> Pending<'a, Vec<f32>>;

on_demand!(fn query_embedder() in later -> EmbedQuery = Fetch::embed_query);

#[derive(Default)]
pub struct LateRoute(Fetch);

impl ServiceRoute for LateRoute {
    fn embed_query<'a>(&'a self, service: &'a RemoteEmbeddings, text: &'a str) -> Pending<'a, Vec<f32>> {
        Box::pin(async { query_embedder().await?(&self.0, service, text).await })
    }

    /// Only an index in memory calls this, and all of its code comes late.
    fn embed_passages<'a>(&'a self, service: &'a RemoteEmbeddings, texts: &'a [String]) -> Pending<'a, Vec<Vec<f32>>> {
        self.0.embed_passages(service, texts)
    }
}
