//! Reads JSON as programs really write it, and writes it.

use std::borrow::Cow;

use serde::Serialize;
use serde::de::DeserializeOwned;

/// What Python writes for the numbers that JSON lacks.
const NON_FINITE: [&str; 4] = ["NaN", "-NaN", "Infinity", "-Infinity"];

/// Reads `text` as a `T`, or says why it is not one. Values may nest 127 deep.
///
/// Three flaws cost only themselves. A lone surrogate, as in a stream that was cut within an emoji, becomes U+FFFD.
/// `NaN` and `Infinity` become `null`. A tab or form feed in a string needs no escape.
pub fn parse_json<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    serde_json::from_str(text).or_else(|_| serde_json::from_str(&repair(text))).map_err(|error| error.to_string())
}

fn repair(text: &str) -> String {
    let (mut repaired, mut rest, mut in_string) = (String::with_capacity(text.len()), text, false);
    while let Some(first) = rest.chars().next() {
        let keep = |length: usize| (length, Cow::from(&rest[..length]));
        let (length, replacement) = match first {
            '\\' if in_string => match (escaped_unit(rest), rest.get(6..).and_then(escaped_unit)) {
                (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => keep(12),
                (Some(0xd800..0xe000), _) => (6, r"\ufffd".into()),
                _ => keep(rest.chars().take(2).map(char::len_utf8).sum()),
            },
            '\t' if in_string => (1, r"\t".into()),
            '\x0c' if in_string => (1, r"\f".into()),
            _ => match NON_FINITE.iter().find(|word| !in_string && rest.starts_with(**word)) {
                Some(word) => (word.len(), "null".into()),
                None => keep(first.len_utf8()),
            },
        };
        in_string ^= first == '"';
        repaired += &replacement;
        rest = &rest[length..];
    }
    repaired
}

/// The UTF-16 code unit that `text` starts with, as in `\ud83d`.
fn escaped_unit(text: &str) -> Option<u16> {
    u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok()
}

/// Writes `value`, whose maps must have text for keys.
pub fn to_json(value: &(impl Serialize + ?Sized)) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::parse_json;
    use serde_json::{Value, json};
    #[cfg(target_arch = "wasm32")]
    use wasm_bindgen_test::wasm_bindgen_test as test;

    #[test]
    fn numbers_are_exact_and_nesting_is_bounded() {
        assert_eq!(parse_json::<(f64, u64)>("[0.1, 9007199254740991]"), Ok((0.1, (1 << 53) - 1)));
        let nested = |depth| parse_json::<Value>(&format!("{}\"\\\"[[\"{}", "[".repeat(depth), "]".repeat(depth)));
        assert!(nested(127).is_ok() && nested(128).is_err() && nested(100_000).is_err());
    }

    #[test]
    fn what_json_lacks_costs_only_its_value() {
        let text = r#"{"a": NaN, "b": [-Infinity, 1, Infinity], "c": "NaN \"NaN\\", "d": "\ud83d\ude00 \ud83d!"}"#;
        let expected = json!({"a": null, "b": [null, 1, null], "c": "NaN \"NaN\\", "d": "😀 \u{fffd}!"});
        assert_eq!(parse_json(text), Ok(expected));
        assert_eq!(parse_json("[\t\"a\tb\x0c\"]"), Ok(json!(["a\tb\x0c"])));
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
