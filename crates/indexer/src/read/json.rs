//! Reads JSON as programs really write it.

use std::borrow::Cow;

use serde_json::{Map, Value};

/// A JSON object, or what is wrong with the line that should hold one.
pub type Record = Result<Map<String, Value>, String>;

/// What Python and pandas write for numbers that JSON lacks.
const NOT_NUMBERS: [&str; 4] = ["NaN", "-NaN", "Infinity", "-Infinity"];

/// A record and where it is.
pub struct Located {
    /// Its line if records have one each, and otherwise its place among them.
    pub number: usize,
    pub line: usize,
    pub record: Record,
}

/// The records of `text`, each with its number.
pub fn records(text: &str) -> Vec<(usize, Record)> {
    locate(text).into_iter().map(|found| (found.number, found.record)).collect()
}

/// The records of `text`, one on each line. A JSON array, or objects spread over lines, will do too.
pub fn locate(text: &str) -> Vec<Located> {
    let lines = text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
    let read = |(line, number): (&str, usize)| {
        let value = parse(line.trim().trim_end_matches(','));
        let value =
            value.map_err(|error| format!("it is not valid JSON ({} at column {})", cause(&error), error.column()));
        Located { number, line: number, record: value.and_then(object) }
    };
    let by_line: Vec<_> = lines.map(read).collect();
    let starts_badly = by_line.first().is_some_and(|first| first.record.is_err());
    starts_badly.then(|| spread_out(&mend(text))).flatten().unwrap_or(by_line)
}

fn spread_out(text: &str) -> Option<Vec<Located>> {
    let (mut found, mut rest, mut line) = (Vec::new(), text, 1);
    loop {
        let start = rest.trim_start_matches(|c: char| c.is_whitespace() || matches!(c, '[' | ',' | ']'));
        if start.is_empty() {
            return Some(found);
        }
        line += rest[..rest.len() - start.len()].matches('\n').count();
        let mut values = serde_json::Deserializer::from_str(start).into_iter();
        found.push(Located { number: found.len() + 1, line, record: object(values.next()?.ok()?) });
        let read;
        (read, rest) = start.split_at(values.byte_offset());
        line += read.matches('\n').count();
    }
}

fn object(value: Value) -> Record {
    match value {
        Value::Object(fields) => Ok(fields),
        _ => Err("it is not a JSON object".into()),
    }
}

/// What the parser says, without the place.
pub fn cause(error: &serde_json::Error) -> String {
    error.to_string().split(" at line").next().unwrap_or_default().into()
}

/// Parses one value.
pub fn parse(text: &str) -> serde_json::Result<Value> {
    serde_json::from_str(text).or_else(|_| serde_json::from_str(&mend(text)))
}

/// Makes JSON of `NaN` and `Infinity`, of half an emoji, and of a tab or form feed that is not escaped.
fn mend(text: &str) -> String {
    let (mut mended, mut rest, mut in_string) = (String::with_capacity(text.len()), text, false);
    while let Some(first) = rest.chars().next() {
        let kept = |length: usize| (length, Cow::from(&rest[..length]));
        let (length, replacement) = match first {
            '\\' if in_string => match (surrogate(rest), rest.get(6..).and_then(surrogate)) {
                (Some(..0xdc00), Some(0xdc00..)) => kept(12),
                (Some(_), _) => (6, "\u{fffd}".into()),
                (None, _) => kept(rest.chars().take(2).map(char::len_utf8).sum()),
            },
            '\t' | '\x0c' if in_string => (1, format!("\\u{:04x}", u32::from(first)).into()),
            _ => match NOT_NUMBERS.iter().find(|word| !in_string && rest.starts_with(**word)) {
                Some(word) => (word.len(), "null".into()),
                None => kept(first.len_utf8()),
            },
        };
        in_string ^= first == '"';
        mended += &replacement;
        rest = &rest[length..];
    }
    mended
}

/// The half of a character that `text` starts with, as in `\ud83d`.
fn surrogate(text: &str) -> Option<u16> {
    let unit = u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok()?;
    (0xd800..0xe000).contains(&unit).then_some(unit)
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::json;

    use super::*;

    #[test]
    fn what_json_lacks_costs_only_its_value() {
        let text = r#"{"a": NaN, "b": [-Infinity, 1, Infinity], "c": "NaN \"NaN\\", "d": "\ud83d\ude00 \ud83d!"}"#;
        let expected = json!({"a": null, "b": [null, 1, null], "c": "NaN \"NaN\\", "d": "😀 \u{fffd}!"});
        assert_eq!(parse(text).unwrap(), expected);
    }

    #[test]
    fn records_that_are_spread_out_know_their_lines() {
        let found = locate("[\n {\n  \"a\": NaN\n },\n\n 7, {}\n]");
        let found: Vec<_> = found.iter().map(|found| (found.number, found.line, found.record.is_ok())).collect();
        assert_eq!(found, [(1, 2, true), (2, 6, false), (3, 6, true)]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn mending_leaves_strings_alone(text in r#"(NaN|-Infinity|\\ud83d|["\\\té😀\[,])*"#) {
            prop_assert_eq!(parse(&format!("[{}, NaN]", json!(text))).unwrap(), json!([text, null]));
            locate(&text);
        }
    }
}
