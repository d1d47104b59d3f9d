//! The two ways to turn text into a vector: the model that an index carries, or a service.

use std::rc::Rc;

use askbook_core::{Embedder, Index, IndexError, Problem};
use askbook_encoder::{QueryEncoder, QueryError};

use super::Files;
use crate::llm::RemoteEmbedder;

/// The one kind of [`Embedder`], so that readers download one copy of the search code.
pub enum Encoder {
    /// With the index from which it fetches rare words.
    Local(Box<QueryEncoder>, Rc<Index<Files>>),
    Remote(RemoteEmbedder),
}

impl Encoder {
    /// Loads the model that `index` carries.
    pub async fn load(index: &Rc<Index<Files>>) -> Result<Self, Problem> {
        let model = QueryEncoder::load(async |name: &str| index.encoder_part(name).await).await.map_err(problem)?;
        Ok(Self::Local(Box::new(model), index.clone()))
    }

    /// The model's tokens in each of `texts`, or nothing if the model is remote.
    pub fn count_tokens(&self, texts: &[String]) -> Vec<u32> {
        match self {
            Self::Local(model, _) => texts.iter().map(|text| model.count_tokens(text) as u32).collect(),
            Self::Remote(_) => Vec::new(),
        }
    }

    /// A vector for each of `texts`.
    pub async fn embed_passages(&self, texts: &[String]) -> Result<Vec<Vec<f32>>, Problem> {
        if let Self::Remote(service) = self {
            return Ok(service.embed_passages(texts).await?.vectors);
        }
        let mut vectors = Vec::new();
        for text in texts {
            vectors.push(self.embed(text).await?);
        }
        Ok(vectors)
    }
}

impl Embedder for Encoder {
    async fn embed(&self, text: &str) -> Result<Vec<f32>, Problem> {
        match self {
            Self::Local(model, index) => {
                model.embed(text, async |name: &str| index.encoder_part(name).await).await.map_err(problem)
            }
            Self::Remote(service) => service.embed(text).await,
        }
    }

    fn knows_word(&self, word: &str) -> bool {
        matches!(self, Self::Local(model, _) if model.knows_word(word))
    }
}

fn problem(error: QueryError<IndexError>) -> Problem {
    match error {
        QueryError::Fetch(error) => error.into(),
        QueryError::Damaged(part) => IndexError::Corrupt { file: part.name }.into(),
    }
}
