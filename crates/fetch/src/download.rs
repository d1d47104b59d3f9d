//! Fetches one file, over HTTP or, in Node, from the disk.

use askbook_core::ReadError;
use gloo_net::http::Request;
use js_sys::{Function, Promise, Uint8Array};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortController, ReadableStreamDefaultReader, RequestCache, RequestInit};

use crate::js;
use crate::time::timeout;

/// A download that brings no byte for this long has stalled.
const STALL_MS: u32 = 30_000;
/// Far above any file of an index. It keeps a wrong address from filling the memory.
const MAX_BYTES: usize = 512 << 20;

/// Cancels the request when a download is dropped or fails.
struct AbortOnDrop(Option<AbortController>);

impl Drop for AbortOnDrop {
    fn drop(&mut self) {
        self.0.iter().for_each(AbortController::abort);
    }
}

/// One file to fetch.
pub struct Download<'a> {
    pub url: &'a str,
    /// How far the browser's own cache is trusted.
    pub cache: RequestCache,
    /// Whether other requests should go first.
    pub is_background: bool,
    /// Is told how many bytes have arrived so far.
    pub on_progress: &'a dyn Fn(usize),
}

impl Download<'_> {
    /// `file_reader` takes a `file:` address and resolves to its bytes. Only Node has one.
    pub async fn run(&self, file_reader: Option<&Function>) -> Result<Vec<u8>, ReadError> {
        if self.url.starts_with("file:") {
            return read_file(self.url, file_reader).await;
        }
        let controller = AbortController::new().map_err(thrown)?;
        let priority = if self.is_background { "low" } else { "high" };
        let init: RequestInit = js::object("priority", &priority.into()).unchecked_into();
        init.set_cache(self.cache);
        init.set_signal(Some(&controller.signal()));
        let mut abort = AbortOnDrop(Some(controller));
        let request = web_sys::Request::new_with_str_and_init(self.url, &init).map_err(thrown)?;
        // A browser gives no reason for a failed request, so the likely ones are listed.
        let response = unless_stalled(Request::from(request).send()).await?.map_err(|_| {
            failed("no network, no CORS headers, or a Content Security Policy whose connect-src leaves it out")
        })?;
        match response.status() {
            200..=299 => {}
            404 | 410 => return Err(ReadError::NotFound),
            status => return Err(failed(&format!("the server answered {status}"))),
        }
        let Some(body) = response.body() else { return Ok(Vec::new()) };
        let reader: ReadableStreamDefaultReader = body.get_reader().unchecked_into();
        let mut bytes = Vec::new();
        loop {
            let read =
                unless_stalled(JsFuture::from(reader.read())).await?.map_err(|_| failed("the connection was cut"))?;
            let chunk = js::get(&read, "value");
            if chunk.is_undefined() {
                abort.0 = None;
                return Ok(bytes);
            }
            bytes.append(&mut chunk.unchecked_into::<Uint8Array>().to_vec());
            if bytes.len() > MAX_BYTES {
                return Err(failed("it is far too large"));
            }
            (self.on_progress)(bytes.len());
        }
    }
}

async fn read_file(url: &str, reader: Option<&Function>) -> Result<Vec<u8>, ReadError> {
    let reader = reader.ok_or_else(|| failed("a page cannot read files, so serve the folder over HTTP"))?;
    let reading: Promise = reader.call1(&JsValue::NULL, &url.into()).map_err(thrown)?.unchecked_into();
    match JsFuture::from(reading).await {
        Ok(bytes) => Ok(bytes.unchecked_into::<Uint8Array>().to_vec()),
        Err(error) if ["ENOENT", "ENOTDIR"].iter().any(|code| js::get(&error, "code") == *code) => {
            Err(ReadError::NotFound)
        }
        Err(error) => Err(thrown(error)),
    }
}

async fn unless_stalled<T>(step: impl Future<Output = T>) -> Result<T, ReadError> {
    timeout(STALL_MS, step).await.ok_or_else(|| failed("the server stopped sending"))
}

fn thrown(error: JsValue) -> ReadError {
    failed(&js::describe(&error))
}

fn failed(reason: &str) -> ReadError {
    ReadError::Failed(reason.into())
}
