//! Plain JavaScript values, promises and timers.

use js_sys::{JSON, Object, Promise, Reflect};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

/// An object with the given properties.
pub fn object(properties: &[(&str, JsValue)]) -> JsValue {
    let object = Object::new().into();
    for (key, value) in properties {
        set(&object, key, value);
    }
    object
}

/// Sets a property.
pub fn set(object: &JsValue, key: &str, value: &JsValue) {
    _ = Reflect::set(object, &key.into(), value);
}

/// A property, or `undefined` if there is no such property or no object.
pub fn get(object: &JsValue, key: &str) -> JsValue {
    if object.is_object() { Reflect::get(object, &key.into()).unwrap_or_default() } else { JsValue::UNDEFINED }
}

/// A string property, or an empty string.
pub fn string(object: &JsValue, key: &str) -> String {
    get(object, key).as_string().unwrap_or_default()
}

/// A property that holds a count, or zero.
pub fn count(object: &JsValue, key: &str) -> usize {
    get(object, key).as_f64().unwrap_or_default() as usize
}

/// The items of an array; none for any other value.
pub fn items(array: &JsValue) -> Vec<JsValue> {
    array.dyn_ref::<js_sys::Array>().map(|array| array.iter().collect()).unwrap_or_default()
}

/// A value as JSON, or an empty string.
pub fn to_json(value: &JsValue) -> String {
    JSON::stringify(value).ok().and_then(|json| json.as_string()).unwrap_or_default()
}

/// A function of up to two arguments, freed when JavaScript collects it.
pub fn callback(function: impl Fn(JsValue, JsValue) + 'static) -> JsValue {
    fn erased(function: Box<dyn Fn(JsValue, JsValue)>) -> JsValue {
        Closure::wrap(function).into_js_value()
    }
    erased(Box::new(function))
}

/// Awaits a promise.
pub fn wait(promise: Promise) -> JsFuture {
    JsFuture::from(promise)
}

/// Runs a task whose result a caller may await.
pub fn promise(task: impl Future<Output = Result<JsValue, JsValue>> + 'static) -> Promise {
    wasm_bindgen_futures::future_to_promise(Box::pin(task) as std::pin::Pin<Box<dyn Future<Output = _>>>)
}

/// Lets a promise run on, for calls whose failure is reported some other way or does not matter.
pub fn detach(promise: Promise) {
    drop(wait(promise));
}

/// Calls `action` after `ms`, by when Leptos has brought the DOM up to date.
pub fn after(ms: i32, action: impl Fn() + 'static) -> i32 {
    set_timeout(&callback(move |_, _| action()), ms)
}

/// Resolves after `ms`.
pub fn sleep(ms: i32) -> JsFuture {
    wait(Promise::new(&mut |resolve, _| _ = set_timeout(&resolve, ms)))
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = setTimeout)]
    fn set_timeout(action: &JsValue, ms: i32) -> i32;

    /// Cancels what `after` planned.
    #[wasm_bindgen(js_name = clearTimeout)]
    pub fn cancel(timer: i32);
}
