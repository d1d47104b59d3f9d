//! Keeps downloaded files in Cache Storage for the next visit. Every failure here only costs a download.
//!
//! All the indexes of an origin use one cache, because they may share an encoder's files.

use js_sys::{Array, Promise, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Cache, CacheStorage, Response};

use crate::js;
use crate::time::timeout;

const NAME: &str = "askbook-files";
/// Added to an index's address to name the list of its files.
const LIST: &str = "?askbook-files";
/// A cache that takes longer is treated as absent.
const TIMEOUT_MS: u32 = 5000;

/// Files by their full address.
#[derive(Clone)]
pub struct FileCache(Cache);

impl FileCache {
    /// The cache, unless the page is not secure or its storage is blocked.
    pub async fn open() -> Option<Self> {
        let caches = js::get(&js_sys::global(), "caches");
        let caches: CacheStorage = caches.is_object().then(|| caches.unchecked_into())?;
        Some(Self(settle(caches.open(NAME)).await?.unchecked_into()))
    }

    pub async fn has(&self, url: &str) -> bool {
        settle(self.0.match_with_str(url)).await.is_some()
    }

    pub async fn get(&self, url: &str) -> Option<Vec<u8>> {
        let response: Response = settle(self.0.match_with_str(url)).await?.unchecked_into();
        Some(Uint8Array::new(&settle(response.array_buffer().ok()?).await?).to_vec())
    }

    pub async fn put(&self, url: &str, bytes: &[u8]) {
        if let Ok(response) = Response::new_with_opt_buffer_source(Some(&Uint8Array::from(bytes))) {
            settle(self.0.put_with_str(url, &response)).await;
        }
    }

    /// Records the files that the index in `folder` now has, and drops every file that no index has.
    pub async fn keep_only(&self, folder: &str, urls: &[String]) {
        let (list_url, list) = (format!("{folder}{LIST}"), urls.join("\n"));
        self.put(&list_url, list.as_bytes()).await;
        let Some(requests) = settle(self.0.keys()).await else { return };
        let requests = requests.unchecked_into::<Array>().into_iter();
        let cached: Vec<String> = requests.filter_map(|request| js::get(&request, "url").as_string()).collect();
        let mut wanted = list;
        for other in cached.iter().filter(|url| url.ends_with(LIST) && **url != list_url) {
            let Some(list) = self.get(other).await else { return };
            wanted = format!("{wanted}\n{}", String::from_utf8_lossy(&list));
        }
        for url in cached.iter().filter(|url| !url.ends_with(LIST) && !wanted.split('\n').any(|wanted| wanted == *url))
        {
            settle(self.0.delete_with_str(url)).await;
        }
    }
}

/// What `promise` gives, unless it fails, hangs or gives nothing.
async fn settle(promise: Promise) -> Option<JsValue> {
    timeout(TIMEOUT_MS, JsFuture::from(promise)).await?.ok().filter(|value| !value.is_undefined())
}
