//! Moves records and errors between JavaScript and Rust.

use askbook_protocol::Problem;
use js_sys::{Array, Error, Promise, Reflect};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;
use web_sys::AbortSignal;

/// A failure stays the value that was thrown, since the page may be handed it.
pub type JsResult<T> = Result<T, JsValue>;

/// A record as plain objects and arrays.
pub fn to_js(record: &impl Serialize) -> JsResult<JsValue> {
    Ok(record.serialize(&Serializer::new().serialize_maps_as_objects(true))?)
}

/// Reads a record.
pub fn from_js<T: DeserializeOwned>(value: JsValue) -> JsResult<T> {
    Ok(serde_wasm_bindgen::from_value(value)?)
}

/// The code and message of whatever was thrown. Either may be empty.
pub fn problem_of(thrown: &JsValue) -> Problem {
    let field = |name: &str| Reflect::get(thrown, &name.into()).ok().and_then(|value| value.as_string());
    Problem { code: field("code").unwrap_or_default(), message: field("message").unwrap_or_default() }
}

/// Awaits a promise, and reads the record that it resolves to.
pub async fn resolved<T: DeserializeOwned>(promise: Promise) -> JsResult<T> {
    from_js(JsFuture::from(promise).await?)
}

/// Awaits a promise whose value does not matter.
pub async fn done(promise: Promise) -> JsResult<()> {
    JsFuture::from(promise).await.map(drop)
}

/// Awaits a promise, unless `signal` fires first. That fails as the library does.
pub async fn unless_aborted(promise: Promise, signal: &AbortSignal) -> JsResult<JsValue> {
    let aborted = Promise::new(&mut |resolve, _| _ = signal.add_event_listener_with_callback("abort", &resolve));
    let outcome = JsFuture::from(Promise::race(&Array::of2(&promise, &aborted))).await;
    if !signal.aborted() {
        return outcome;
    }
    let Problem { code, message } = Problem::aborted();
    let error = Error::new(&message);
    error.set_name("AbortError");
    Reflect::set(&error, &"code".into(), &code.into())?;
    Err(error.into())
}

/// Lets a promise run on, for calls whose failure is reported some other way or does not matter.
pub fn detach(promise: Promise) {
    // The future's handlers stay on the promise, so a rejection counts as handled.
    drop(JsFuture::from(promise));
}
