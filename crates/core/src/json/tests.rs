//! The browser's reader, held against serde_json.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde::Deserialize;
use serde_json::{Value, json};

use super::reader::parse;

/// To JavaScript, `1` and `1.0` are one number.
fn as_floats(value: Value) -> Value {
    match value {
        Value::Number(number) => json!(number.as_f64()),
        Value::Array(items) => items.into_iter().map(as_floats).collect(),
        Value::Object(fields) => fields.into_iter().map(|(key, value)| (key, as_floats(value))).collect(),
        other => other,
    }
}

fn any_value() -> impl Strategy<Value = Value> {
    let text = || prop::collection::vec(any::<char>(), 0..8).prop_map(String::from_iter);
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        (-(1i64 << 52)..1 << 52).prop_map(Value::from),
        any::<f64>().prop_map(Value::from),
        text().prop_map(Value::from),
    ];
    leaf.prop_recursive(4, 40, 5, move |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..5).prop_map(Value::from),
            prop::collection::vec((text(), inner), 0..5).prop_map(Value::from_iter),
        ]
    })
}

const PIECES: &[&str] = &[
    "{", "}", "[", "]", "[]", "{\"a\":", ",", ":", "\"", "\"a\"", "\"é", "\\", "\\n", "\\/", "\\x", "\\u", "\\u00e9",
    "\\u+0e9", " ", "\n", "0", "1", "25", "-", "+", ".", ".5", "e", "E2", "null", "nul", "true", "false",
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn reads_back_whatever_is_written(value in any_value()) {
        for text in [format!("{value}"), format!("{value:#}")] {
            prop_assert_eq!(parse(&text).map(as_floats), Ok(as_floats(value.clone())), "{}", text);
        }
    }

    #[test]
    fn accepts_only_what_serde_json_accepts(
        texts in prop::collection::vec(prop::collection::vec(prop::sample::select(PIECES), 0..6), 20)
    ) {
        for inner in texts.iter().map(|pieces| pieces.concat()) {
            for text in [format!("[{inner}]"), format!("{{\"k\":{inner}}}"), format!("\"{inner}\""), inner] {
                let expected = serde_json::from_str::<Value>(&text).is_ok();
                prop_assert_eq!(parse::<Value>(&text).is_ok(), expected, "{}", text);
            }
        }
    }
}

#[test]
fn escapes_are_decoded_and_half_a_pair_is_replaced() {
    let read = |text| parse::<String>(text).unwrap();
    assert_eq!(read(r#""\u00e9\ud83d\ude00\/\b\f""#), "é😀/\u{8}\u{c}");
    assert_eq!(read(r#""\ud83d\u0041\ude00\ud83d""#), "\u{fffd}A\u{fffd}\u{fffd}");
}

#[test]
fn nesting_is_limited() {
    let nested = |depth| parse::<Value>(&("[".repeat(depth) + &"]".repeat(depth)));
    assert!(nested(127).is_ok());
    assert_eq!(nested(128), Err("it is nested too deeply".into()));
}

#[test]
fn records_are_checked_field_by_field() {
    #[derive(Debug, PartialEq, Deserialize)]
    enum Colour {
        Red,
    }
    #[derive(Debug, PartialEq, Deserialize)]
    struct Record {
        count: u8,
        colour: Option<Colour>,
    }
    let reason = |text| parse::<Record>(text).unwrap_err();
    let record = parse(r#"{"other":[{"a":1}],"count":2.0,"colour":"Red"}"#);
    assert_eq!(record, Ok(Record { count: 2, colour: Some(Colour::Red) }));
    for count in [r#"{"count":1.5}"#, r#"{"count":256}"#, r#"{"count":-1}"#, r#"{"count":"1"}"#] {
        assert_eq!(reason(count), "a value is not u8");
    }
    assert_eq!(reason("{}"), "missing field `count`");
    assert!(reason(r#"{"count":1,"colour":"Blue"}"#).contains("unknown variant `Blue`"));
    assert_eq!(reason("<html>"), "it is not JSON");
    assert_eq!(reason(r#"{"count":1} x"#), "it is not JSON");
}
