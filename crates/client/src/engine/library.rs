//! The calls behind `buildPrompt`, `chunkDocument` and `createIndex`.

use std::cell::RefCell;
use std::rc::Rc;

use askbook_chat::{Ask, Exchange, Selection, build_prompt};
use askbook_core::{
    ChunkOptions, Document, Index, MemoryIndex, Passage, Problem, QuantizedVector, SearchResult, chunk,
};
use js_sys::{Array, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};

use super::{Reply, json, unknown};
use crate::book::read_hits;
use crate::host::{Caller, Host};
use crate::js;
use crate::link::safe_link;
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

pub fn passages(args: &JsValue) -> Reply {
    let options: ChunkOptions = js::field(args, "chunking")?;
    options.validate()?;
    let mut passages = chunk(&js::field(args, "document")?, &options);
    passages.iter_mut().for_each(|passage| passage.url = safe_link(&passage.url));
    json(&passages)
}

/// Documents that arrive at run time, and the encoder that embeds them.
pub struct RuntimeIndex {
    documents: RefCell<MemoryIndex>,
    /// Built by the first search after a change.
    built: RefCell<Option<Rc<Index<Files>>>>,
    encoder: Option<Encoder>,
}

impl RuntimeIndex {
    pub async fn create(args: &JsValue, host: &Host) -> Result<Self, Problem> {
        let language = js::get(args, "language").as_string();
        let chunking: Option<ChunkOptions> = js::field(args, "chunking")?;
        let documents = match js::get(args, "from") {
            bytes if bytes.is_undefined() => MemoryIndex::new(language.as_deref(), chunking.unwrap_or_default())?,
            _ if language.is_some() || chunking.is_some() => {
                let message = "options.from holds its own language and chunking. Leave those options out.";
                return Err(Problem::new("invalid_option", message));
            }
            bytes => MemoryIndex::deserialize(&Uint8Array::new(&bytes).to_vec())?,
        };
        let encoder = match js::get(args, "encoderIndex").as_string() {
            Some(url) => {
                let edition = Edition::open(&Folder::new(&url, host.clone()).await).await?;
                let message = "The index in options.embeddings has keywords only. Build it with a model.";
                Some(edition.load_encoder(None).await?.ok_or_else(|| Problem::new("invalid_option", message))?)
            }
            None => js::field::<Option<_>>(args, "remote")?.map(|service| Encoder::Remote(RemoteEmbedder(service))),
        };
        Ok(Self { documents: RefCell::new(documents), built: RefCell::default(), encoder })
    }

    pub async fn call(&self, method: &str, args: &JsValue, caller: &Caller) -> Reply {
        match method {
            "index.upsert" => json(&caller.unless_cancelled(self.upsert(js::field(args, "documents")?)).await?),
            "index.remove" => {
                self.built.take();
                json(&self.documents.borrow_mut().remove(&js::text(args, "id")))
            }
            "index.search" => json(&caller.unless_cancelled(self.search(args)).await?),
            "index.serialize" => Ok(Uint8Array::from(&self.documents.borrow().serialize()[..]).into()),
            _ => Err(unknown(method)),
        }
    }

    async fn upsert(&self, documents: Vec<Document>) -> Result<(), Problem> {
        let mut documents: Vec<_> =
            documents.into_iter().map(|document| self.documents.borrow().chunk(document)).collect();
        if let Some(encoder) = &self.encoder {
            let passages = documents.iter().flat_map(|document| &document.passages);
            let texts: Vec<String> = passages.map(Passage::embedding_text).collect();
            let mut vectors =
                encoder.embed_passages(&texts).await?.into_iter().map(|vector| QuantizedVector::new(&vector));
            for document in &mut documents {
                document.vectors = vectors.by_ref().take(document.passages.len()).collect::<Result<_, _>>()?;
            }
        }
        self.built.take();
        Ok(self.documents.borrow_mut().upsert_many(documents)?)
    }

    async fn search(&self, args: &JsValue) -> Result<SearchResult, Problem> {
        let index = match self.built.take() {
            Some(index) => index,
            None => Rc::new(self.documents.borrow().build_over(Files::Memory)?),
        };
        self.built.replace(Some(index.clone()));
        let mut result =
            index.search(&js::text(args, "question"), &js::field(args, "search")?, self.encoder.as_ref()).await?;
        result.hits.iter_mut().for_each(tidy);
        Ok(result)
    }
}
