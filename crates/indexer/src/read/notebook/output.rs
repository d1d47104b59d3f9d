//! What Jupyter shows under a cell of code, as Markdown.

use serde_json::Value;

use super::{fenced, raw_text, text};
use crate::read::decode::{normalize, without_colour_codes};

/// A long output keeps its start, and its end, where the result is.
const FIRST_LINES: usize = 15;
const LAST_LINES: usize = 5;
const MAX_LINE_CHARS: usize = 300;

/// The blocks for a cell's outputs.
pub fn blocks(outputs: &[&Value]) -> Vec<String> {
    let is_stream = |output: &Value| output["output_type"] == "stream";
    // A progress line is sent in many pieces.
    let runs = outputs.chunk_by(|a, b| is_stream(a) && is_stream(b));
    runs.map(|run| {
        if is_stream(run[0]) {
            printed(&String::from_iter(run.iter().map(|it| raw_text(&it["text"]))))
        } else {
            display(run[0])
        }
    })
    .collect()
}

/// The richest form that has words. Empty for a picture, and for an object that prints only its class and address.
fn display(output: &Value) -> String {
    if output["output_type"] == "error" {
        return printed(&format!("{}: {}", text(&output["ename"]), text(&output["evalue"])));
    }
    let data = &output["data"];
    if let Some(markdown) = data.get("text/markdown") {
        return super::with_fence_closed(text(markdown));
    }
    // A table may come as LaTeX too, for print.
    if let Some(html) =
        data.get("text/html").map(text).filter(|html| html.contains("<table") || data.get("text/latex").is_none())
    {
        return fenced("{raw} html", &html);
    }
    if let Some(tex) = data.get("text/latex").map(text) {
        return if tex.trim_start().starts_with("\\begin") { fenced("math", &tex) } else { tex };
    }
    let plain = raw_text(&data["text/plain"]);
    let bare = plain.trim().trim_start_matches('[').trim_end_matches(']');
    let is_picture = data.as_object().is_some_and(|kinds| kinds.keys().any(|kind| kind.starts_with("image/")));
    if is_picture || (bare.starts_with('<') && bare.ends_with('>')) { String::new() } else { printed(&plain) }
}

fn printed(output: &str) -> String {
    let is_words = |line: &String| line.split(' ').all(|word| word.len() <= 200) && !line.contains(";base64,");
    let shortened =
        |line: String| if is_words(&line) { askbook_protocol::shorten(&line, MAX_LINE_CHARS) } else { "…".into() };
    let mut lines: Vec<_> =
        without_colour_codes(output).trim_end().split('\n').map(overwritten).map(shortened).collect();
    if lines.len() > FIRST_LINES + LAST_LINES {
        lines.splice(FIRST_LINES..lines.len() - LAST_LINES, ["…".into()]);
    }
    lines.dedup_by(|a, b| a == "…" && b == "…");
    if lines == ["…"] { String::new() } else { fenced("text", &lines.join("\n")) }
}

/// What is left of a line once `\r` has gone back to its start, and each `\b` has taken a character away.
fn overwritten(line: &str) -> String {
    let (mut shown, mut at) = (Vec::new(), 0_usize);
    for character in line.chars() {
        match character {
            '\r' => at = 0,
            '\x08' => {
                at = at.saturating_sub(1);
                if at + 1 == shown.len() {
                    shown.pop();
                }
            }
            _ => {
                if at < shown.len() {
                    shown[at] = character
                } else {
                    shown.push(character)
                }
                at += 1;
            }
        }
    }
    normalize(&String::from_iter(shown))
}
