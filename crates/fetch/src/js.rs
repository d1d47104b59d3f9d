//! Small bridges to JavaScript values, which work alike in a page, a worker and Node.

use askbook_protocol::{Problem, code};
use js_sys::{Function, Promise, Reflect};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = String, catch)]
    fn stringify(value: &JsValue) -> Result<String, JsValue>;
}

/// Reads a value that JavaScript has checked against the same type, or that another of our modules wrote.
pub fn from_js<T: DeserializeOwned>(value: JsValue) -> Result<T, Problem> {
    serde_wasm_bindgen::from_value(value).map_err(|error| {
        let reason = describe(&error.into());
        let message = format!("The wasm cannot read what it was sent ({reason}). Its version must be the script's.");
        Problem::new(code::ENGINE_FAILED, message)
    })
}

/// As plain objects, with bytes as a `Uint8Array`.
pub fn to_js(value: &impl Serialize) -> JsValue {
    let serializer = Serializer::json_compatible().serialize_bytes_as_arrays(false);
    value.serialize(&serializer).expect("the protocol's maps have text for keys, and its numbers fit JavaScript's")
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
