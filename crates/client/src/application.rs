//! The JavaScript that uses the engine, as the engine sees it. Its other half is `www/src/client/engine.ts`.

use askbook_protocol::{Announcement, BookEvent, Callback, Problem, Progress};
use js_sys::{Function, Promise};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::AbortSignal;

use askbook_fetch::js::{describe, to_js};
use askbook_fetch::time::unless_aborted;

#[wasm_bindgen]
extern "C" {
    /// Lasts as long as the engine.
    #[derive(Clone)]
    pub type Application;

    #[wasm_bindgen(method, js_name = announce)]
    fn send_announcement(this: &Application, announcement: JsValue);

    /// Reads a `file:` address. Only Node has it.
    #[wasm_bindgen(method, getter = readFile)]
    pub fn file_reader(this: &Application) -> Option<Function>;

    #[wasm_bindgen(method, js_name = loadModule)]
    fn request_module(this: &Application, name: &str) -> Promise;

    /// Lasts for one request.
    pub type Call;

    /// Aborted when the caller stops the call, and after the call in any case.
    #[wasm_bindgen(method, getter)]
    pub fn signal(this: &Call) -> AbortSignal;

    /// Whether the page has just begun to unload.
    #[wasm_bindgen(method, js_name = isLeaving)]
    pub fn is_leaving(this: &Call) -> bool;

    #[wasm_bindgen(method, js_name = report)]
    fn send_progress(this: &Call, progress: JsValue);

    #[wasm_bindgen(method, js_name = request)]
    fn send_callback(this: &Call, callback: JsValue) -> Promise;
}

impl Application {
    pub fn announce(&self, announcement: Announcement) {
        self.send_announcement(to_js(&announcement));
    }

    /// The exports of another wasm, `extras` or `embedder`, which is fetched on the first call.
    pub async fn load_module<T: JsCast>(&self, name: &str) -> Result<T, Problem> {
        let exports = JsFuture::from(self.request_module(name)).await;
        exports.map(JsCast::unchecked_into).map_err(|error| Problem::new("wasm_unavailable", describe(&error)))
    }

    /// Tells the application that a session has changed, or any number of them.
    pub fn history_changed(&self, session_id: Option<&str>, other_tab: bool) {
        self.announce(Announcement::Event(&BookEvent::History { session_id: session_id.map(Into::into), other_tab }));
    }
}

impl Call {
    pub fn report(&self, progress: &Progress) {
        self.send_progress(to_js(progress));
    }

    /// The application's reply to `callback`, or what it threw.
    pub async fn request(&self, callback: &Callback<'_>) -> Result<JsValue, JsValue> {
        JsFuture::from(self.send_callback(to_js(callback))).await
    }

    /// Has the application stop its planner or its model when the result is dropped, as it is after a timeout.
    pub fn abandon_on_drop(&self) -> impl Drop {
        struct Abandons<'a>(&'a Call);
        impl Drop for Abandons<'_> {
            fn drop(&mut self) {
                _ = self.0.send_callback(to_js(&Callback::Abandon));
            }
        }
        Abandons(self)
    }

    /// Runs `work` until it ends or the caller stops it.
    pub async fn unless_stopped<T>(&self, work: impl Future<Output = Result<T, Problem>>) -> Result<T, Problem> {
        unless_aborted(&self.signal(), work).await.unwrap_or_else(|| Err(Problem::aborted()))
    }
}
