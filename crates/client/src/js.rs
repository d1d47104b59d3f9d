//! Small bridges to JavaScript that work alike in a page, a worker and Node.

use std::future::poll_fn;
use std::pin::pin;
use std::task::Poll;

use askbook_core::{Problem, parse_json};
use js_sys::{Function, Promise, Reflect};
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::AbortSignal;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = setTimeout)]
    fn set_timeout(callback: &Function, ms: u32) -> JsValue;
    #[wasm_bindgen(js_name = clearTimeout)]
    fn clear_timeout(timer: &JsValue);
    #[wasm_bindgen(js_name = String, catch)]
    fn stringify(value: &JsValue) -> Result<String, JsValue>;
}

/// Ends a timer early when dropped, so that it cannot keep a Node process alive.
struct Timer {
    handle: JsValue,
    resolve: Function,
}

impl Drop for Timer {
    fn drop(&mut self) {
        clear_timeout(&self.handle);
        // Only a promise that settles frees the callbacks that were waiting for it.
        let _ = self.resolve.call0(&JsValue::UNDEFINED);
    }
}

/// Waits for `ms` milliseconds.
pub async fn sleep(ms: u32) {
    let (elapsed, resolve) = deferred();
    let _timer = Timer { handle: set_timeout(&resolve, ms), resolve };
    let _ = JsFuture::from(elapsed).await;
}

/// Runs `work` until `limit` finishes, and gives `None` if `limit` comes first.
pub async fn until<T>(limit: impl Future<Output = ()>, work: impl Future<Output = T>) -> Option<T> {
    let (mut limit, mut work) = (pin!(limit), pin!(work));
    poll_fn(|context| match work.as_mut().poll(context) {
        Poll::Ready(value) => Poll::Ready(Some(value)),
        Poll::Pending => limit.as_mut().poll(context).map(|()| None),
    })
    .await
}

/// Runs `work` for at most `ms` milliseconds.
pub async fn timeout<T>(ms: u32, work: impl Future<Output = T>) -> Option<T> {
    until(sleep(ms), work).await
}

/// Stops listening when dropped: one signal outlasts hundreds of reads.
struct AbortListener<'a>(&'a AbortSignal, Function);

impl Drop for AbortListener<'_> {
    fn drop(&mut self) {
        let _ = self.0.remove_event_listener_with_callback("abort", &self.1);
        // Only a promise that settles frees the callbacks that were waiting for it.
        let _ = self.1.call0(&JsValue::UNDEFINED);
    }
}

/// Runs `work`, and gives `None` if `signal` fires first or has already.
pub async fn unless_aborted<T>(signal: &AbortSignal, work: impl Future<Output = T>) -> Option<T> {
    if signal.aborted() {
        return None;
    }
    let (aborted, resolve) = deferred();
    let listener = AbortListener(signal, resolve);
    let _ = signal.add_event_listener_with_callback("abort", &listener.1);
    until(async { drop(JsFuture::from(aborted).await) }, work).await.filter(|_| !signal.aborted())
}

/// A property of `object`, or `undefined` if it has none or is no object.
pub fn get(object: &JsValue, key: &str) -> JsValue {
    Reflect::get(object, &JsValue::from_str(key)).unwrap_or(JsValue::UNDEFINED)
}

/// The message of a thrown value.
pub fn describe(error: &JsValue) -> String {
    let message = get(error, "message").as_string().filter(|message| !message.is_empty());
    message.or_else(|| stringify(error).ok()).unwrap_or_else(|| "unknown error".into())
}

/// Reads plain JavaScript data as a `T`. Going through JSON text spares the download a second deserializer.
pub fn from_js<T: DeserializeOwned>(value: &JsValue) -> Result<T, Problem> {
    parse_json(&json_of(value)).map_err(invalid_option)
}

fn json_of(value: &JsValue) -> String {
    js_sys::JSON::stringify(value).ok().and_then(|json| json.as_string()).unwrap_or_else(|| "null".into())
}

fn invalid_option(reason: String) -> Problem {
    Problem::new("invalid_option", format!("An option is not valid: {reason}"))
}

/// An object with one property.
pub fn object(key: &str, value: &JsValue) -> JsValue {
    let object = js_sys::Object::new();
    let _ = Reflect::set(&object, &JsValue::from_str(key), value);
    object.into()
}

/// A promise, and the function that resolves it.
pub fn deferred() -> (Promise, Function) {
    let mut resolver = JsValue::UNDEFINED;
    let promise = Promise::new(&mut |resolve, _| resolver = resolve.into());
    (promise, resolver.unchecked_into())
}

/// Reads a property as a `T`.
pub fn field<T: DeserializeOwned>(object: &JsValue, key: &str) -> Result<T, Problem> {
    from_js(&get(object, key))
}

/// A property that is text, or else the empty string.
pub fn text(object: &JsValue, key: &str) -> String {
    get(object, key).as_string().unwrap_or_default()
}
