//! Stretches of text, and its short forms for titles and snippets. Lengths count Unicode characters.

use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A stretch of text, counted in Unicode characters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Span {
    /// The position of the first character, from 0.
    pub start: usize,
    /// The position after the last character.
    pub end: usize,
}

impl Span {
    /// Converts a byte range of `text`.
    pub fn of(text: &str, bytes: Range<usize>) -> Self {
        let start = text[..bytes.start].chars().count();
        Self { start, end: start + text[bytes].chars().count() }
    }
}

/// Turns each run of white space and control characters into one space.
pub fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}

/// Cuts `text` to at most `limit` characters, the ellipsis included, between words if any end nearby.
pub fn shorten(text: &str, limit: usize) -> String {
    if text.chars().count() <= limit {
        return text.into();
    }
    let Some((end, _)) = limit.checked_sub(1).and_then(|kept| text.char_indices().nth(kept)) else {
        return String::new();
    };
    let end = text[..end].rfind(char::is_whitespace).filter(|space| space * 4 >= end * 3).unwrap_or(end);
    format!("{}…", text[..end].trim_end())
}

/// The start of `text` on one line, in at most `limit` characters.
pub fn preview(text: &str, limit: usize) -> String {
    shorten(&one_line(text), limit)
}

/// The letters and digits of `text`, by which it is known again whatever its formatting.
pub fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).collect()
}
