//! The host under Node, and the functions that the npm package calls. `www/src/indexer/host.ts` is the other half.

use std::io;

use askbook_chat::Fault;
use askbook_protocol::{Problem, code};
use js_sys::{Float32Array, Function, Reflect, Uint8Array};
use serde::Serialize;
use serde_wasm_bindgen::{Serializer, from_value};
use wasm_bindgen::prelude::*;

use super::{EmbeddingJob, Entry, Files, Host, Request, Response};

/// Starting a worker and loading the model there costs about as much as embedding this many passages.
const PASSAGES_PER_WORKER: usize = 8;

#[wasm_bindgen]
extern "C" {
    /// The `Host` object of `host.ts`.
    pub type Node;
    #[wasm_bindgen(method, catch, js_name = sizeOf)]
    fn size_of(this: &Node, path: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch, js_name = list)]
    fn js_list(this: &Node, folder: &str) -> Result<Vec<String>, JsValue>;
    #[wasm_bindgen(method, catch, js_name = realPath)]
    fn js_real_path(this: &Node, path: &str) -> Result<String, JsValue>;
    #[wasm_bindgen(method, catch, js_name = read)]
    fn js_read(this: &Node, path: &str) -> Result<Vec<u8>, JsValue>;
    #[wasm_bindgen(method, catch, js_name = write)]
    fn js_write(this: &Node, path: &str, bytes: &[u8]) -> Result<(), JsValue>;
    #[wasm_bindgen(method, catch, js_name = rename)]
    fn js_rename(this: &Node, from: &str, to: &str) -> Result<(), JsValue>;
    #[wasm_bindgen(method, catch, js_name = remove)]
    fn js_remove(this: &Node, path: &str) -> Result<(), JsValue>;
    #[wasm_bindgen(method, js_name = env)]
    fn js_env(this: &Node, name: &str) -> Option<String>;
    #[wasm_bindgen(method, js_name = userCacheFolder)]
    fn js_user_cache_folder(this: &Node) -> String;
    #[wasm_bindgen(method, js_name = cores)]
    fn js_cores(this: &Node) -> usize;
    #[wasm_bindgen(method, js_name = print)]
    fn js_print(this: &Node, text: &str);
    #[wasm_bindgen(method, js_name = log)]
    fn js_log(this: &Node, text: &str);
    #[wasm_bindgen(method, js_name = logIsTerminal)]
    fn js_log_is_terminal(this: &Node) -> bool;
    #[wasm_bindgen(method, js_name = sleep)]
    async fn js_sleep(this: &Node, ms: u32);
    #[wasm_bindgen(method, catch, js_name = send)]
    async fn js_send(this: &Node, request: JsValue) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, js_name = embed)]
    fn js_embed(this: &Node, model_folder: &str, texts: Vec<String>, workers: usize) -> Stream;

    #[wasm_bindgen(method, catch, js_name = serveTools)]
    async fn js_serve_tools(this: &Node, address: &str, site: Option<&str>) -> Result<(), JsValue>;

    /// Values that arrive one by one: the chunks of a reply, or vectors.
    type Stream;
    #[wasm_bindgen(method, catch)]
    async fn next(this: &Stream) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method)]
    fn close(this: &Stream);
}

/// Closes its stream when dropped.
pub struct OpenStream(Stream);

impl Drop for OpenStream {
    fn drop(&mut self) {
        self.0.close();
    }
}

fn field(object: &JsValue, name: &str) -> JsValue {
    Reflect::get(object, &name.into()).unwrap_or_default()
}

pub fn to_js(value: &impl Serialize) -> JsValue {
    value.serialize(&Serializer::json_compatible()).unwrap_or_else(JsValue::from)
}

fn message(error: &JsValue) -> String {
    let text = |name| field(error, name).as_string().filter(|text| !text.is_empty());
    text("message").or_else(|| text("code")).unwrap_or_else(|| format!("{error:?}"))
}

fn io_error(error: JsValue) -> io::Error {
    let is_missing = field(&error, "code") == "ENOENT";
    io::Error::new(if is_missing { io::ErrorKind::NotFound } else { io::ErrorKind::Other }, message(&error))
}

fn fault(error: JsValue) -> Fault {
    match field(&error, "code").as_string().as_deref() {
        Some("ETIMEDOUT" | "UND_ERR_CONNECT_TIMEOUT" | "UND_ERR_HEADERS_TIMEOUT" | "UND_ERR_BODY_TIMEOUT") => {
            Fault::TimedOut
        }
        _ => Fault::Network(message(&error)),
    }
}

impl Files for Node {
    fn entry(&self, path: &str) -> io::Result<Entry> {
        let size = self.size_of(path).map_err(io_error)?;
        Ok(match size.as_f64() {
            Some(size) => Entry::File { size: size as u64 },
            None if size == "folder" => Entry::Folder,
            None => Entry::Other,
        })
    }

    fn list(&self, folder: &str) -> io::Result<Vec<String>> {
        self.js_list(folder).map_err(io_error)
    }

    fn real_path(&self, path: &str) -> io::Result<String> {
        self.js_real_path(path).map_err(io_error)
    }

    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.js_read(path).map_err(io_error)
    }

    fn write(&self, path: &str, bytes: &[u8]) -> io::Result<()> {
        self.js_write(path, bytes).map_err(io_error)
    }

    fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        self.js_rename(from, to).map_err(io_error)
    }

    fn remove(&self, path: &str) -> io::Result<()> {
        self.js_remove(path).map_err(io_error)
    }

    fn unique(&self) -> u32 {
        (js_sys::Math::random() * f64::from(u32::MAX)) as u32
    }
}

impl Host for Node {
    type Body = OpenStream;

    fn env(&self, name: &str) -> Option<String> {
        self.js_env(name).filter(|value| !value.is_empty())
    }

    fn user_cache_folder(&self) -> String {
        self.js_user_cache_folder()
    }

    fn now_ms(&self) -> f64 {
        js_sys::Date::now()
    }

    fn cores(&self) -> usize {
        self.js_cores()
    }

    fn print(&self, text: &str) {
        self.js_print(text);
    }

    fn log(&self, text: &str) {
        self.js_log(text);
    }

    fn log_is_terminal(&self) -> bool {
        self.js_log_is_terminal()
    }

    async fn sleep(&self, ms: u32) {
        self.js_sleep(ms).await;
    }

    async fn send(&self, request: &Request<'_>) -> Result<Response<OpenStream>, Fault> {
        let Request { method, url, proxy, headers, body, timeout_ms } = request;
        let request = serde_json::json!({
            "method": method, "url": url, "proxy": proxy, "headers": headers, "body": body, "timeoutMs": timeout_ms
        });
        let reply = self.js_send(to_js(&request)).await.map_err(fault)?;
        Ok(Response {
            status: field(&reply, "status").as_f64().unwrap_or_default() as u16,
            headers: from_value(field(&reply, "headers")).unwrap_or_default(),
            body: OpenStream(reply.unchecked_into()),
        })
    }

    async fn receive(&self, body: &mut OpenStream) -> Result<Option<Vec<u8>>, Fault> {
        let chunk = body.0.next().await.map_err(fault)?;
        Ok((!chunk.is_undefined()).then(|| chunk.unchecked_into::<Uint8Array>().to_vec()))
    }

    async fn embed(&self, job: &EmbeddingJob<'_>, done: &mut dyn FnMut(usize, Vec<f32>)) -> Result<(), Problem> {
        let worthwhile = job.texts.len() / PASSAGES_PER_WORKER;
        if worthwhile < 2 {
            job.texts.iter().enumerate().for_each(|(at, text)| done(at, job.encoder.embed(text)));
            return Ok(());
        }
        let texts = job.texts.iter().map(|&text| text.to_owned()).collect();
        // Even one worker gains, since only a worker's kernel can use relaxed SIMD.
        let vectors = OpenStream(self.js_embed(job.model_folder, texts, job.threads.min(worthwhile)));
        for _ in job.texts {
            let next = vectors.0.next().await.map_err(|error| {
                Problem::new(
                    "worker_failed",
                    format!("a worker thread failed: {}. Try fewer --threads.", message(&error)),
                )
            })?;
            let at = field(&next, "at").as_f64().unwrap_or_default() as usize;
            done(at, field(&next, "vector").unchecked_into::<Float32Array>().to_vec());
        }
        Ok(())
    }

    async fn serve_tools(&self, address: &str, site: Option<&str>) -> Result<(), Problem> {
        let problem = |error| {
            let code = field(&error, "code").as_string().unwrap_or(code::ENGINE_FAILED.into());
            Problem::new(&code, message(&error))
        };
        self.js_serve_tools(address, site).await.map_err(problem)
    }
}

pub fn js_error(problem: Problem) -> JsValue {
    let error = js_sys::Error::new(&problem.message);
    drop(Reflect::set(&error, &"code".into(), &JsValue::from_str(&problem.code)));
    error.into()
}

/// Runs the `askbook` command and gives its exit code.
#[wasm_bindgen(js_name = runCommand)]
pub async fn run_command(host: Node, arguments: Vec<String>) -> u8 {
    crate::cli::run(&host, arguments).await
}

/// Builds an index from an `IndexJob`, tells `on_progress` of each `IndexProgress`, and gives a `Report`.
#[wasm_bindgen(js_name = runJob)]
pub async fn run_job(host: Node, job: JsValue, on_progress: Function) -> Result<JsValue, JsValue> {
    // Read straight from JavaScript, a struct would never see a field that it does not know.
    let job = serde_json::from_value(from_value(job)?).map_err(|error| {
        js_error(Problem::new(code::INVALID_OPTION, format!("The indexer's options are wrong: {error}.")))
    })?;
    let mut report_progress = |progress| drop(on_progress.call1(&JsValue::NULL, &to_js(&progress)));
    crate::job::run(&host, job, &mut report_progress).await.map(|report| to_js(&report)).map_err(js_error)
}
