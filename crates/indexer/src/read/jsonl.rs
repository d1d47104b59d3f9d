//! Reads JSON Lines: records in general, and documents in particular.

use askbook_core::Document;
use serde_json::{Map, Value};

use super::decode::normalize;
use super::front_matter::FrontMatter;
use super::markdown::{self, NoSite};

/// A JSON object, or what is wrong with the line that should hold one.
pub type Record = Result<Map<String, Value>, String>;

/// The records of `text`, each with its line number. A JSON array, or objects spread over lines, will do too.
pub fn records(text: &str) -> Vec<(usize, Record)> {
    let object = |value| match value {
        Value::Object(fields) => Ok(fields),
        _ => Err("it is not a JSON object".to_owned()),
    };
    let lines = text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
    let by_line: Vec<_> = lines.map(|(line, number)| (number, parse_line(line).and_then(object))).collect();
    if by_line.first().is_some_and(|(_, first)| first.is_err())
        && let Ok(values) = serde_json::Deserializer::from_str(text).into_iter().collect::<Result<Vec<Value>, _>>()
    {
        let items = values.into_iter().flat_map(|value| match value {
            Value::Array(items) => items,
            value => vec![value],
        });
        return (1..).zip(items.map(object)).collect();
    }
    by_line
}

fn parse_line(line: &str) -> Result<Value, String> {
    serde_json::from_str(line.trim().trim_end_matches(',')).map_err(|error| {
        let cause = error.to_string();
        format!(
            "it is not valid JSON ({} at column {})",
            cause.split(" at line").next().unwrap_or_default(),
            error.column()
        )
    })
}

/// A string, number or truth value as text. A list of them is joined with commas.
fn plain(value: &Value) -> Option<String> {
    match value {
        Value::Null => None,
        Value::String(text) => Some(normalize(text)),
        Value::Array(items) => Some(items.iter().filter_map(plain).collect::<Vec<_>>().join(", ")),
        other => Some(other.to_string()),
    }
}

/// The document in `record`, and the faults in its Markdown. `default_id` is for a record without one.
pub fn document(record: &Map<String, Value>, default_id: String) -> Result<(Document, Vec<String>), String> {
    let text =
        |key: &str| record.get(key).and_then(plain).map(|text| text.trim().to_owned()).filter(|text| !text.is_empty());
    let Some(Value::String(source)) = record.get("content").filter(|content| !content.is_null()).or(record.get("text"))
    else {
        return Err("it has no \"content\" string".into());
    };
    let mut content = markdown::read("", &normalize(source), &FrontMatter::default(), &NoSite);
    let url = text("url").unwrap_or_default();
    if url.is_empty() || url.contains('#') {
        content.headings.iter_mut().for_each(|heading| heading.anchor.clear());
    }
    let id = text("id").or_else(|| text("path")).unwrap_or(default_id);
    let title = text("title").or_else(|| content.title()).unwrap_or_else(|| id.clone());
    let tags = match record.get("tags") {
        Some(Value::Array(tags)) => tags.iter().filter_map(plain).collect(),
        _ => text("tags").iter().flat_map(|tags| tags.split(',')).map(|tag| tag.trim().to_owned()).collect(),
    };
    let metadata = record.get("metadata").and_then(Value::as_object).into_iter().flatten();
    let document = Document {
        path: text("path").unwrap_or_else(|| id.clone()),
        chapter: text("chapter").unwrap_or_else(|| title.clone()),
        metadata: metadata.filter_map(|(key, value)| Some((key.clone(), plain(value)?))).collect(),
        content: content.text,
        headings: Some(content.headings),
        id,
        title,
        url,
        tags,
    };
    Ok((document, content.faults))
}
