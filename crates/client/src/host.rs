//! What the JavaScript side lends to the engine: see `www/src/client/engine.ts`.

use askbook_core::Problem;
use js_sys::{Function, Promise};
use serde::Serialize;
use wasm_bindgen::prelude::*;
use web_sys::AbortSignal;

use crate::{js, to_json};

#[wasm_bindgen]
extern "C" {
    /// Lasts as long as the engine.
    #[derive(Clone)]
    pub type Host;

    #[wasm_bindgen(method, js_name = emit)]
    fn emit_json(this: &Host, json: &str);

    /// Reads a `file:` address. Only Node has it.
    #[wasm_bindgen(method, catch, js_name = readFile)]
    pub fn read_file(this: &Host, url: &str) -> Result<Promise, JsValue>;

    /// Resolves to the exports of the second wasm, which is fetched on the first call.
    #[wasm_bindgen(method)]
    pub fn extras(this: &Host) -> Promise;

    /// Lasts for one call.
    pub type Caller;

    /// Aborted when the caller cancels, and after the call in any case.
    #[wasm_bindgen(method, getter)]
    pub fn signal(this: &Caller) -> AbortSignal;

    /// Relays to the application's own model.
    #[wasm_bindgen(method, getter)]
    pub fn llm(this: &Caller) -> Function;

    /// Runs one of the caller's hooks.
    #[wasm_bindgen(method)]
    pub fn notify(this: &Caller, hook: &str, json: &str);

    /// Runs one of the caller's hooks, and resolves to its reply.
    #[wasm_bindgen(method)]
    pub fn request(this: &Caller, hook: &str, json: &str) -> Promise;
}

impl Host {
    /// Sends `{ type: kind, [kind]: value }` to the application.
    pub fn emit(&self, kind: &str, value: &impl Serialize) {
        self.emit_json(&format!(r#"{{"type":"{kind}","{kind}":{}}}"#, to_json(value)));
    }

    /// Tells the application that a session has changed, or any number of them.
    pub fn history_changed(&self, session_id: Option<&str>, other_tab: bool) {
        let session = session_id.map(|id| format!(r#","sessionId":{}"#, to_json(id))).unwrap_or_default();
        self.emit_json(&format!(r#"{{"type":"history","otherTab":{other_tab}{session}}}"#));
    }
}

impl Caller {
    /// Passes on a new piece of the answer, and all of it so far.
    pub fn notify_text(&self, piece: &str, text: &str) {
        self.notify("text", &format!("[{},{}]", to_json(piece), to_json(text)));
    }

    /// Runs `work` until it ends or the caller cancels.
    pub async fn unless_cancelled<T>(&self, work: impl Future<Output = Result<T, Problem>>) -> Result<T, Problem> {
        js::unless_aborted(&self.signal(), work).await.unwrap_or_else(|| Err(cancelled()))
    }
}

/// The caller stopped a search or an answer.
pub fn cancelled() -> Problem {
    Problem::new("aborted", "Stopped on request.")
}
