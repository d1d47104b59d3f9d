//! An open book: its index or retriever, and one user's history.

mod ask;
mod retrieve;
mod stream;

use std::rc::Rc;

use askbook_chat::{Ask, PromptOptions, build_prompt};
use askbook_core::{PassageStatus, Problem};
pub use retrieve::read_hits;
use serde::Deserialize;
use wasm_bindgen::JsValue;

use crate::history::History;
use crate::host::Host;
use crate::js;
use crate::llm::Llm;
use crate::loader::{EmbeddingService, EncoderPolicy, Loader};
use crate::question::QuestionLimits;
use crate::status::StatusBoard;
use crate::store::{FallbackStore, IndexedDbStore, MemoryStore, Store};
use crate::tabs::Tabs;
use crate::to_json;

const DAY_MS: f64 = 86_400_000.0;

/// `BookOptions`, with the defaults that depend on the page filled in.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Settings {
    index: Option<String>,
    has_retriever: bool,
    embeddings: Option<EmbeddingService>,
    encoder: Option<String>,
    saves_data: bool,
    #[serde(default)]
    prompt: PromptOptions,
    user_id: Option<String>,
    book_id: String,
    storage: String,
    expire_after_days: Option<f64>,
}

pub struct Book {
    pub history: History,
    loader: Option<Rc<Loader>>,
    has_retriever: bool,
    tabs: Rc<Tabs>,
    prompt: PromptOptions,
    limits: QuestionLimits,
}

impl Book {
    pub async fn open(args: &JsValue, host: &Host) -> Result<Self, Problem> {
        let settings: Settings = js::from_js(args)?;
        let limit = |name| js::get(&js::get(args, "questionChars"), name).as_f64().map(|chars| chars as usize);
        let limits = QuestionLimits::new(limit("min"), limit("max"))?;
        // Mistakes in the options are the author's, so they are reported before any reader asks.
        build_prompt(&Ask::default(), &settings.prompt)?;
        let llm = js::get(args, "llm");
        if llm.is_object() {
            Llm::from_js(&llm)?;
        }

        let status = Rc::new(StatusBoard::new(host.clone()));
        let is_lasting = settings.storage == "indexeddb";
        status.set_storage(is_lasting, None);
        // As JSON, no book's id can run into a user's and make another pair's name.
        let name = format!("askbook:[{},{}]", to_json(&settings.book_id), to_json(&settings.user_id));
        let disk: Box<dyn Store> =
            if is_lasting { Box::new(IndexedDbStore::new(&name)) } else { Box::new(MemoryStore::default()) };
        let board = status.clone();
        let store = FallbackStore::new(disk, Box::new(move |problem| board.set_storage(is_lasting, problem)));
        let is_shared = is_lasting && js::get(&js_sys::global(), "indexedDB").is_object();
        let tabs = Rc::new(Tabs::new(&name, is_shared, host.clone()));
        let history = History::new(store, settings.user_id, Box::new(tabs.clone()));

        let policy = EncoderPolicy {
            is_automatic: settings.encoder.as_deref() != Some("manual"),
            saves_data: settings.saves_data,
            service: settings.embeddings,
        };
        let loader = match &settings.index {
            Some(url) => Some(Loader::open(url, policy, status, host.clone()).await?),
            None => None,
        };
        history.probe().await;
        if let Some(days) = settings.expire_after_days {
            // A store that refuses this has said so in the status, and the book is of use without it.
            let _ = history.expire((days * DAY_MS) as u64).await;
        }
        Ok(Self { history, loader, has_retriever: settings.has_retriever, tabs, prompt: settings.prompt, limits })
    }

    pub async fn load_encoder(&self, force: bool) -> Result<(), Problem> {
        match self.loader.as_ref().filter(|_| !self.has_retriever) {
            Some(loader) => loader.load_encoder(force).await,
            None => Ok(()),
        }
    }

    /// Says whether a stored reference's passage is still in the book.
    pub async fn check_reference(&self, reference: &JsValue) -> &'static str {
        // Selections and a retriever's hits come from no index, so they have no version.
        let is_indexed = js::get(reference, "indexVersion") != "";
        let Some(loader) = self.loader.as_ref().filter(|_| is_indexed) else { return "unknown" };
        match loader.check_passage(&js::text(reference, "chunkId"), &js::text(reference, "fullText")).await {
            Ok(PassageStatus::Unchanged) => "unchanged",
            Ok(PassageStatus::Changed) => "changed",
            Ok(PassageStatus::Gone) => "gone",
            Err(_) => "unknown",
        }
    }

    fn language(&self) -> String {
        self.loader.as_ref().map(|loader| loader.edition().index.manifest().language.clone()).unwrap_or_default()
    }
}
