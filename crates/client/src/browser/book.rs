//! An open book: its index or retriever, and one user's history.

use std::cell::Cell;
use std::rc::Rc;

use askbook_core::{PassageStatus, to_json};
use askbook_engine::history::History;
use askbook_engine::store::{FallbackStore, MemoryStore, Store};
use askbook_engine::{Pipeline, Planning, Settings, tidy};
use askbook_protocol::{
    AnswerOptions, AskOptions, BookOptions, CitedText, FoundReference, Llm, LookupResult, Planner, Problem, Progress,
    PromptOptions, QdrantCollection, QueryOptions, RankingOptions, ReferenceStatus, SearchResult, State, Storage, Turn,
    safe_link,
};

use super::application::{Application, Call};
use super::clock::{BrowserClock, unless_aborted};
use super::indexed_db::IndexedDbStore;
use super::js;
use super::loader::{EncoderPolicy, Loader, Permit, Thrift};
use super::model::BookModel;
use super::retriever::BookRetriever;
use super::status::StatusBoard;
use super::tabs::Tabs;

const DAY_MS: f64 = 86_400_000.0;
/// Each question looks for a newer deploy first. Searches come letter by letter, so they do that only this often.
const SEARCH_MAX_AGE_MS: f64 = 60_000.0;

type BookPipeline<'a> = Pipeline<'a, BookRetriever<'a>, BookModel<'a>, BrowserClock>;

pub struct OpenBook {
    pub history: History,
    loader: Option<Rc<Loader>>,
    pub helpers: Helpers,
    settings: Settings,
}

/// What the application does for a book, and what it leaves to it.
#[derive(Clone, Copy)]
pub struct Helpers {
    pub has_retriever: bool,
    pub planner: Option<Planner>,
    /// The widget's reader may change the model, so its defaults follow that: it plans with an endpoint, and sends
    /// more to a hosted one.
    pub is_widget: bool,
}

impl Helpers {
    /// Who plans the searches while `model` answers.
    pub fn planner_with(self, model: Option<&BookModel>) -> Planner {
        match (self.planner, model) {
            (None, Some(BookModel::Endpoint(..))) if self.is_widget => Planner::Model,
            (None, _) | (Some(Planner::Model), None) => Planner::Off,
            (Some(planner), _) => planner,
        }
    }
}

impl OpenBook {
    pub async fn new(
        options: BookOptions,
        helpers: Helpers,
        qdrant: Option<QdrantCollection>,
        thrift: Thrift,
        manifest: Option<String>,
        application: &Application,
    ) -> Result<Self, Problem> {
        let settings = Settings::new(&options)?;
        let status = Rc::new(StatusBoard::new(application.clone()));
        let history = open_history(&options, status.clone(), application);
        let policy =
            EncoderPolicy { loading: options.encoder.unwrap_or_default(), thrift, service: options.embeddings };
        let loader = match &options.index {
            Some(url) => Some(Loader::open(url, manifest, policy, qdrant, status, application.clone()).await?),
            None => None,
        };
        history.probe().await;
        if let Some(days) = options.expire_after_days {
            // A store that refuses this has said so in the status, and the book is of use without it.
            let _ = history.expire((days * DAY_MS) as u64).await;
        }
        Ok(Self { history, loader, helpers, settings })
    }

    pub async fn search(&self, question: &str, options: &QueryOptions, call: &Call) -> Result<SearchResult, Problem> {
        let _priority = self.make_ready(SEARCH_MAX_AGE_MS, call).await;
        Ok(askbook_engine::search(&self.retriever(call), question, options).await?.result)
    }

    /// Serves a search box: from the index's own postings, or else through Qdrant or the application's retriever.
    pub async fn lookup(&self, text: &str, ranking: RankingOptions, call: &Call) -> Result<LookupResult, Problem> {
        let options = QueryOptions { ranking, ..QueryOptions::default() };
        let Some(loader) = self.loader.as_ref().filter(|loader| loader.qdrant.is_none()) else {
            let mut found = match &self.loader {
                _ if text.trim().is_empty() => SearchResult::default(),
                Some(loader) => call.unless_stopped(loader.search_keywords(text, &options.into())).await?,
                None => self.search(text, &options, call).await?,
            };
            found.hits.iter_mut().for_each(tidy);
            let trails =
                found.hits.iter().map(|hit| vec![hit.passage.title.clone(), hit.passage.section.clone()]).collect();
            return Ok(LookupResult { found, trails, marks: Vec::new() });
        };
        let _priority = self.make_ready(SEARCH_MAX_AGE_MS, call).await;
        let options = options.into();
        let mut result =
            call.unless_stopped(loader.read(async |index| Ok(index.lookup(text, &options).await?))).await?;
        result.found.hits.iter_mut().for_each(tidy);
        Ok(result)
    }

    /// Titles from `page`, or else from across the book.
    pub async fn topics(&self, page: &str, call: &Call) -> Result<Vec<String>, Problem> {
        let of_page = askbook_engine::topics(&self.retriever(call), page).await?;
        let of_book = self.loader.as_ref().filter(|_| of_page.is_empty()).map(|loader| loader.edition().info().topics);
        Ok(of_book.unwrap_or(of_page))
    }

    pub async fn ask(
        &self,
        question: &str,
        options: &AskOptions,
        llm: Option<Llm>,
        call: &Call,
    ) -> Result<Turn, Problem> {
        self.with_pipeline(llm, call, async |pipeline| pipeline.ask(question, options).await).await
    }

    pub async fn regenerate(
        &self,
        turn_id: &str,
        options: &AnswerOptions,
        llm: Option<Llm>,
        call: &Call,
    ) -> Result<Turn, Problem> {
        self.with_pipeline(llm, call, async |pipeline| pipeline.regenerate(turn_id, options).await).await
    }

    pub async fn load_encoder(&self, force: bool) -> Result<(), Problem> {
        match self.loader.as_ref().filter(|_| !self.helpers.has_retriever) {
            Some(loader) => loader.load_encoder(force).await,
            None => Ok(()),
        }
    }

    /// Says whether a stored reference's passage is still in the book, and where.
    pub async fn find(&self, reference: &CitedText) -> FoundReference {
        let found = async {
            // Selections and a retriever's hits come from no index, so they have no version.
            let loader = self.loader.as_ref().filter(|_| reference.index_version.as_deref() != Some(""))?;
            let (edition, section) = (loader.served_edition().await.ok()?, reference.section.as_deref());
            edition
                .index
                .find_passage(&reference.chunk_id, &reference.full_text, section.unwrap_or_default())
                .await
                .ok()
        };
        let (status, url) = match found.await {
            Some((PassageStatus::Unchanged, url)) => (ReferenceStatus::Unchanged, url),
            Some((PassageStatus::Changed, url)) => (ReferenceStatus::Changed, url),
            Some((PassageStatus::Gone, _)) => (ReferenceStatus::Gone, None),
            None => (ReferenceStatus::Unknown, None),
        };
        FoundReference { status, url: url.as_deref().map(safe_link).filter(|url| !url.is_empty()) }
    }

    /// Looks for a newer deploy, and keeps the encoder's files off the link until the result is dropped.
    async fn make_ready(&self, max_age_ms: f64, call: &Call) -> Option<Permit<'_>> {
        let loader = self.loader.as_ref().filter(|_| !self.helpers.has_retriever)?;
        let priority = loader.take_priority();
        unless_aborted(&call.signal(), loader.catch_up(max_age_ms)).await;
        Some(priority)
    }

    fn retriever<'a>(&'a self, call: &'a Call) -> BookRetriever<'a> {
        BookRetriever { loader: self.loader.as_ref(), is_external: self.helpers.has_retriever, call }
    }

    /// Lends `work` a pipeline whose every part reports to `call`, and stops with it.
    async fn with_pipeline(
        &self,
        llm: Option<Llm>,
        call: &Call,
        work: impl AsyncFnOnce(BookPipeline<'_>) -> Result<Turn, Problem>,
    ) -> Result<Turn, Problem> {
        let model = llm.map(|llm| BookModel::new(llm, call)).transpose()?;
        let priority = Cell::new(self.make_ready(0.0, call).await);
        let on_progress = |progress: Progress| {
            if matches!(progress, Progress::Turn { turn } if turn.state == State::Processing) {
                priority.take();
            }
            call.report(&progress);
        };
        let endpoint = model.as_ref().and_then(BookModel::endpoint).filter(|_| self.helpers.is_widget);
        let planning = match self.helpers.planner_with(model.as_ref()) {
            Planner::Off => Planning::Off,
            Planner::Model => Planning::Model,
            Planner::Function => Planning::Own(call),
        };
        let mut settings = self.settings.clone();
        let origin = js::get(&js_sys::global(), "origin").as_string().unwrap_or_default();
        if endpoint.is_some_and(|endpoint| !endpoint.is_local_server(&origin)) {
            settings.prompt.max_context_chars.get_or_insert(PromptOptions::HOSTED_CONTEXT_CHARS);
        }
        work(Pipeline {
            retriever: &self.retriever(call),
            model: model.as_ref(),
            planning,
            history: &self.history,
            clock: &BrowserClock,
            settings: &settings,
            on_progress: &on_progress,
        })
        .await
    }
}

fn open_history(options: &BookOptions, status: Rc<StatusBoard>, application: &Application) -> History {
    let storage = options.storage.unwrap_or_default();
    status.set_storage(storage, None);
    // As JSON, no book's id can run into a user's and make another pair's name.
    let name = format!("askbook:{}", to_json(&[&options.book_id, &options.user_id]));
    let disk: Box<dyn Store> = match storage {
        Storage::IndexedDb => Box::new(IndexedDbStore::new(&name)),
        Storage::Memory => Box::new(MemoryStore::default()),
    };
    let store = FallbackStore::new(disk, Box::new(move |problem| status.set_storage(storage, problem)));
    let is_shared = storage == Storage::IndexedDb && js::get(&js_sys::global(), "indexedDB").is_object();
    History::new(store, options.user_id.clone(), Box::new(Tabs::new(&name, is_shared, application.clone())))
}
