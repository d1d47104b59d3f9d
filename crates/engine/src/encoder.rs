//! The two ways to turn text into a vector: the model that an index carries, or a service.

use std::rc::Rc;

use askbook_chat::{RemoteEmbeddings, Transport};
use askbook_core::{Embedder, FileSource, Index};
use askbook_encoder::{QueryEncoder, QueryError};
use askbook_protocol::{IndexError, Problem};

use crate::ports::Pending;

/// How to reach the embedding service of an index that was built with one.
#[derive(Clone, Default)]
pub struct ServiceAccess {
    /// Replaces the address that the index records.
    pub endpoint: Option<String>,
    /// Sent with each request.
    pub api_key: Option<String>,
}

/// The way to an embedding service. A transport is one, and a browser has one that first fetches its code.
pub trait ServiceRoute {
    /// The vector of a question.
    fn embed_query<'a>(&'a self, service: &'a RemoteEmbeddings, text: &'a str) -> Pending<'a, Vec<f32>>;

    /// A vector for each of `texts`.
    fn embed_passages<'a>(&'a self, service: &'a RemoteEmbeddings, texts: &'a [String]) -> Pending<'a, Vec<Vec<f32>>>;
}

impl<T: Transport> ServiceRoute for T {
    fn embed_query<'a>(&'a self, service: &'a RemoteEmbeddings, text: &'a str) -> Pending<'a, Vec<f32>> {
        Box::pin(service.embed_query(self, text))
    }

    fn embed_passages<'a>(&'a self, service: &'a RemoteEmbeddings, texts: &'a [String]) -> Pending<'a, Vec<Vec<f32>>> {
        Box::pin(async { Ok(service.embed_passages(self, texts, &mut |_| {}).await?.vectors) })
    }
}

/// Embeds text as the passages of an index were embedded.
pub enum Encoder<S, T> {
    /// With the index from which it fetches rare words.
    Local(Box<QueryEncoder>, Rc<Index<S>>),
    /// With the way to the service.
    Remote(RemoteEmbeddings, T),
}

impl<S: FileSource, T: ServiceRoute> Encoder<S, T> {
    /// The encoder that built `index`, or `None` if the index has keywords only.
    pub async fn of(index: &Rc<Index<S>>, access: ServiceAccess, route: T) -> Result<Option<Self>, Problem> {
        let Some(info) = &index.manifest().encoder else { return Ok(None) };
        let Some(remote) = &info.remote else {
            let model = QueryEncoder::load(async |name: &str| index.encoder_part(name).await).await.map_err(problem)?;
            return Ok(Some(Self::Local(Box::new(model), index.clone())));
        };
        let service = RemoteEmbeddings {
            endpoint: access.endpoint.unwrap_or_else(|| remote.endpoint.clone()),
            api_key: access.api_key,
            model: info.model.clone(),
            dimensions: Some(info.dimensions as usize),
            model_width: Some(remote.model_width as usize),
            query_prefix: Some(remote.query_prefix.clone()),
        };
        Ok(Some(Self::Remote(service, route)))
    }

    /// The model's tokens in each of `texts`, or nothing if the model is remote.
    pub fn count_tokens(&self, texts: &[String]) -> Vec<u32> {
        match self {
            Self::Local(model, _) => texts.iter().map(|text| model.count_tokens(text) as u32).collect(),
            Self::Remote(..) => Vec::new(),
        }
    }

    /// A vector for each of `texts`.
    pub async fn embed_passages(&self, texts: &[String]) -> Result<Vec<Vec<f32>>, Problem> {
        if let Self::Remote(service, route) = self {
            return route.embed_passages(service, texts).await;
        }
        let mut vectors = Vec::new();
        for text in texts {
            vectors.push(self.embed(text).await?);
        }
        Ok(vectors)
    }
}

impl<S: FileSource, T: ServiceRoute> Embedder for Encoder<S, T> {
    async fn embed(&self, text: &str) -> Result<Vec<f32>, Problem> {
        match self {
            Self::Local(model, index) => {
                model.embed(text, async |name: &str| index.encoder_part(name).await).await.map_err(problem)
            }
            Self::Remote(service, route) => route.embed_query(service, text).await,
        }
    }

    fn knows_word(&self, word: &str) -> bool {
        matches!(self, Self::Local(model, _) if model.knows_word(word))
    }
}

fn problem(error: QueryError<IndexError>) -> Problem {
    match error {
        QueryError::Fetch(error) => error.into(),
        QueryError::Damaged(part) => IndexError::corrupt(&part.name).into(),
    }
}
