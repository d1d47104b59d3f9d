//! Searches a served index, and loads its encoder in the background.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use askbook_core::{FileRole, Index, Manifest, WeightedQuery};
use askbook_fetch::{Folder, IndexFiles, Permit, ServedIndex, Unreachable};
use askbook_protocol::{
    Announcement, BookInfo, EncoderLoading, EncoderState, LookupResult, Problem, QdrantCollection, RankingOptions,
    SearchResult,
};
use js_sys::{Date, Promise};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::{JsFuture, future_to_promise};

use crate::application::Application;
use crate::embedder::{BookEncoder, load_encoder};
use crate::extras::Extras;
use crate::policy::{Consent, EncoderPolicy};
use crate::qdrant::{QdrantSearch, is_outage};
use crate::status::StatusBoard;

/// How long searches leave a failed encoder alone before they try it again.
const RETRY_AFTER_MS: f64 = 30_000.0;

/// One version of a book's index, with its encoder once that has loaded.
pub struct Edition {
    pub index: Rc<Index<IndexFiles>>,
    pub encoder: OnceCell<BookEncoder>,
}

impl Edition {
    fn latest(served: &ServedIndex) -> Rc<Self> {
        Rc::new(Self { index: served.current(), encoder: OnceCell::new() })
    }
}

pub struct Loader {
    /// The address of the index's folder.
    pub url: String,
    /// Whether the history is named apart from that address, so that other indexes may share it.
    pub shares_history: bool,
    served: ServedIndex,
    /// The one that the application was last told of.
    edition: RefCell<Rc<Edition>>,
    policy: EncoderPolicy,
    needs_consent: bool,
    /// Where the vectors and postings are, if they are not to be downloaded.
    qdrant: Option<QdrantSearch>,
    /// Whether the encoder has been asked for, so that a new edition should load its own.
    wants_encoder: Cell<bool>,
    loading: RefCell<Option<Promise>>,
    retry_at: Cell<f64>,
    status: Rc<StatusBoard>,
    pub application: Application,
}

impl Loader {
    /// Reads the `manifest`, unless that is given, and the catalog, after which keywords work.
    pub async fn open(
        url: &str,
        shares_history: bool,
        manifest: Option<String>,
        policy: EncoderPolicy,
        qdrant: Option<QdrantCollection>,
        status: Rc<StatusBoard>,
        application: Application,
    ) -> Result<Rc<Self>, Problem> {
        let folder = Folder::new(url, application.file_reader()).await;
        let served = ServedIndex::open(folder, manifest.map(String::into_bytes)).await?;
        let edition = Edition::latest(&served);
        Extras::load_stemmer(&edition.index.manifest().language, &application).await?;
        let needs_consent = match policy.consent {
            Consent::Never => false,
            Consent::UnlessCached => !served.folder.has_cached(edition.index.files(), FileRole::Encoder).await,
            Consent::Always => true,
        };
        let loader = Rc::new(Self {
            url: url.into(),
            shares_history,
            served,
            edition: RefCell::new(edition),
            policy,
            needs_consent,
            qdrant: qdrant.map(QdrantSearch::new),
            wants_encoder: Cell::default(),
            loading: RefCell::default(),
            retry_at: Cell::default(),
            status,
            application,
        });
        loader.announce_edition();
        Ok(loader)
    }

    /// The latest edition that is known. If that is a new one, the application is told.
    pub fn edition(self: &Rc<Self>) -> Rc<Edition> {
        if !self.served.is_current(&self.edition.borrow().index) {
            self.edition.replace(Edition::latest(&self.served));
            self.announce_edition();
        }
        self.edition.borrow().clone()
    }

    /// Until the result is dropped, no file starts to load in the background.
    pub fn take_priority(&self) -> Permit<'_> {
        self.served.folder.traffic.urgent()
    }

    /// Looks for a newer deploy, unless that was done within `max_age_ms`.
    pub async fn revalidate(self: &Rc<Self>, max_age_ms: f64) {
        self.served.revalidate(max_age_ms).await;
        self.edition();
    }

    /// The edition that the server has just said it holds.
    pub async fn served_edition(self: &Rc<Self>) -> Result<Rc<Edition>, Unreachable> {
        self.served.refresh().await?;
        Ok(self.edition())
    }

    /// A deploy may have changed the book's language.
    pub async fn load_stemmer(&self, edition: &Edition) -> Result<(), Problem> {
        Extras::load_stemmer(&edition.index.manifest().language, &self.application).await
    }

    /// Runs `work` on the edition, and again on its successor if a deploy has taken its files away.
    pub async fn read<T>(self: &Rc<Self>, work: impl AsyncFn(&Edition) -> Result<T, Problem>) -> Result<T, Problem> {
        let on_edition = async |_| {
            let edition = self.edition();
            self.load_stemmer(&edition).await?;
            work(&edition).await
        };
        self.served.read(on_edition).await
    }

    /// The edition that has replaced `stale`, if `problem` came of that.
    pub async fn successor(self: &Rc<Self>, stale: &Edition, problem: &Problem) -> Option<Rc<Edition>> {
        self.served.has_moved_on(&stale.index, problem).await.then(|| self.edition())
    }

    /// Searches `edition` with what has loaded so far.
    pub async fn search(
        self: &Rc<Self>,
        edition: &Edition,
        queries: &[WeightedQuery],
        ranking: &RankingOptions,
    ) -> Result<SearchResult, Problem> {
        self.load_stemmer(edition).await?;
        let mut result = self.search_in(edition, queries, ranking).await?;
        // The encoder's files may be gone too, and then the search starts again like any other that failed.
        if let Some(notice) = &result.notice
            && self.served.has_moved_on(&edition.index, notice).await
        {
            return Err(notice.clone());
        }
        result.notice = result.notice.or_else(|| self.status.encoder_problem());
        let is_automatic = self.policy.loading != EncoderLoading::Manual && !self.needs_consent;
        if is_automatic && Date::now() >= self.retry_at.get() {
            self.start_loading();
        }
        Ok(result)
    }

    /// Whether a search does without Qdrant and an embedding service.
    pub fn searches_locally(self: &Rc<Self>) -> bool {
        let edition = self.edition();
        self.qdrant.is_none() && edition.index.manifest().encoder.as_ref().is_none_or(|it| it.remote.is_none())
    }

    /// Serves a search box. It needs no encoder, and does not start its download.
    pub async fn lookup(self: &Rc<Self>, text: &str, ranking: &RankingOptions) -> Result<LookupResult, Problem> {
        let look_up = async |Edition { index, .. }: &Edition| {
            let mut notice = None;
            if let Some(qdrant) = &self.qdrant
                && !text.trim().is_empty()
            {
                match qdrant.search(index, &[text.into()], ranking, None, true).await {
                    Err(problem) if is_outage(&problem) => notice = Some(problem),
                    outcome => return outcome.map(LookupResult::from),
                }
            }
            let mut result = index.lookup(text, ranking).await?;
            result.found.notice = notice;
            Ok(result)
        };
        self.read(look_up).await
    }

    async fn search_in(
        &self,
        Edition { index, encoder }: &Edition,
        queries: &[WeightedQuery],
        ranking: &RankingOptions,
    ) -> Result<SearchResult, Problem> {
        let (mut encoder, mut notice) = (encoder.get(), None);
        if let Some(qdrant) = &self.qdrant {
            match qdrant.search(index, queries, ranking, encoder, false).await {
                // With the encoder, the index would download the vectors that Qdrant is there to spare the reader.
                Err(problem) if is_outage(&problem) => (encoder, notice) = (None, Some(problem)),
                outcome => return outcome,
            }
        }
        let mut result = index.search(queries, ranking, encoder).await?;
        result.notice = notice.or(result.notice);
        Ok(result)
    }

    /// Loads the vectors and the encoder. Where that needs the reader's consent, it takes `force`.
    pub async fn load_encoder(self: &Rc<Self>, force: bool) -> Result<(), Problem> {
        if self.needs_consent && !force && !self.wants_encoder.get() {
            return Ok(());
        }
        if let Some(loading) = self.start_loading() {
            let _ = JsFuture::from(loading).await;
        }
        self.status.encoder_problem().map_or(Ok(()), Err)
    }

    /// The vectors of a service are of no use until the index or the page gives its address.
    fn has_encoder(&self, edition: &Edition) -> bool {
        let Some(encoder) = &edition.index.manifest().encoder else { return false };
        self.policy.service.is_some() || encoder.remote.as_ref().is_none_or(|remote| remote.endpoint.is_some())
    }

    fn announce_edition(self: &Rc<Self>) {
        let edition = self.edition();
        self.application.announce(Announcement::Info(&info(edition.index.manifest())));
        let state = match self.has_encoder(&edition) {
            false => EncoderState::None,
            true if self.wants_encoder.get() => EncoderState::Loading,
            true if self.needs_consent => EncoderState::Waiting,
            true => EncoderState::Idle,
        };
        self.status.set_encoder(state, None);
        if self.wants_encoder.get() {
            self.start_loading();
        }
    }

    /// The load that is under way, which starts now if one is needed. It outlives the call that started it.
    fn start_loading(self: &Rc<Self>) -> Option<Promise> {
        self.wants_encoder.set(true);
        let edition = self.edition();
        if self.loading.borrow().is_none() && self.has_encoder(&edition) && edition.encoder.get().is_none() {
            self.status.set_encoder(EncoderState::Loading, None);
            let loader = self.clone();
            self.loading.replace(Some(future_to_promise(async move {
                loader.load_until_current().await;
                loader.loading.take();
                Ok(JsValue::UNDEFINED)
            })));
        }
        self.loading.borrow().clone()
    }

    async fn load_until_current(self: &Rc<Self>) {
        let mut may_refresh = true;
        let outcome = loop {
            let edition = self.edition();
            let outcome = self.load(&edition).await;
            if let Err(problem) = &outcome
                && std::mem::take(&mut may_refresh)
            {
                self.served.has_moved_on(&edition.index, problem).await;
            }
            if self.served.is_current(&edition.index) {
                break outcome;
            }
        };
        match outcome {
            Ok(state) => self.status.set_encoder(state, None),
            Err(problem) => {
                self.retry_at.set(Date::now() + RETRY_AFTER_MS);
                self.status.set_encoder(EncoderState::Failed, Some(problem));
            }
        }
    }

    async fn load(&self, Edition { index, encoder }: &Edition) -> Result<EncoderState, Problem> {
        let needs_vectors = self.qdrant.is_none();
        let is_needed = |role| role == FileRole::Encoder || (role == FileRole::Vectors && needs_vectors);
        let files = index.files().into_iter().filter(|&(role, _)| is_needed(role)).map(|(_, file)| file);
        let (folder, status) = (&self.served.folder, self.status.clone());
        folder.load_in_background(files.collect(), Box::new(move |percent| status.set_progress(percent)));
        if needs_vectors {
            index.load_vectors().await?;
        }
        // The encoder's wasm comes next, and like its files it waits for a question's.
        drop(folder.traffic.background().await);
        let Some(loaded) = load_encoder(index, self.policy.service.clone(), &self.application).await? else {
            return Ok(EncoderState::None);
        };
        let _ = encoder.set(loaded);
        Ok(EncoderState::Ready)
    }
}

fn info(manifest: &Manifest) -> BookInfo {
    BookInfo {
        version: manifest.version.clone(),
        language: manifest.language.clone(),
        documents: manifest.documents,
        passages: manifest.passages,
        model: manifest.encoder.as_ref().map(|encoder| encoder.model.clone()),
        embeddings_endpoint: manifest.encoder.as_ref().and_then(|encoder| encoder.remote.as_ref()?.endpoint.clone()),
        indexed_at: manifest.indexed_at.map(|seconds| seconds as f64 * 1000.0),
        llms: manifest.llms.clone(),
        topics: manifest.topics.clone(),
    }
}
