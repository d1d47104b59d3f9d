//! Follows the index that a folder holds from one deploy to the next.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use askbook_core::{Index, MANIFEST_NAME, ReadError};
use askbook_protocol::{IndexError, Problem};
use js_sys::Date;
use wasm_bindgen_futures::spawn_local;
use web_sys::RequestCache;

use crate::files::{Folder, IndexFiles};
use crate::time::timeout;

/// Searches come letter by letter, so they look for a newer deploy only this often.
pub const SEARCH_MAX_AGE_MS: f64 = 60_000.0;

/// How long a call waits to learn whether the site has been deployed again.
const REVALIDATION_TIMEOUT_MS: u32 = 1500;

/// A first call that comes this soon has been waiting for the book to open, and need not ask for the manifest again.
const JUST_OPENED_MS: f64 = 500.0;

/// What the server now holds cannot be known, or cannot be opened.
pub struct Unreachable;

/// The latest index that is known to be in a folder.
pub struct ServedIndex {
    /// Where it is.
    pub folder: Rc<Folder>,
    current: RefCell<Rc<Index<IndexFiles>>>,
    /// When the server was last asked for its manifest.
    checked_at: Cell<f64>,
    has_been_called: Cell<bool>,
}

impl ServedIndex {
    /// Opens what `folder` now holds or, if it is out of reach, what it held on the last visit.
    /// A manifest that has just been `fetched` is tried first.
    pub async fn open(folder: Rc<Folder>, fetched: Option<Vec<u8>>) -> Result<Self, Problem> {
        let manifest = match fetched {
            Some(manifest) => manifest,
            None => latest_manifest(&folder, RequestCache::NoCache).await?,
        };
        let index = match open_index(&folder, manifest).await {
            Err(error @ IndexError::Unreachable { .. }) => return Err(error.into()),
            // A deploy may have come between the manifest and the catalog, or the browser's copy may be damaged.
            Err(_) => open_index(&folder, latest_manifest(&folder, RequestCache::Reload).await?).await?,
            Ok(index) => index,
        };
        let checked_at = Cell::new(Date::now());
        Ok(Self { folder, current: RefCell::new(index), checked_at, has_been_called: Cell::new(false) })
    }

    /// The index that `folder` holds at this moment, and never that of the last visit.
    pub async fn open_as_served(folder: Rc<Folder>) -> Result<Rc<Index<IndexFiles>>, Problem> {
        Ok(open_index(&folder, served_manifest(&folder, RequestCache::NoCache).await?).await?)
    }

    /// The index, as last seen.
    pub fn current(&self) -> Rc<Index<IndexFiles>> {
        self.current.borrow().clone()
    }

    /// Runs `work` on the index, and again on its successor if a deploy has taken its files away.
    pub async fn read<T>(&self, work: impl AsyncFn(Rc<Index<IndexFiles>>) -> Result<T, Problem>) -> Result<T, Problem> {
        let mut may_retry = true;
        loop {
            let index = self.current();
            match work(index.clone()).await {
                Err(problem) if may_retry && self.has_moved_on(&index, &problem).await => may_retry = false,
                outcome => return outcome,
            }
        }
    }

    /// Whether `problem` came of a deploy that has replaced `stale`. If so, the new index is now the current one.
    pub async fn has_moved_on(&self, stale: &Rc<Index<IndexFiles>>, problem: &Problem) -> bool {
        // Hosts answer for a removed file in many ways.
        if !problem.code.starts_with("index_") {
            return false;
        }
        _ = self.replace(stale, u32::MAX).await;
        !self.is_current(stale)
    }

    /// Looks for a newer deploy, unless that was done within `max_age_ms`. Cached files alone would never show one.
    pub async fn revalidate(&self, max_age_ms: f64) {
        let max_age_ms = if self.has_been_called.replace(true) { max_age_ms } else { max_age_ms.max(JUST_OPENED_MS) };
        if Date::now() - self.checked_at.get() >= max_age_ms {
            _ = self.replace(&self.current(), REVALIDATION_TIMEOUT_MS).await;
        }
    }

    /// Moves to the index that the server holds at this moment, however long that takes.
    pub async fn refresh(&self) -> Result<(), Unreachable> {
        self.replace(&self.current(), u32::MAX).await
    }

    /// Whether no later index than this one is known.
    pub fn is_current(&self, index: &Rc<Index<IndexFiles>>) -> bool {
        Rc::ptr_eq(index, &self.current.borrow())
    }

    /// Replaces `stale` if the folder now holds another index. The manifest has `timeout_ms` to come.
    async fn replace(&self, stale: &Rc<Index<IndexFiles>>, timeout_ms: u32) -> Result<(), Unreachable> {
        self.checked_at.set(Date::now());
        if !self.is_current(stale) {
            return Ok(());
        }
        let manifest = timeout(timeout_ms, self.folder.manifest(RequestCache::NoCache)).await;
        let manifest = manifest.and_then(Result::ok).ok_or(Unreachable)?;
        if matches!(stale.source(), IndexFiles::Folder(_, known) if *known == manifest) {
            return Ok(());
        }
        let successor = open_index(&self.folder, manifest).await.map_err(|_| Unreachable)?;
        // Another call may have got here first.
        if self.is_current(stale) {
            self.current.replace(successor);
        }
        Ok(())
    }
}

async fn served_manifest(folder: &Folder, cache: RequestCache) -> Result<Vec<u8>, IndexError> {
    let file = format!("{}{MANIFEST_NAME}", folder.url());
    folder.manifest(cache).await.map_err(|error| match error {
        ReadError::NotFound => IndexError::Missing { file },
        ReadError::Failed(reason) => IndexError::Unreachable { file, reason },
    })
}

/// The server's manifest or, if the server is out of reach, that of the last visit.
async fn latest_manifest(folder: &Folder, cache: RequestCache) -> Result<Vec<u8>, IndexError> {
    match served_manifest(folder, cache).await {
        Err(error @ IndexError::Unreachable { .. }) => folder.cached_manifest().await.ok_or(error),
        outcome => outcome,
    }
}

async fn open_index(folder: &Rc<Folder>, manifest: Vec<u8>) -> Result<Rc<Index<IndexFiles>>, IndexError> {
    let index = Index::open(IndexFiles::Folder(folder.clone(), manifest.clone())).await?;
    let (folder, paths) = (folder.clone(), index.files().into_iter().map(|(_, file)| file.path).collect());
    spawn_local(async move { folder.cache_manifest(&manifest, paths).await });
    Ok(Rc::new(index))
}
