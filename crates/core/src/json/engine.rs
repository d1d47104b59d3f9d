//! Parses JSON in wasm. The JavaScript engine has a parser already, which spares a reader's download 27 kB.

use js_sys::{Error, JSON};
use serde::de::DeserializeOwned;
use wasm_bindgen::{JsCast, JsValue};

/// As serde_json's. Deeper values would overflow the stack on their way into Rust.
const MAX_DEPTH: usize = 127;

pub(super) fn parse<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    if depth(text) > MAX_DEPTH {
        return Err(format!("it nests more than {MAX_DEPTH} deep"));
    }
    let message = |error: JsValue| String::from(error.unchecked_into::<Error>().message());
    serde_wasm_bindgen::from_value(JSON::parse(text).map_err(message)?).map_err(|error| message(error.into()))
}

fn depth(json: &str) -> usize {
    let (mut bytes, mut in_string, mut open, mut deepest) = (json.bytes(), false, 0_usize, 0);
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => drop(bytes.next()),
            b'"' => in_string = !in_string,
            b'[' | b'{' if !in_string => open += 1,
            b']' | b'}' if !in_string => open = open.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(open);
    }
    deepest
}
