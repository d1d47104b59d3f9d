//! Reads and writes JSON. In a reader's browser the JavaScript engine does it, which saves about 45 kB of download.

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
    use serde::de::DeserializeOwned;
    use wasm_bindgen::prelude::*;

    /// As in serde_json. Reading recurses, so deeper text could overflow the stack.
    const MAX_DEPTH: usize = 127;

    #[wasm_bindgen]
    extern "C" {
        #[wasm_bindgen(js_namespace = JSON, js_name = parse, catch)]
        fn parse_natively(text: &str) -> Result<JsValue, JsValue>;
        #[wasm_bindgen(js_namespace = JSON, catch)]
        fn stringify(value: &JsValue) -> Result<Option<String>, JsValue>;
    }

    pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T, String> {
        serde_wasm_bindgen::from_value(value_of(text)?).map_err(|error| error.to_string())
    }

    pub fn write(value: &(impl Serialize + ?Sized)) -> Option<String> {
        stringify(&value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).ok()?).ok()?
    }

    fn value_of(text: &str) -> Result<JsValue, String> {
        let (mut depth, mut in_string, mut bytes) = (0usize, false, text.bytes());
        while let Some(byte) = bytes.next() {
            match byte {
                b'"' => in_string = !in_string,
                b'\\' => drop(bytes.next()),
                _ if in_string => {}
                b'[' | b'{' if depth == MAX_DEPTH => return Err("it is nested too deeply".into()),
                b'[' | b'{' => depth += 1,
                b']' | b'}' => depth = depth.saturating_sub(1),
                _ => {}
            }
        }
        parse_natively(text).map_err(|_| "it is not JSON".into())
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
