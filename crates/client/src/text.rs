//! Shortens text for titles and snippets.

use askbook_chat::{one_line, shorten};

/// The start of `text` on one line, in at most `max_chars` characters.
pub fn preview(text: &str, max_chars: usize) -> String {
    shorten(&one_line(text), max_chars)
}
