//! Splits a file into its JSON records.

use askbook_core::parse_json;
use serde_json::{Map, Value};

use super::javascript;

/// A JSON object, or what is wrong with the line that should hold one.
pub type Record = Result<Map<String, Value>, String>;

/// A record and where it is.
pub struct NumberedRecord {
    /// Its line if records have one each, and otherwise its place among them.
    pub number: usize,
    pub line: usize,
    pub record: Record,
}

/// The records of `text`, each with its number.
pub fn records(text: &str) -> Vec<(usize, Record)> {
    numbered_records(text).into_iter().map(|found| (found.number, found.record)).collect()
}

/// The records of `text`, one on each line. A JSON array, or objects spread over lines, will do too.
pub fn numbered_records(text: &str) -> Vec<NumberedRecord> {
    let lines = text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
    let read = |(line, number): (&str, usize)| {
        let value = parse_json(line.trim().trim_end_matches(','));
        let value = value.map_err(|cause| format!("it is not valid JSON ({})", cause.replace(" line 1 ", " ")));
        NumberedRecord { number, line: number, record: value.and_then(object) }
    };
    let by_line: Vec<_> = lines.map(read).collect();
    let starts_badly = by_line.first().is_some_and(|first| first.record.is_err());
    if starts_badly { multiline_records(text).unwrap_or(by_line) } else { by_line }
}

fn multiline_records(text: &str) -> Option<Vec<NumberedRecord>> {
    let (mut found, mut rest, mut line) = (Vec::new(), text, 1);
    loop {
        let start = rest.trim_start_matches(|c: char| c.is_whitespace() || matches!(c, '[' | ',' | ']'));
        if start.is_empty() {
            return Some(found);
        }
        line += rest[..rest.len() - start.len()].matches('\n').count();
        let length = if start.starts_with('{') {
            javascript::braced(start)?.len() + 2
        } else {
            javascript::syntax_bytes(start).find(|(_, byte)| b",]\n".contains(byte)).map_or(start.len(), |(at, _)| at)
        };
        let value;
        (value, rest) = start.split_at(length);
        found.push(NumberedRecord { number: found.len() + 1, line, record: object(parse_json(value).ok()?) });
        line += value.matches('\n').count();
    }
}

fn object(value: Value) -> Record {
    match value {
        Value::Object(fields) => Ok(fields),
        _ => Err("it is not a JSON object".into()),
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::json;

    use super::*;

    #[test]
    fn records_that_are_spread_out_know_their_lines() {
        let found = numbered_records("[\n {\n  \"a\": NaN\n },\n\n 7, {}\n]");
        let found: Vec<_> = found.iter().map(|found| (found.number, found.line, found.record.is_ok())).collect();
        assert_eq!(found, [(1, 2, true), (2, 6, false), (3, 6, true)]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn repairs_leave_strings_alone(text in r#"(NaN|-Infinity|\\ud83d|["\\\té😀\[,{}'/])*"#) {
            let found = records(&format!("[{{\"a\": {},\n\"b\": NaN}}]", json!(text))).remove(0).1;
            prop_assert_eq!(found.map(Value::Object), Ok(json!({"a": text, "b": null})));
            numbered_records(&text);
        }
    }
}
