//! A book's index as it is served: loaded in steps, cached, and replaced when the site is deployed again.

mod cache;
mod download;
mod edition;
mod files;
mod policy;
mod qdrant;
mod traffic;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use askbook_core::{FileRole, Index, SearchOptions};
use askbook_engine::Found;
use askbook_protocol::{Announcement, EncoderLoading, EncoderState, Problem, QdrantCollection, SearchResult};
pub use edition::{BookEncoder, Edition};
use edition::{OutOfReach, concerns_files};
pub use files::{Folder, IndexFiles};
use js_sys::{Date, Promise};
pub use policy::{EncoderPolicy, Thrift};
pub use traffic::Permit;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::{JsFuture, future_to_promise};

use super::application::Application;
use super::status::StatusBoard;

/// How long searches leave a failed encoder alone before they try it again.
const RETRY_AFTER_MS: f64 = 30_000.0;

/// How long a question waits to learn whether the site has been deployed again.
const CATCH_UP_MS: u32 = 1500;

/// A first call that comes this soon has been waiting for the book to open, and need not ask for the manifest again.
const JUST_OPENED_MS: f64 = 500.0;

/// Searches a served index.
pub struct Loader {
    folder: Rc<Folder>,
    edition: RefCell<Rc<Edition>>,
    policy: EncoderPolicy,
    needs_consent: bool,
    /// Where the vectors and postings are, if they are not to be downloaded.
    pub qdrant: Option<QdrantCollection>,
    /// Whether the encoder has been asked for, so that a new edition should load its own.
    wants_encoder: Cell<bool>,
    loading: RefCell<Option<Promise>>,
    retry_at: Cell<f64>,
    /// When the server was last asked for its manifest.
    checked_at: Cell<f64>,
    has_been_called: Cell<bool>,
    status: Rc<StatusBoard>,
    application: Application,
}

impl Loader {
    /// Reads the `manifest`, unless that is given, and the catalog, after which keywords work.
    pub async fn open(
        url: &str,
        manifest: Option<String>,
        policy: EncoderPolicy,
        qdrant: Option<QdrantCollection>,
        status: Rc<StatusBoard>,
        application: Application,
    ) -> Result<Rc<Self>, Problem> {
        let folder = Folder::new(url, application.clone()).await;
        let edition = Edition::open(&folder, manifest.map(String::into_bytes)).await?;
        let needs_consent = match policy.thrift {
            Thrift::NewEncoder => !folder.has_cached(edition.index.files(), FileRole::Encoder).await,
            thrift => thrift == Thrift::Everything,
        };
        let edition = RefCell::new(Rc::new(edition));
        let (wants_encoder, loading, retry_at, has_been_called) = Default::default();
        let checked_at = Cell::new(Date::now());
        let loader = Rc::new(Self {
            folder,
            edition,
            policy,
            needs_consent,
            qdrant,
            wants_encoder,
            loading,
            retry_at,
            checked_at,
            has_been_called,
            status,
            application,
        });
        loader.introduce_edition();
        Ok(loader)
    }

    pub fn edition(&self) -> Rc<Edition> {
        self.edition.borrow().clone()
    }

    /// Until the result is dropped, no file starts to load in the background.
    pub fn take_priority(&self) -> Permit<'_> {
        self.folder.traffic.urgent()
    }

    /// Searches with what has loaded so far.
    pub async fn search(self: &Rc<Self>, question: &str, options: &SearchOptions) -> Result<Found, Problem> {
        let mut may_refresh = true;
        loop {
            let edition = self.edition();
            let outcome = self.search_in(&edition, question, options, edition.encoder.get()).await;
            let problem = outcome.as_ref().map_or_else(Some, |result| result.notice.as_ref());
            if problem.is_some_and(concerns_files) && std::mem::take(&mut may_refresh) && self.refresh(&edition).await {
                continue;
            }
            let mut result = outcome?;
            result.notice = result.notice.or_else(|| self.status.encoder_problem());
            let is_automatic = self.policy.loading != EncoderLoading::Manual && !self.needs_consent;
            if is_automatic && Date::now() >= self.retry_at.get() {
                self.start_loading();
            }
            return Ok(Found { result, index_version: edition.index.manifest().version.clone() });
        }
    }

    /// Searches without the encoder, and does not start its download.
    pub async fn search_keywords(&self, question: &str, options: &SearchOptions) -> Result<SearchResult, Problem> {
        self.search_in(&self.edition(), question, options, None).await
    }

    async fn search_in(
        &self,
        Edition { index, .. }: &Edition,
        question: &str,
        options: &SearchOptions,
        encoder: Option<&BookEncoder>,
    ) -> Result<SearchResult, Problem> {
        match &self.qdrant {
            Some(place) => qdrant::search().await?(place, index, question, options, encoder).await,
            None => Ok(index.search(question, options, encoder).await?),
        }
    }

    /// Runs `work` on the index, and again on its successor if a deploy has taken its files away.
    pub async fn read<T>(
        self: &Rc<Self>,
        work: impl AsyncFn(&Index<IndexFiles>) -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        let mut may_refresh = true;
        loop {
            let edition = self.edition();
            let outcome = work(&edition.index).await;
            if !(outcome.is_err() && std::mem::take(&mut may_refresh) && self.refresh(&edition).await) {
                return outcome;
            }
        }
    }

    /// Looks for a newer deploy, unless that was done within `max_age_ms`. Cached files alone would never show one.
    pub async fn catch_up(self: &Rc<Self>, max_age_ms: f64) {
        let max_age_ms = if self.has_been_called.replace(true) { max_age_ms } else { max_age_ms.max(JUST_OPENED_MS) };
        if Date::now() - self.checked_at.get() >= max_age_ms {
            _ = self.move_on(&self.edition(), CATCH_UP_MS).await;
        }
    }

    /// The edition that the server has just said it holds.
    pub async fn served_edition(self: &Rc<Self>) -> Result<Rc<Edition>, OutOfReach> {
        self.move_on(&self.edition(), u32::MAX).await?;
        Ok(self.edition())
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

    /// Moves on from `stale` if the site has been deployed since it was opened, and says whether it did.
    async fn refresh(self: &Rc<Self>, stale: &Rc<Edition>) -> bool {
        _ = self.move_on(stale, u32::MAX).await;
        !Rc::ptr_eq(stale, &self.edition.borrow())
    }

    async fn move_on(self: &Rc<Self>, stale: &Rc<Edition>, patience_ms: u32) -> Result<(), OutOfReach> {
        let is_current = || Rc::ptr_eq(stale, &self.edition.borrow());
        self.checked_at.set(Date::now());
        if is_current()
            && let Some(successor) = stale.successor(&self.folder, patience_ms).await?
            && is_current()
        {
            self.edition.replace(Rc::new(successor));
            self.introduce_edition();
        }
        Ok(())
    }

    fn introduce_edition(self: &Rc<Self>) {
        let edition = self.edition();
        self.application.announce(Announcement::Info(&edition.info()));
        let state = match edition.index.manifest().encoder {
            None => EncoderState::None,
            Some(_) if self.wants_encoder.get() => EncoderState::Loading,
            Some(_) if self.needs_consent => EncoderState::Waiting,
            Some(_) => EncoderState::Idle,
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
        if self.loading.borrow().is_none()
            && edition.index.manifest().encoder.is_some()
            && edition.encoder.get().is_none()
        {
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
        loop {
            let edition = self.edition();
            let outcome = self.load(&edition).await;
            if outcome.as_ref().is_err_and(concerns_files) && std::mem::take(&mut may_refresh) {
                self.refresh(&edition).await;
            }
            if !Rc::ptr_eq(&edition, &self.edition.borrow()) {
                continue;
            }
            return match outcome {
                Ok(state) => self.status.set_encoder(state, None),
                Err(problem) => {
                    self.retry_at.set(Date::now() + RETRY_AFTER_MS);
                    self.status.set_encoder(EncoderState::Failed, Some(problem));
                }
            };
        }
    }

    async fn load(&self, edition: &Edition) -> Result<EncoderState, Problem> {
        let needs_vectors = self.qdrant.is_none();
        let is_needed = |role| role == FileRole::Encoder || (role == FileRole::Vectors && needs_vectors);
        let files = edition.index.files().into_iter().filter(|&(role, _)| is_needed(role)).map(|(_, file)| file);
        let status = self.status.clone();
        self.folder.load_in_background(files.collect(), Box::new(move |percent| status.set_progress(percent)));
        if needs_vectors {
            edition.index.load_vectors().await?;
        }
        let Some(encoder) = edition.load_encoder(self.policy.service.clone()).await? else {
            return Ok(EncoderState::None);
        };
        let _ = edition.encoder.set(encoder);
        Ok(EncoderState::Ready)
    }
}
