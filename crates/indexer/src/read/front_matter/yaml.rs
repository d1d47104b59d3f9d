//! Reads YAML front matter, and saves what it can of a block that is broken.

use yaml_rust2::parser::{Event, Parser};

use super::values::{FrontMatter, MAX_DEPTH};

/// Reads YAML, or JSON. It follows the parser's events, so aliases cannot blow it up.
pub fn parse(yaml: &str) -> Result<FrontMatter, String> {
    /// An open mapping, with the key that awaits its value, or an open list.
    enum Open {
        Mapping(Option<String>),
        List,
    }
    let mut values = FrontMatter::default();
    let mut open = Vec::new();
    let mut parser = Parser::new_from_str(yaml);
    loop {
        let (event, marker) =
            parser.next_token().map_err(|error| format!("line {}: {}", error.marker().line() + 1, error.info()))?;
        match event {
            Event::StreamEnd => return Ok(values),
            Event::MappingStart(..) | Event::SequenceStart(..) if open.len() >= MAX_DEPTH => {
                return Err(format!("line {}: it nests more than {MAX_DEPTH} deep", marker.line() + 1));
            }
            Event::MappingStart(..) => {
                if let [Open::Mapping(Some(list)), Open::List] = open.as_slice() {
                    values.start_item(list);
                }
                open.push(Open::Mapping(None));
            }
            Event::SequenceStart(..) => open.push(Open::List),
            Event::Scalar(text, ..) if matches!(open.last(), Some(Open::Mapping(None))) => {
                open.pop();
                open.push(Open::Mapping(Some(text)));
            }
            Event::Scalar(..) | Event::Alias(_) | Event::MappingEnd | Event::SequenceEnd => {
                let value = match event {
                    Event::Scalar(text, ..) => Some(text),
                    // An alias is not expanded, but a page whose password is one still has a password.
                    Event::Alias(_) => {
                        let is_password = |key: &str| key.eq_ignore_ascii_case("password");
                        matches!(open.last(), Some(Open::Mapping(Some(key))) if is_password(key)).then(|| "*".into())
                    }
                    _ => open.pop().and(None),
                };
                if let Some(text) = value {
                    let keys = open.iter().filter_map(|level| match level {
                        Open::Mapping(key) => key.as_deref(),
                        Open::List => None,
                    });
                    values.add(&keys.collect::<Vec<_>>().join("."), &text);
                }
                if let Some(Open::Mapping(key)) = open.last_mut() {
                    *key = None;
                }
            }
            _ => {}
        }
    }
}

/// Reads `key: value` and `key = value` lines, whatever stands between them.
pub fn parse_by_line(block: &str) -> FrontMatter {
    let mut values = FrontMatter::default();
    let mut last_key = "";
    for line in block.lines() {
        let item = line.trim_start().strip_prefix("- ").map(|item| (last_key, item));
        let Some((key, value)) = item.or_else(|| key_and_value(line)) else { continue };
        last_key = key;
        let value = value.split(" #").next().unwrap_or_default().trim();
        let items = value.strip_prefix('[').map_or(vec![value], |list| list.trim_end_matches(']').split(',').collect());
        for item in items {
            values.add(key, item.trim().trim_matches(['"', '\'']));
        }
    }
    values
}

/// The two sides of a line that gives a plain name a value.
pub fn key_and_value(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once([':', '='])?;
    let key = key.trim().trim_matches(['"', '\'']);
    let is_name = !key.is_empty() && key.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-' | '.'));
    is_name.then_some((key, value))
}
