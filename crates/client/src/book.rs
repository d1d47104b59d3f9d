//! An open book: its index or retriever, and one user's history.

use std::cell::Cell;
use std::rc::Rc;

use askbook_chat::is_local_server;
use askbook_core::to_json;
use askbook_engine::history::History;
use askbook_engine::store::{FallbackStore, MemoryStore, Store};
use askbook_engine::{Pages, Pipeline, Planning, Settings, on_one_edition, plan_rewrite, sanitize_hit};
use askbook_fetch::time::unless_aborted;
use askbook_fetch::{Permit, SEARCH_MAX_AGE_MS, js};
use askbook_protocol::{
    AnswerOptions, AskOptions, BookOptions, BookPart, CitedText, Filter, FoundReference, Llm, LookupOptions,
    LookupResult, Opening, OutlineEntry, Planner, Problem, Progress, RankingOptions, RewriteOptions,
    RewritePartOptions, RewritePlan, SearchOptions, SearchResult, State, Storage, Turn, code,
};
use askbook_text::results::groups;

use crate::application::{Application, Call};
use crate::clock::BrowserClock;
use crate::freshness::{RetrievedFigures, find_reference, is_named_after};
use crate::indexed_db::IndexedDbStore;
use crate::loader::Loader;
use crate::model::BookModel;
use crate::policy::{Consent, EncoderPolicy};
use crate::retriever::BookRetriever;
use crate::status::StatusBoard;
use crate::tabs::Tabs;

const DAY_MS: f64 = 86_400_000.0;

type BookPipeline<'a> = Pipeline<'a, BookRetriever<'a>, BookModel<'a>, BrowserClock>;

pub struct OpenBook {
    pub history: History,
    loader: Option<Rc<Loader>>,
    has_retriever: bool,
    retrieved_figures: RetrievedFigures,
    planner: Planner,
    settings: Settings,
    hosted_context_chars: Option<usize>,
}

impl OpenBook {
    pub async fn new(opening: Opening, application: &Application, call: &Call) -> Result<Self, Problem> {
        let Opening { options, llm, planner, qdrant, has_retriever, saves_data, is_slow_link, manifest } = opening;
        // A mistake in the model is the author's, so it is found before any reader asks.
        let model = llm.map(|llm| BookModel::new(llm, call)).transpose()?;
        let settings = Settings::new(&options)?;
        let status = Rc::new(StatusBoard::new(application.clone()));
        let history = open_history(&options, status.clone(), application);
        let plans = !matches!(planning(planner, model.as_ref(), call), Planning::Off);
        let loading = options.encoder.unwrap_or_default();
        let consent = Consent::of(loading, saves_data, is_slow_link && plans);
        let policy = EncoderPolicy { loading, consent, service: options.embeddings };
        let loader = match &options.index {
            Some(url) => {
                let shares_history = options.book_id.as_ref().is_some_and(|id| !is_named_after(id, url));
                Some(Loader::open(url, shares_history, manifest, policy, qdrant, status, application.clone()).await?)
            }
            None => None,
        };
        history.check_storage().await;
        if let Some(days) = options.expire_after_days {
            // A store that refuses this has said so in the status, and the book is of use without it.
            let _ = history.expire((days * DAY_MS) as u64).await;
        }
        Ok(Self {
            history,
            loader,
            has_retriever,
            retrieved_figures: RetrievedFigures::default(),
            planner,
            settings,
            hosted_context_chars: options.hosted_context_chars,
        })
    }

    pub async fn search(&self, question: &str, options: &SearchOptions, call: &Call) -> Result<SearchResult, Problem> {
        let _priority = self.make_ready(SEARCH_MAX_AGE_MS, call).await;
        let retriever = self.retriever(call);
        on_one_edition(&retriever, async || askbook_engine::search(&retriever, question, options).await).await
    }

    pub async fn outline(&self, call: &Call) -> Result<Vec<OutlineEntry>, Problem> {
        let _priority = self.make_ready(SEARCH_MAX_AGE_MS, call).await;
        let retriever = self.index_reader(call)?;
        Ok(on_one_edition(&retriever, async || retriever.outline(&Filter::default()).await).await?.to_vec())
    }

    pub async fn read(&self, page: &str, call: &Call) -> Result<BookPart, Problem> {
        let _priority = self.make_ready(SEARCH_MAX_AGE_MS, call).await;
        let retriever = self.index_reader(call)?;
        on_one_edition(&retriever, async || askbook_engine::read(&retriever, page).await).await
    }

    pub async fn lookup(&self, text: &str, options: LookupOptions, call: &Call) -> Result<LookupResult, Problem> {
        let mut result = self.look_up(text, options.ranking, call).await?;
        result.found.hits.iter_mut().for_each(sanitize_hit);
        Ok(LookupResult { groups: options.grouped.then(|| groups(&result)), ..result })
    }

    /// Serves a search box: from the index, or else through the application's retriever.
    async fn look_up(&self, text: &str, ranking: RankingOptions, call: &Call) -> Result<LookupResult, Problem> {
        match &self.loader {
            Some(loader) => {
                let _priority = self.make_ready(SEARCH_MAX_AGE_MS, call).await;
                call.unless_stopped(loader.lookup(text, &ranking)).await
            }
            None if text.trim().is_empty() => Ok(LookupResult::default()),
            None => Ok(self.search(text, &SearchOptions { ranking, ..SearchOptions::default() }, call).await?.into()),
        }
    }

    /// Downloads what `question` would need. A failure is left for the question itself to meet.
    pub async fn prefetch(&self, question: &str, call: &Call) {
        // The reader has not sent these words, so they must reach no service.
        if self.own_index().is_some_and(Loader::searches_locally) {
            _ = askbook_engine::prefetch(&self.retriever(call), &self.settings, question).await;
        }
    }

    /// Titles from `page`, or else from across the book.
    pub async fn topics(&self, page: &str, call: &Call) -> Result<Vec<String>, Problem> {
        let retriever = self.retriever(call);
        let of_page = on_one_edition(&retriever, async || askbook_engine::topics(&retriever, page).await).await?;
        match &self.loader {
            Some(loader) if of_page.is_empty() => Ok(loader.edition().index.manifest().topics.clone()),
            _ => Ok(of_page),
        }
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

    pub async fn plan_rewrite(
        &self,
        page: &str,
        options: &RewriteOptions,
        call: &Call,
    ) -> Result<RewritePlan, Problem> {
        let _priority = self.make_ready(0.0, call).await;
        plan_rewrite(&self.index_reader(call)?, &self.history, &self.settings.reader, page, options).await
    }

    pub async fn rewrite_part(
        &self,
        page: &str,
        index: usize,
        options: &RewritePartOptions,
        llm: Option<Llm>,
        call: &Call,
    ) -> Result<Turn, Problem> {
        self.with_pipeline(llm, call, async |pipeline| {
            Pipeline { retriever: &self.index_reader(call)?, ..pipeline }.rewrite_part(page, index, options).await
        })
        .await
    }

    pub async fn load_encoder(&self, force: bool) -> Result<(), Problem> {
        match self.own_index() {
            Some(loader) => loader.load_encoder(force).await,
            None => Ok(()),
        }
    }

    /// Says whether a stored reference's passage is still in the book, and where.
    pub async fn find(&self, reference: &CitedText) -> FoundReference {
        let in_index = async { find_reference(self.loader.as_ref()?, reference).await };
        in_index.await.or_else(|| self.retrieved_figures.find(reference)).unwrap_or_default()
    }

    /// Looks for a newer deploy, and keeps the encoder's files off the link until the result is dropped.
    async fn make_ready(&self, max_age_ms: f64, call: &Call) -> Option<Permit<'_>> {
        let loader = self.own_index()?;
        let priority = loader.take_priority();
        unless_aborted(&call.signal(), loader.revalidate(max_age_ms)).await;
        Some(priority)
    }

    /// The index, unless the application searches in its place.
    fn own_index(&self) -> Option<&Rc<Loader>> {
        if self.has_retriever { None } else { self.loader.as_ref() }
    }

    fn retriever<'a>(&'a self, call: &'a Call) -> BookRetriever<'a> {
        BookRetriever::new(self.loader.as_ref(), self.has_retriever.then_some(&self.retrieved_figures), call)
    }

    /// Reads the index, even if the application searches in its place.
    fn index_reader<'a>(&'a self, call: &'a Call) -> Result<BookRetriever<'a>, Problem> {
        let missing =
            || Problem::new(code::INVALID_OPTION, "Only an index has pages to read. Open the book with options.index.");
        Ok(BookRetriever::new(Some(self.loader.as_ref().ok_or_else(missing)?), None, call))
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
        // What a question means depends on the stems of its words.
        if let Some(loader) = &self.loader {
            _ = call.unless_stopped(loader.load_stemmer(&loader.edition())).await;
        }
        let on_progress = |progress: Progress| {
            if matches!(progress, Progress::Turn { turn } if turn.state == State::Processing) {
                priority.take();
            }
            call.report(&progress);
        };
        let mut settings = self.settings.clone();
        if model.as_ref().and_then(BookModel::endpoint).is_some_and(|endpoint| !is_local_server(endpoint)) {
            settings.prompt.max_context_chars = settings.prompt.max_context_chars.or(self.hosted_context_chars);
        }
        work(Pipeline {
            retriever: &self.retriever(call),
            model: model.as_ref(),
            planning: planning(self.planner, model.as_ref(), call),
            history: &self.history,
            clock: &BrowserClock,
            settings: &settings,
            on_progress: &on_progress,
        })
        .await
    }
}

/// Who plans the searches while `model` answers.
fn planning<'a>(planner: Planner, model: Option<&BookModel>, call: &'a Call) -> Planning<'a> {
    match (planner, model) {
        (Planner::Function, _) => Planning::Own(call),
        (Planner::Model, Some(_)) | (Planner::Auto, Some(BookModel::Endpoint(..))) => Planning::Model,
        _ => Planning::Off,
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
