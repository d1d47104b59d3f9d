//! The two ways to turn text into a vector: the model that an index carries, or a service.

use std::rc::Rc;

use askbook_chat::{RemoteEmbeddings, Transport};
use askbook_core::{Embedder, Index, IndexError, Source};
use askbook_encoder::{QueryEncoder, QueryError};
use askbook_protocol::Problem;

/// How to reach the embedding service of an index that was built with one.
#[derive(Clone, Default)]
pub struct ServiceAccess {
    /// Replaces the address that the index records.
    pub endpoint: Option<String>,
    /// Sent with each request.
    pub api_key: Option<String>,
}

/// Embeds text as the passages of an index were embedded.
pub enum Encoder<S, T> {
    /// With the index from which it fetches rare words.
    Local(Box<QueryEncoder>, Rc<Index<S>>),
    /// With the way to the service.
    Remote(RemoteEmbeddings, T),
}

impl<S: Source, T: Transport> Encoder<S, T> {
    /// The encoder that built `index`, or `None` if the index has keywords only.
    pub async fn of(index: &Rc<Index<S>>, access: ServiceAccess, transport: T) -> Result<Option<Self>, Problem> {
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
        Ok(Some(Self::Remote(service, transport)))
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
        if let Self::Remote(service, transport) = self {
            return Ok(service.embed_passages(transport, texts, &mut |_| {}).await?.vectors);
        }
        let mut vectors = Vec::new();
        for text in texts {
            vectors.push(self.embed(text).await?);
        }
        Ok(vectors)
    }
}

impl<S: Source, T: Transport> Embedder for Encoder<S, T> {
    async fn embed(&self, text: &str) -> Result<Vec<f32>, Problem> {
        match self {
            Self::Local(model, index) => {
                model.embed(text, async |name: &str| index.encoder_part(name).await).await.map_err(problem)
            }
            Self::Remote(service, transport) => service.embed_query(transport, text).await,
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
