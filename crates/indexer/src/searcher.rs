//! Searches an index exactly as a browser does, with the same quantized query encoder.

use std::rc::Rc;

use askbook_chat::qdrant::{Qdrant, TIMEOUT_MS};
use askbook_core::{Embedder, Index, WeightedQuery};
use askbook_engine::{Encoder, Searcher, ServiceAccess};
use askbook_protocol::{Problem, QdrantCollection, RankingOptions, SearchResult};

use crate::embed::KEY_VARIABLE;
use crate::host::Host;
use crate::http::HostTransport;
use crate::local_model::LinkedModel;
use crate::open::Source;
use crate::{qdrant, trust};

const NO_ENDPOINT: &str = "note: the index holds no address of its embedding service, so it is searched by keywords, as \
    readers search it. To use its vectors, give --embeddings-endpoint.\n";

type QuestionEncoder<'a, H> = Encoder<Source<'a, H>, HostTransport<'a, H>>;

/// How to search an index.
#[derive(Default)]
pub struct SearchMethod<'a> {
    pub keywords_only: bool,
    /// Replaces the address of the embedding service that the index records.
    pub embeddings_endpoint: Option<&'a str>,
    /// Searched in place of the index's own vectors and postings.
    pub qdrant: Option<QdrantCollection>,
}

/// An open index with its encoder.
pub struct HostIndex<'a, H> {
    pub index: Rc<Index<Source<'a, H>>>,
    /// If it did not load, each search falls back to keywords, with the problem as its notice.
    encoder: Result<Option<QuestionEncoder<'a, H>>, Problem>,
    /// Whether the user has a key, which the service that the index names is not given.
    pub withholds_key: bool,
    qdrant: Option<QdrantCollection>,
    host: &'a H,
}

impl<'a, H: Host> HostIndex<'a, H> {
    pub async fn of(host: &'a H, index: Rc<Index<Source<'a, H>>>, method: SearchMethod<'_>) -> Self {
        let SearchMethod { keywords_only, embeddings_endpoint, qdrant } = method;
        let service = index.manifest().encoder.as_ref().and_then(|encoder| encoder.remote.as_ref());
        let recorded = service.and_then(|service| service.endpoint.as_deref());
        let is_unnamed = embeddings_endpoint.is_none() && recorded.is_some_and(|it| !trust::was_named(host, it));
        if service.is_some() && embeddings_endpoint.or(recorded).is_none() && !keywords_only {
            host.log(NO_ENDPOINT);
        }
        let key = if keywords_only { None } else { host.env(KEY_VARIABLE) };
        let withholds_key = is_unnamed && key.is_some();
        let access = ServiceAccess {
            endpoint: embeddings_endpoint.map(Into::into),
            api_key: if is_unnamed { None } else { key },
        };
        let model = async { Ok(Box::<LinkedModel>::default() as _) };
        let encoder =
            if keywords_only { Ok(None) } else { Encoder::of(&index, access, HostTransport::new(host), model).await };
        Self { index, encoder, withholds_key, qdrant, host }
    }

    /// Whether all that it needs has loaded.
    pub fn is_whole(&self) -> bool {
        self.encoder.is_ok()
    }

    /// Whether questions get vectors, unless that fails.
    pub fn has_encoder(&self) -> bool {
        !matches!(self.encoder, Ok(None))
    }

    /// The vector of a question, or `None` if the index has keywords only.
    pub async fn embed(&self, question: &str) -> Result<Option<Vec<f32>>, Problem> {
        match self.encoder.as_ref().map_err(Clone::clone)? {
            Some(encoder) => encoder.embed(question).await.map(Some),
            None => Ok(None),
        }
    }

    /// As [`Encoder::embed_sentence`].
    pub fn embed_sentence(&self, text: &str) -> Option<Vec<f32>> {
        self.encoder.as_ref().ok()?.as_ref()?.embed_sentence(text)
    }
}

impl<H: Host> Searcher for HostIndex<'_, H> {
    fn language(&self) -> String {
        self.index.manifest().language.clone()
    }

    async fn retrieve(
        &self,
        queries: &[WeightedQuery],
        ranking: &RankingOptions,
        _: &[String],
    ) -> Result<SearchResult, Problem> {
        let encoder = self.encoder.as_ref();
        let embedder = encoder.ok().and_then(Option::as_ref);
        let result = match &self.qdrant {
            Some(collection) => {
                let (key, transport) = (self.host.env(qdrant::KEY_VARIABLE), &HostTransport::new(self.host));
                let database = Qdrant { collection, api_key: key.as_deref(), transport, timeout_ms: TIMEOUT_MS };
                // A browser would go on with keywords. Whoever names Qdrant here wants its results, or its failure.
                self.index.search_in(&database, queries, ranking, embedder).await?
            }
            None => self.index.search(queries, ranking, embedder).await?,
        };
        Ok(SearchResult { notice: result.notice.or(encoder.err().cloned()), ..result })
    }
}
