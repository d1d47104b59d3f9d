//! Reads plain text, in which form feeds mark pages as `pdftotext` writes them.

use super::content::Content;

/// Trims the padding that page layout leaves, and keeps every form feed so that page numbers stay true.
pub fn read(source: &str) -> Content {
    let pages: Vec<String> = source.trim_end().split('\x0c').map(collapse_whitespace).collect();
    Content { text: pages.join("\n\n\x0c\n\n"), ..Content::default() }
}

fn collapse_whitespace(page: &str) -> String {
    let lines: Vec<String> = page.lines().map(askbook_protocol::one_line).collect();
    let paragraphs = lines.split(String::is_empty).filter(|lines| !lines.is_empty());
    paragraphs.map(|lines| lines.join("\n")).collect::<Vec<_>>().join("\n\n")
}
