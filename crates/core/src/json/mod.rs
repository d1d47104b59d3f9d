//! Reads and writes JSON. serde_json would add about 45 kB to a reader's download, so in the browser a small reader
//! of our own reads, and the JavaScript engine writes.

#[cfg(any(all(test, not(target_arch = "wasm32")), all(feature = "browser", target_arch = "wasm32")))]
mod reader;
#[cfg(any(all(test, not(target_arch = "wasm32")), all(feature = "browser", target_arch = "wasm32")))]
mod scanner;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

#[cfg(not(all(feature = "browser", target_arch = "wasm32")))]
mod engine {
    use serde::Serialize;
    use serde::de::DeserializeOwned;

    pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T, String> {
        serde_json::from_str(text).map_err(|error| error.to_string())
    }

    pub fn write(value: &(impl Serialize + ?Sized)) -> Option<String> {
        serde_json::to_string(value).ok()
    }
}

#[cfg(all(feature = "browser", target_arch = "wasm32"))]
mod engine {
    use serde::Serialize;
    use wasm_bindgen::prelude::*;

    pub use super::reader::parse;

    #[wasm_bindgen]
    extern "C" {
        #[wasm_bindgen(js_namespace = JSON, catch)]
        fn stringify(value: &JsValue) -> Result<Option<String>, JsValue>;
    }

    pub fn write(value: &(impl Serialize + ?Sized)) -> Option<String> {
        stringify(&value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).ok()?).ok()?
    }
}

/// Reads `text` as a `T`, or says why it is not one.
pub fn parse_json<T: serde::de::DeserializeOwned>(text: &str) -> Result<T, String> {
    engine::parse(text)
}

/// Writes `value`, whose maps must have text for keys. A browser writes `1.0` as `1`, and an `f32` as its `f64`.
pub fn to_json(value: &(impl serde::Serialize + ?Sized)) -> String {
    engine::write(value).unwrap_or_default()
}
