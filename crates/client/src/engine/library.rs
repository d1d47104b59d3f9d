//! The calls behind `buildPrompt`, `chunkDocument` and `createIndex`.

use std::cell::RefCell;
use std::rc::Rc;

use askbook_chat::{Ask, Exchange, Selection, build_prompt};
use askbook_core::{Index, Problem, SearchResult, parse_json};
use js_sys::Array;
use wasm_bindgen::{JsCast, JsValue};

use super::{Reply, json, unknown};
use crate::book::read_hits;
use crate::extras::{Documents, Extras, problem};
use crate::host::{Caller, Host};
use crate::js;
use crate::llm::RemoteEmbedder;
use crate::loader::{Edition, Encoder, Files, Folder};
use crate::sources::tidy;

pub fn prompt(args: &JsValue) -> Reply {
    let exchange = |turn: JsValue| Exchange {
        question: js::text(&turn, "question"),
        selected_text: js::get(&turn, "selectedText").as_string(),
        answer: js::text(&turn, "text"),
    };
    let history: Vec<_> =
        js::get(args, "history").dyn_into::<Array>().unwrap_or_default().iter().map(exchange).collect();
    let selection = js::text(args, "selectedText");
    let ask = Ask {
        question: &js::text(args, "question"),
        hits: &read_hits(&js::get(args, "hits"), 0)?,
        selection: (!selection.trim().is_empty()).then_some(Selection { text: &selection, title: "", section: "" }),
        history: &history,
        no_citations: js::get(args, "citations") == false,
        ..Ask::default()
    };
    json(&build_prompt(&ask, &js::from_js(args)?)?)
}

pub async fn passages(args: &JsValue, host: &Host) -> Reply {
    let extras = Extras::load(host).await?;
    let passages = extras.chunk_document(&js::text(args, "document"), &js::text(args, "chunking")).map_err(problem)?;
    Ok(passages.into())
}

/// Documents that arrive at run time, and the encoder that embeds them.
pub struct RuntimeIndex {
    documents: Documents,
    /// Built by the first search after a change.
    built: RefCell<Option<Rc<Index<Files>>>>,
    encoder: Option<Encoder>,
}

impl RuntimeIndex {
    pub async fn create(args: &JsValue, host: &Host) -> Result<Self, Problem> {
        let encoder = match js::get(args, "encoderIndex").as_string() {
            Some(url) => {
                let edition = Edition::open(&Folder::new(&url, host.clone()).await).await?;
                let message = "The index in options.embeddings has keywords only. Build it with a model.";
                Some(edition.load_encoder(None).await?.ok_or_else(|| Problem::new("invalid_option", message))?)
            }
            None => js::field::<Option<_>>(args, "remote")?.map(|service| Encoder::Remote(RemoteEmbedder(service))),
        };
        let (from, language, chunking) = (js::get(args, "from"), js::get(args, "language"), js::text(args, "chunking"));
        let documents = Extras::load(host).await?.open_documents(&from, &language, &chunking).map_err(problem)?;
        Ok(Self { documents, built: RefCell::default(), encoder })
    }

    pub async fn call(&self, method: &str, args: &JsValue, caller: &Caller) -> Reply {
        match method {
            "index.upsert" => json(&caller.unless_cancelled(self.upsert(&js::text(args, "documents"))).await?),
            "index.remove" => {
                self.built.take();
                json(&self.documents.remove(&js::text(args, "id")))
            }
            "index.search" => json(&caller.unless_cancelled(self.search(args)).await?),
            "index.serialize" => Ok(self.documents.serialize()),
            _ => Err(unknown(method)),
        }
    }

    async fn upsert(&self, documents: &str) -> Result<(), Problem> {
        let batch = self.documents.chunk(documents).map_err(problem)?;
        let texts = |for_embedding| parse_json::<Vec<String>>(&batch.texts(for_embedding)).unwrap_or_default();
        let (vectors, token_counts) = match &self.encoder {
            Some(encoder) => {
                (encoder.embed_passages(&texts(true)).await?.concat(), encoder.count_tokens(&texts(false)))
            }
            None => Default::default(),
        };
        self.built.take();
        self.documents.upsert(batch, &vectors, &token_counts).map_err(problem)
    }

    async fn search(&self, args: &JsValue) -> Result<SearchResult, Problem> {
        let index = match self.built.take() {
            Some(index) => index,
            None => Rc::new(Index::open(Files::Memory(self.documents.build().map_err(problem)?)).await?),
        };
        self.built.replace(Some(index.clone()));
        let mut result =
            index.search(&js::text(args, "question"), &js::field(args, "search")?, self.encoder.as_ref()).await?;
        result.hits.iter_mut().for_each(tidy);
        Ok(result)
    }
}

impl Drop for RuntimeIndex {
    fn drop(&mut self) {
        self.documents.free();
    }
}
