//! The two ways to turn text into a vector: the model that an index carries, or a service.

use std::cell::RefCell;
use std::rc::Rc;

use askbook_chat::{RemoteEmbeddings, Transport};
use askbook_core::{Embedder, FileSource, Index};
use askbook_protocol::{IndexError, Problem};
use futures_util::TryStreamExt;
use futures_util::stream::FuturesUnordered;

/// How to reach the embedding service of an index that was built with one.
#[derive(Clone, Default)]
pub struct ServiceAccess {
    /// Replaces the address that the index records.
    pub endpoint: Option<String>,
    /// Sent with each request.
    pub api_key: Option<String>,
}

/// The model that an index carries in parts. In a browser it runs in a wasm of its own.
pub trait LocalModel {
    /// The parts to add before `text` can be embedded. Adding them may show that more are missing.
    fn missing_parts(&self, text: &str) -> Vec<String>;

    /// Takes a part, and says whether it was undamaged.
    fn add_part(&mut self, name: &str, bytes: &[u8]) -> bool;

    /// The vector of `text`, unless the model's weights are damaged.
    fn embed(&self, text: &str) -> Option<Vec<f32>>;

    /// How many tokens `text` has.
    fn count_tokens(&self, text: &str) -> usize;

    /// Whether it has `word` as a single token.
    fn knows_word(&self, word: &str) -> bool;
}

/// Embeds text as the passages of an index were embedded.
pub enum Encoder<S, T> {
    /// With the index from which it fetches rare words.
    Local(RefCell<Box<dyn LocalModel>>, Rc<Index<S>>),
    /// With the way to the service.
    Remote(RemoteEmbeddings, T),
}

impl<S: FileSource, T: Transport> Encoder<S, T> {
    /// The encoder that built `index`, or `None` if there is none or its service has no address.
    /// `empty_model` runs only if it is local.
    pub async fn of(
        index: &Rc<Index<S>>,
        access: ServiceAccess,
        transport: T,
        empty_model: impl Future<Output = Result<Box<dyn LocalModel>, Problem>>,
    ) -> Result<Option<Self>, Problem> {
        let Some(info) = &index.manifest().encoder else { return Ok(None) };
        let Some(remote) = &info.remote else {
            let model = RefCell::new(empty_model.await?);
            add_missing_parts(&model, index, "").await?;
            return Ok(Some(Self::Local(model, index.clone())));
        };
        let Some(endpoint) = access.endpoint.or_else(|| remote.endpoint.clone()) else { return Ok(None) };
        let service = RemoteEmbeddings {
            endpoint,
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
            Self::Local(model, _) => texts.iter().map(|text| model.borrow().count_tokens(text) as u32).collect(),
            Self::Remote(..) => Vec::new(),
        }
    }

    /// The vector of a sentence, by the local model and without the rare words for which it would have to fetch a part.
    pub fn embed_sentence(&self, text: &str) -> Option<Vec<f32>> {
        let Self::Local(model, _) = self else { return None };
        let model = model.borrow();
        let words: Vec<_> = text.split_whitespace().filter(|word| model.missing_parts(word).is_empty()).collect();
        model.embed(&words.join(" "))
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

impl<S: FileSource, T: Transport> Embedder for Encoder<S, T> {
    async fn embed(&self, text: &str) -> Result<Vec<f32>, Problem> {
        match self {
            Self::Local(model, index) => {
                add_missing_parts(model, index, text).await?;
                Ok(model.borrow().embed(text).ok_or_else(|| IndexError::corrupt("model"))?)
            }
            Self::Remote(service, transport) => service.embed_query(transport, text).await,
        }
    }

    fn knows_word(&self, word: &str) -> bool {
        matches!(self, Self::Local(model, _) if model.borrow().knows_word(word))
    }
}

/// Fetches what `model` lacks for `text`, all at once, until it lacks nothing.
async fn add_missing_parts(
    model: &RefCell<Box<dyn LocalModel>>,
    index: &Index<impl FileSource>,
    text: &str,
) -> Result<(), IndexError> {
    loop {
        let missing = model.borrow().missing_parts(text);
        if missing.is_empty() {
            return Ok(());
        }
        let parts = missing.iter().map(async |name| {
            let bytes = index.encoder_part(name).await?;
            if model.borrow_mut().add_part(name, &bytes) { Ok(()) } else { Err(IndexError::corrupt(name)) }
        });
        parts.collect::<FuturesUnordered<_>>().try_collect::<()>().await?;
    }
}
