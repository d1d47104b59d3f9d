//! Reads and writes JSON.

#[cfg_attr(target_arch = "wasm32", path = "engine.rs")]
#[cfg_attr(not(target_arch = "wasm32"), path = "native.rs")]
mod parser;

use serde::Serialize;
use serde::de::DeserializeOwned;

/// Reads `text` as a `T`, or says why it is not one.
pub fn parse_json<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    parser::parse(text)
}

/// Writes `value`, whose maps must have text for keys.
pub fn to_json(value: &(impl Serialize + ?Sized)) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::parse_json;
    use serde_json::Value;
    #[cfg(target_arch = "wasm32")]
    use wasm_bindgen_test::wasm_bindgen_test as test;

    #[test]
    fn numbers_are_exact_and_nesting_is_bounded() {
        assert_eq!(parse_json::<(f64, u64)>("[0.1, 9007199254740991]"), Ok((0.1, (1 << 53) - 1)));
        let nested = |depth| parse_json::<Value>(&format!("{}\"\\\"[[\"{}", "[".repeat(depth), "]".repeat(depth)));
        assert!(nested(127).is_ok() && nested(128).is_err() && nested(100_000).is_err());
    }

    #[test]
    fn half_of_a_surrogate_pair_is_replaced_and_nothing_else_is() {
        let check = |json, expected: &str| assert_eq!(parse_json::<String>(json).as_deref(), Ok(expected), "{json}");
        check(r#""\ud83e\udd16 é\n""#, "🤖 é\n");
        check(r#""a\ud83e""#, "a\u{fffd}");
        check(r#""\uDD16\ud83e\ud83e\udd16""#, "\u{fffd}\u{fffd}🤖");
        check(r#""\\ud83e \\\ud83e""#, "\\ud83e \\\u{fffd}");
    }
}
