//! A passage as a point of a collection. Readers' pages depend on these names, so they last.

use askbook_core::{StoredPassage, parse_json, to_json};
use askbook_protocol::{Heading, Passage};
use serde_json::{Value, json};

pub(super) const MEANING: &str = "meaning";
pub(super) const TERMS: &str = "terms";
pub(super) const RARITIES: &str = "rarities";
pub(super) const ID: &str = "id";
pub(super) const LABELS: &str = "labels";
const HEADINGS: &str = "headings";

/// The fields of a payload that searches filter on.
pub const INDEXED_FIELDS: [&str; 2] = [ID, LABELS];

/// What a collection is created with. An index of keywords alone has no `dimensions`.
pub fn collection_settings(dimensions: Option<u32>) -> Value {
    let vectors = dimensions.map_or(json!({}), |size| json!({ MEANING: { "size": size, "distance": "Cosine" } }));
    json!({ "vectors": vectors, "sparse_vectors": { TERMS: {}, RARITIES: {} } })
}

/// The point of the passage with this number.
pub fn point(number: usize, StoredPassage { passage, labels, vector, terms, idfs }: &StoredPassage) -> Value {
    let mut vectors = json!({ TERMS: sparse(terms), RARITIES: sparse(idfs) });
    if let Some(vector) = vector {
        vectors[MEANING] = json!(vector);
    }
    let heading =
        |it: &Heading| json!({ "offset": it.offset, "level": it.level, "title": it.title, "anchor": it.anchor });
    let mut payload = json!(passage);
    payload[LABELS] = json!(labels);
    payload[HEADINGS] = passage.inner_headings.iter().map(heading).collect();
    json!({ "id": number, "vector": vectors, "payload": payload })
}

pub(super) fn read_passage(payload: &Value) -> Option<Passage> {
    let heading = |it: &Value| {
        let (title, anchor) = (it["title"].as_str()?.into(), it["anchor"].as_str()?.into());
        Some(Heading { offset: it["offset"].as_f64()? as usize, level: it["level"].as_f64()? as u8, title, anchor })
    };
    let inner_headings = payload[HEADINGS].as_array()?.iter().map(heading).collect::<Option<_>>()?;
    Some(Passage { inner_headings, ..parse_json(&to_json(payload)).ok()? })
}

pub(super) fn sparse(weights: &[(u32, f32)]) -> Value {
    // Further digits would only lengthen the request.
    let rounded = weights.iter().map(|&(term, weight)| (term, (f64::from(weight) * 1e4).round() / 1e4));
    let (indices, values): (Vec<_>, Vec<_>) = rounded.unzip();
    json!({ "indices": indices, "values": values })
}

pub(super) fn read_sparse(vector: &Value) -> impl Iterator<Item = (u32, f32)> {
    let numbers = |field: &str| vector[field].as_array().into_iter().flatten().filter_map(Value::as_f64);
    numbers("indices").zip(numbers("values")).map(|(term, weight)| (term as u32, weight as f32))
}
