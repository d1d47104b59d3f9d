//! Reads the TOML front matter of Hugo and Zola, and saves what it can of a block that is broken.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::values::{FrontMatter, MAX_DEPTH};
use super::yaml;

/// Reads a block that starts on the second line of its file.
pub fn parse(block: &str) -> Result<FrontMatter, String> {
    let table = DeTable::parse(block).map_err(|error| {
        format!("line {}: {}", line_at(block, error.span().map_or(0, |span| span.start)), error.message())
    })?;
    let mut values = FrontMatter::default();
    for (key, value) in table.get_ref() {
        flatten(key.get_ref(), value, 1, block, &mut values)?;
    }
    Ok(values)
}

/// Reads each line by itself, as a key of the table whose header it follows.
pub fn parse_by_line(block: &str) -> FrontMatter {
    let mut values = FrontMatter::default();
    let mut table = String::new();
    for line in block.lines() {
        match parse(line) {
            Ok(_) if line.trim_start().starts_with('[') => {
                table = format!("{}.", line.split(']').next().unwrap_or_default().trim_matches(['[', ' ', '\t']));
            }
            parsed => {
                for (key, value) in parsed.unwrap_or_else(|_| yaml::parse_by_line(line)).entries() {
                    values.add(canonical_key(&format!("{table}{key}")), &value);
                }
            }
        }
    }
    values
}

fn flatten(
    key: &str,
    value: &Spanned<DeValue>,
    depth: usize,
    block: &str,
    values: &mut FrontMatter,
) -> Result<(), String> {
    match value.get_ref() {
        DeValue::Table(_) | DeValue::Array(_) if depth >= MAX_DEPTH => {
            return Err(format!("line {}: it nests more than {MAX_DEPTH} deep", line_at(block, value.span().start)));
        }
        DeValue::Table(table) => {
            values.start_item(key);
            for (inner, value) in table {
                flatten(&format!("{key}.{}", inner.get_ref()), value, depth + 1, block, values)?;
            }
        }
        DeValue::Array(items) => items.iter().try_for_each(|item| flatten(key, item, depth + 1, block, values))?,
        DeValue::String(text) => values.add(canonical_key(key), text),
        // Numbers and dates stay as written: version 1.10 is not 1.1.
        _ => values.add(canonical_key(key), block.get(value.span()).unwrap_or_default()),
    }
    Ok(())
}

fn line_at(block: &str, offset: usize) -> usize {
    block.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 2
}

/// Zola keeps tags in a table. Keys that a generator does not know, as ours, go in Zola's `extra` or Hugo's `params`.
fn canonical_key(key: &str) -> &str {
    match key.split_once('.') {
        Some(("taxonomies", name @ "tags") | ("extra" | "params", name @ ("askbook" | "chapter"))) => name,
        _ => key,
    }
}
