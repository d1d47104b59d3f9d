//! Reads JSON Lines, with a document on each line.

use askbook_core::parse_json;
use askbook_protocol::Document;
use serde_json::{Map, Value};

use super::decode::normalize;
use super::front_matter::FrontMatter;
use super::json::{self, NumberedRecord};
use super::markdown::{self, NoSite};
use super::omitted::Reason;
use super::reader::BookReader;
use crate::host::Files;

/// Each passage of a document carries its id, path and link.
const MAX_NAME_BYTES: usize = 4000;

impl<F: Files> BookReader<'_, F> {
    /// Adds the documents in `source`.
    pub fn records(&mut self, path: &str, source: &str) -> Result<(), String> {
        let records = json::numbered_records(source);
        if records.is_empty() {
            return Err("it has no text".into());
        }
        for NumberedRecord { number, line, record } in records {
            let location = format!("{path}:{line}");
            match record.and_then(|record| document(&record, normalize(&format!("{path}:{number}")))) {
                Ok((document, _)) if self.excludes(&document.path) => self.omit(&document.path, Reason::Excluded),
                Ok((document, warnings)) => {
                    self.warn(&location, warnings);
                    self.add_from(&location, document);
                }
                Err(cause) => self.skip(&location, &cause),
            }
        }
        Ok(())
    }
}

/// A string, number or truth value as text, unless it is blank. A list of them is joined with commas.
fn as_text(value: &Value) -> Option<String> {
    let text = match value {
        Value::Null => return None,
        Value::String(text) => normalize(text).trim().into(),
        // One gap in a column makes pandas write all its whole numbers as `2025.0`.
        Value::Number(number) if number.is_f64() => (number.as_f64()? + 0.0).to_string(),
        Value::Array(items) => items.iter().filter_map(as_text).collect::<Vec<_>>().join(", "),
        other => other.to_string(),
    };
    Some(text).filter(|text| !text.is_empty())
}

/// From a list, or from one string such as `a, b` or the `['a', 'b']` that a trip through CSV makes of a list.
fn tags(value: &Value) -> Vec<String> {
    if let Value::Array(tags) = value {
        return tags.iter().filter_map(as_text).collect();
    }
    let text = as_text(value).unwrap_or_default();
    let list = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    let quotes: &[char] = if list.is_some() { &['"', '\''] } else { &[] };
    let tags = list.unwrap_or(&text).split(',').map(|tag| tag.trim().trim_matches(quotes).trim());
    tags.filter(|tag| !tag.is_empty()).map(Into::into).collect()
}

/// From an object, or from a string that holds one, as a database's column does.
fn metadata(value: &Value) -> Vec<(String, String)> {
    let parsed = value.as_str().and_then(|text| parse_json::<Value>(text).ok());
    let fields = parsed.as_ref().unwrap_or(value).as_object().into_iter().flatten();
    fields.filter_map(|(key, value)| Some((normalize(key).trim().into(), as_text(value)?))).collect()
}

/// The document in `record`, and the warnings about its Markdown. `default_id` is for a record without one.
fn document(record: &Map<String, Value>, default_id: String) -> Result<(Document, Vec<String>), String> {
    let text = |key: &str| record.get(key).and_then(as_text);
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
    if [&id, &url, &text("path").unwrap_or_default()].iter().any(|name| name.len() > MAX_NAME_BYTES) {
        return Err(format!("its id, path or url is longer than {MAX_NAME_BYTES} bytes"));
    }
    let title = text("title").or_else(|| content.title()).unwrap_or_else(|| id.clone());
    let document = Document {
        path: text("path").unwrap_or_else(|| id.clone()),
        chapter: text("chapter").unwrap_or_else(|| title.clone()),
        tags: record.get("tags").map(tags).unwrap_or_default(),
        metadata: record.get("metadata").into_iter().flat_map(metadata).collect(),
        content: content.text,
        headings: Some(content.headings),
        annotations: content.annotations,
        id,
        title,
        url,
    };
    Ok((document, content.warnings))
}
