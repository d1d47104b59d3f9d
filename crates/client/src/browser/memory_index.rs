//! What `createIndex` makes: documents that arrive at run time, and the encoder that embeds them.

use std::cell::RefCell;
use std::rc::Rc;

use askbook_chat::RemoteEmbeddings;
use askbook_core::{Index, to_json};
use askbook_engine::tidy;
use askbook_protocol::{EmbeddingModel, MemoryStart, Problem, QueryOptions, SearchResult, code};
use serde_json::Value;

use super::application::Application;
use super::embeddings::LateRoute;
use super::loader::{BookEncoder, Edition, Folder, IndexFiles};
use super::text_tools::{Documents, TextTools, problem};

pub struct RuntimeIndex {
    documents: Documents,
    /// Built by the first search after a change.
    built: RefCell<Option<Rc<Index<IndexFiles>>>>,
    encoder: Option<BookEncoder>,
}

impl RuntimeIndex {
    pub async fn new(
        MemoryStart { language, chunking, from }: MemoryStart,
        encoder_index: Option<String>,
        service: Option<EmbeddingModel>,
        application: &Application,
    ) -> Result<Self, Problem> {
        if from.is_some() && (language.is_some() || chunking.is_some()) {
            let message = "options.from holds its own language and chunking. Leave those out.";
            return Err(Problem::new(code::INVALID_OPTION, message));
        }
        let encoder = match encoder_index {
            Some(url) => Some(borrow_encoder(&url, application).await?),
            None => service.map(remote_encoder),
        };
        let tools = TextTools::load(application).await?;
        let documents =
            tools.open_documents(from, language, &to_json(&chunking.unwrap_or_default())).map_err(problem)?;
        Ok(Self { documents, built: RefCell::default(), encoder })
    }

    pub async fn upsert(&self, documents: &Value) -> Result<(), Problem> {
        let batch = self.documents.chunk(&to_json(documents)).map_err(problem)?;
        let (vectors, token_counts) = match &self.encoder {
            Some(encoder) => (
                encoder.embed_passages(&batch.texts(true)?).await?.concat(),
                encoder.count_tokens(&batch.texts(false)?),
            ),
            None => Default::default(),
        };
        self.built.take();
        self.documents.upsert(batch, &vectors, &token_counts).map_err(problem)
    }

    pub fn remove(&self, id: &str) -> bool {
        self.built.take();
        self.documents.remove(id)
    }

    pub async fn search(&self, question: &str, options: QueryOptions) -> Result<SearchResult, Problem> {
        let index = match self.built.take() {
            Some(index) => index,
            None => Rc::new(Index::open(IndexFiles::Memory(self.documents.build().map_err(problem)?)).await?),
        };
        self.built.replace(Some(index.clone()));
        let mut result = index.search(question, &options.into(), self.encoder.as_ref()).await?;
        result.hits.iter_mut().for_each(tidy);
        Ok(result)
    }

    pub fn serialize(&self) -> Vec<u8> {
        self.documents.serialize()
    }
}

impl Drop for RuntimeIndex {
    fn drop(&mut self) {
        self.documents.free();
    }
}

async fn borrow_encoder(index_url: &str, application: &Application) -> Result<BookEncoder, Problem> {
    let edition = Edition::open(&Folder::new(index_url, application.clone()).await, None).await?;
    let message = "The index in options.embeddings has keywords only. Build it with a model.";
    edition.load_encoder(None).await?.ok_or_else(|| Problem::new(code::INVALID_OPTION, message))
}

fn remote_encoder(
    EmbeddingModel { endpoint, model, api_key, dimensions, query_prefix }: EmbeddingModel,
) -> BookEncoder {
    let service = RemoteEmbeddings { endpoint, model, api_key, dimensions, query_prefix, model_width: None };
    BookEncoder::Remote(service, LateRoute::default())
}
