//! What `createIndex` makes: documents that arrive at run time, and the encoder that embeds them.

use std::cell::RefCell;
use std::rc::Rc;

use askbook_chat::RemoteEmbeddings;
use askbook_core::{Index, IndexFile, MemoryFiles, WeightedQuery};
use askbook_engine::Searcher;
use askbook_fetch::js::to_js;
use askbook_fetch::{Folder, IndexFiles, ServedIndex};
use askbook_protocol::{
    Document, EmbeddingModel, MemoryEmbeddings, MemoryIndexOptions, Problem, RankingOptions, SearchOptions,
    SearchResult, code,
};
use js_sys::Uint8Array;
use wasm_bindgen::JsCast;

use crate::application::Application;
use crate::embedder::{BookEncoder, load_encoder};
use crate::extras::{Documents, Extras, problem};
use crate::transport::Fetch;

pub struct RuntimeIndex {
    documents: Documents,
    /// Built by the first search after a change.
    built: RefCell<Option<Rc<Index<IndexFiles>>>>,
    encoder: Option<BookEncoder>,
}

impl RuntimeIndex {
    pub async fn new(options: MemoryIndexOptions, application: &Application) -> Result<Self, Problem> {
        let MemoryIndexOptions { language, chunking, from, embeddings } = options;
        if from.is_some() && (language.is_some() || chunking.is_some()) {
            let message = "options.from holds its own language and chunking. Leave those out.";
            return Err(Problem::new(code::INVALID_OPTION, message));
        }
        let encoder = match embeddings {
            Some(MemoryEmbeddings::Index { index }) => Some(borrow_encoder(&index, application).await?),
            Some(MemoryEmbeddings::Service(service)) => Some(remote_encoder(service)),
            None => None,
        };
        let extras = Extras::load(application).await?;
        let documents = extras.open_documents(from, language, to_js(&chunking.unwrap_or_default())).map_err(problem)?;
        Ok(Self { documents, built: RefCell::default(), encoder })
    }

    pub async fn upsert(&self, documents: &[Document]) -> Result<(), Problem> {
        let batch = self.documents.chunk(to_js(&documents)).map_err(problem)?;
        let (vectors, token_counts) = match &self.encoder {
            Some(encoder) => {
                (encoder.embed_passages(&batch.embedding_texts()).await?.concat(), encoder.count_tokens(&batch.texts()))
            }
            None => Default::default(),
        };
        self.built.take();
        self.documents.upsert(batch, &vectors, &token_counts).map_err(problem)
    }

    pub fn remove(&self, id: &str) -> bool {
        self.built.take();
        self.documents.remove(id)
    }

    pub async fn search(&self, question: &str, options: &SearchOptions) -> Result<SearchResult, Problem> {
        let index = match self.built.take() {
            Some(index) => index,
            None => Rc::new(Index::open(IndexFiles::Memory(self.build()?)).await?),
        };
        self.built.replace(Some(index.clone()));
        askbook_engine::search(&Built(&index, self.encoder.as_ref()), question, options).await
    }

    pub fn serialize(&self) -> Vec<u8> {
        self.documents.serialize()
    }

    fn build(&self) -> Result<MemoryFiles, Problem> {
        let mut files = Vec::new();
        self.documents.build().map_err(problem)?.for_each(&mut |bytes, path| {
            let bytes = bytes.unchecked_into::<Uint8Array>().to_vec();
            files.push(IndexFile { path: path.as_string().unwrap_or_default(), bytes });
        });
        Ok(MemoryFiles(files))
    }
}

struct Built<'a>(&'a Index<IndexFiles>, Option<&'a BookEncoder>);

impl Searcher for Built<'_> {
    async fn retrieve(
        &self,
        queries: &[WeightedQuery],
        ranking: &RankingOptions,
        _: &[String],
    ) -> Result<SearchResult, Problem> {
        Ok(self.0.search(queries, ranking, self.1).await?)
    }

    fn language(&self) -> String {
        self.0.manifest().language.clone()
    }
}

impl Drop for RuntimeIndex {
    /// The garbage collector cannot see how much of the other wasm's memory the documents hold.
    fn drop(&mut self) {
        self.documents.free();
    }
}

async fn borrow_encoder(index_url: &str, application: &Application) -> Result<BookEncoder, Problem> {
    let served = ServedIndex::open(Folder::new(index_url, application.file_reader()).await, None).await?;
    let message = "The index in options.embeddings has no encoder. Build it with a model or a public endpoint.";
    load_encoder(&served.current(), None, application).await?.ok_or_else(|| Problem::new(code::INVALID_OPTION, message))
}

fn remote_encoder(
    EmbeddingModel { endpoint, model, api_key, dimensions, query_prefix }: EmbeddingModel,
) -> BookEncoder {
    let service = RemoteEmbeddings { endpoint, model, api_key, dimensions, query_prefix, model_width: None };
    BookEncoder::Remote(service, Fetch::default())
}
