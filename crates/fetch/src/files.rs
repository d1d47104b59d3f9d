//! Gives an index its files: from memory, or from a folder by way of the cache.

use std::cell::RefCell;
use std::rc::Rc;

use askbook_core::{FileEntry, FileRole, FileSource, MANIFEST_NAME, MemoryFiles, ReadError, check_file};
use js_sys::Function;
use web_sys::{RequestCache, Url};

use crate::cache::FileCache;
use crate::download::Download;
use crate::traffic::Traffic;

/// Where an index has its files.
pub enum IndexFiles {
    /// It was built at run time.
    Memory(MemoryFiles),
    /// With the manifest that was read from it.
    Folder(Rc<Folder>, Vec<u8>),
}

impl FileSource for IndexFiles {
    async fn read(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        match self {
            Self::Memory(files) => files.read(path).await,
            Self::Folder(_, manifest) if path == MANIFEST_NAME => Ok(manifest.clone()),
            Self::Folder(folder, _) => Box::pin(folder.read(path)).await,
        }
    }
}

/// The files that load in the background, and how much of each has come.
struct Background {
    files: Vec<(FileEntry, usize)>,
    on_progress: Box<dyn Fn(usize)>,
}

/// Where an index is served.
pub struct Folder {
    /// Absolute, and ending in `/`.
    url: String,
    file_reader: Option<Function>,
    cache: Option<FileCache>,
    /// Orders its downloads.
    pub traffic: Traffic,
    background: RefCell<Option<Background>>,
}

impl Folder {
    /// The folder at `url`. `file_reader` takes a `file:` address and resolves to its bytes; only Node has one.
    pub async fn new(url: &str, file_reader: Option<Function>) -> Rc<Self> {
        let cache = if url.starts_with("http") { FileCache::open().await } else { None };
        Rc::new(Self {
            url: url.into(),
            file_reader,
            cache,
            traffic: Traffic::default(),
            background: RefCell::default(),
        })
    }

    pub(crate) fn url(&self) -> &str {
        &self.url
    }

    /// The manifest as the server now has it. It is the one file that can change.
    pub(crate) async fn manifest(&self, cache: RequestCache) -> Result<Vec<u8>, ReadError> {
        let url = self.url_of(MANIFEST_NAME);
        Download { url: &url, cache, is_background: false, on_progress: &drop }.run(self.file_reader.as_ref()).await
    }

    /// The manifest of the last visit, for when the server is out of reach.
    pub(crate) async fn cached_manifest(&self) -> Option<Vec<u8>> {
        self.cache.as_ref()?.get(&self.url_of(MANIFEST_NAME)).await
    }

    /// Keeps the manifest of an index that opened, and drops the files of the ones before it.
    pub(crate) async fn cache_manifest(&self, manifest: &[u8], paths: Vec<String>) {
        let Some(cache) = &self.cache else { return };
        if self.cached_manifest().await.as_deref() != Some(manifest) {
            let urls: Vec<String> =
                paths.iter().map(String::as_str).chain([MANIFEST_NAME]).map(|path| self.url_of(path)).collect();
            cache.keep_only(&self.url, &urls).await;
            cache.put(&self.url_of(MANIFEST_NAME), manifest).await;
        }
    }

    /// Whether all of the `files` that have this role can be read with no download.
    pub async fn has_cached(&self, files: Vec<(FileRole, FileEntry)>, role: FileRole) -> bool {
        for (_, file) in files.iter().filter(|(its_role, _)| *its_role == role) {
            match &self.cache {
                Some(cache) if cache.has(&self.url_of(&file.path)).await => {}
                _ => return false,
            }
        }
        true
    }

    /// From now on `files` give way to all others, and `on_progress` is told what percentage of them has come.
    pub fn load_in_background(&self, files: Vec<FileEntry>, on_progress: Box<dyn Fn(usize)>) {
        self.background
            .replace(Some(Background { files: files.into_iter().map(|file| (file, 0)).collect(), on_progress }));
    }

    async fn read(&self, path: &str) -> Result<Vec<u8>, ReadError> {
        let url = self.url_of(path);
        let on_progress = |bytes| self.report(path, bytes);
        if let Some(cache) = &self.cache
            && let Some(bytes) = cache.get(&url).await
            && check_file(path, &bytes).is_ok()
        {
            on_progress(bytes.len());
            return Ok(bytes);
        }
        let is_background =
            self.background.borrow().iter().flat_map(|background| &background.files).any(|(file, _)| file.path == path);
        let permit = if is_background { self.traffic.background().await } else { self.traffic.urgent() };
        let mut bytes = Vec::new();
        // The browser's own cache may hold a damaged copy for a year, so the second attempt goes past it.
        for cache in [RequestCache::Default, RequestCache::Reload] {
            bytes = match (Download { url: &url, cache, is_background, on_progress: &on_progress })
                .run(self.file_reader.as_ref())
                .await
            {
                Err(ReadError::NotFound) if cache == RequestCache::Default => continue,
                outcome => outcome?,
            };
            if check_file(path, &bytes).is_ok() {
                drop(permit);
                if let Some(cache) = &self.cache {
                    cache.put(&url, &bytes).await;
                }
                on_progress(bytes.len());
                break;
            }
        }
        // Damaged bytes are passed on uncached, and the index names what is wrong with them.
        Ok(bytes)
    }

    fn report(&self, path: &str, bytes: usize) {
        let Some(Background { files, on_progress }) = &mut *self.background.borrow_mut() else { return };
        let Some((file, loaded)) = files.iter_mut().find(|(file, _)| file.path == path) else { return };
        *loaded = bytes.clamp(*loaded, file.bytes as usize);
        let (loaded, total) = files
            .iter()
            .fold((0, 1), |(loaded, total), (file, bytes)| (loaded + *bytes as u64, total + u64::from(file.bytes)));
        on_progress((100 * loaded / total) as usize);
    }

    fn url_of(&self, path: &str) -> String {
        Url::new_with_base(path, &self.url).map_or_else(|_| format!("{}{path}", self.url), |url| url.href())
    }
}
