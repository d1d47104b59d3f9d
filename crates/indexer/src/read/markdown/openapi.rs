//! Words the props that docusaurus-plugin-openapi-docs gives its components, which are pieces of an OpenAPI document.

use std::collections::BTreeSet;

use askbook_protocol::one_line;
use serde_json::Value;

pub const COMPONENTS: &[&str] =
    &["MethodEndpoint", "ParamsDetails", "ParamsItem", "RequestSchema", "Schema", "SchemaItem", "StatusCodes"];
/// What a warning calls the props.
pub const PROPS_NAME: &str = "props.json";
/// The generator writes every reference out in full, so deeper levels mostly repeat other pages.
const MAX_SCHEMA_DEPTH: usize = 6;

/// The endpoint, parameters, request body, responses and schema among `props`.
pub fn markdown(props: &Value) -> String {
    let mut text = String::new();
    if let (Some(method), Some(path)) = (props["method"].as_str(), props["path"].as_str()) {
        text += &format!("`{} {path}`\n\n", method.to_uppercase());
    }
    if !items(&props["parameters"]).is_empty() {
        text += "Parameters:\n\n";
    }
    for parameter in items(&props["parameters"]).iter().chain(props.get("param")) {
        field(&mut text, string(&parameter["name"]), parameter, &parameter["schema"], 0);
    }
    if props["body"].is_object() {
        text += &format!("Request body: {}\n\n", one_line(string(&props["body"]["description"])));
        content(&mut text, &props["body"], 0);
    }
    if entries(&props["responses"]).next().is_some() {
        text += "Responses:\n\n";
    }
    for (status, response) in entries(&props["responses"]) {
        text += &format!("- {status}: {}\n", one_line(string(&response["description"])));
        for (name, header) in entries(&response["headers"]) {
            field(&mut text, name, header, &header["schema"], 1);
        }
        content(&mut text, response, 1);
    }
    match props["name"].as_str() {
        Some(name) => field(&mut text, name, props, &props["schema"], 0),
        None => properties(&mut text, &props["schema"], 0),
    }
    text
}

/// The fields of a body. Its media types nearly always share one schema.
fn content(text: &mut String, body: &Value, depth: usize) {
    let mut schemas: Vec<&Value> = entries(&body["content"]).map(|(_, media)| &media["schema"]).collect();
    schemas.dedup();
    schemas.into_iter().for_each(|schema| properties(text, schema, depth));
}

fn properties(text: &mut String, schema: &Value, depth: usize) {
    if depth > MAX_SCHEMA_DEPTH {
        return;
    }
    let required: BTreeSet<&str> = items(&schema["required"]).iter().map(string).collect();
    for (name, property) in entries(&schema["properties"]) {
        let is_required = required.contains(name.as_str());
        field(text, name, &serde_json::json!({ "required": is_required }), property, depth);
    }
    let parts = ["allOf", "oneOf", "anyOf"].into_iter().flat_map(|key| items(&schema[key]));
    parts.chain(schema.get("items")).for_each(|part| properties(text, part, depth));
}

/// One item of a list, from a parameter, header or property and from its schema.
fn field(text: &mut String, name: &str, own: &Value, schema: &Value, depth: usize) {
    let either = |key: &str| own.get(key).unwrap_or(&schema[key]);
    let mut facts: Vec<String> = [&own["in"], either("type")].map(|fact| string(fact).into()).into();
    facts.extend(["required", "deprecated"].into_iter().filter(|key| either(key) == true).map(Into::into));
    for (key, label) in [("default", "default"), ("minimum", "at least"), ("maximum", "at most"), ("enum", "one of")] {
        if !either(key).is_null() {
            facts.push(format!("{label} `{}`", either(key)));
        }
    }
    facts.retain(|fact| !fact.is_empty());
    let facts = if facts.is_empty() { String::new() } else { format!(" ({})", facts.join(", ")) };
    let line = format!("{}- `{name}`{facts}: {}", "  ".repeat(depth), one_line(string(either("description"))));
    text.extend([line.trim_end_matches([':', ' ']), "\n"]);
    properties(text, schema, depth + 1);
}

fn string(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}
