//! Writes a code block: its fence and title, and its lines less those that only steer its display.

use askbook_protocol::one_line;

use super::content::truncate_title;

const HIGHLIGHT_COMMENTS: &[&str] = &["highlight-next-line", "highlight-start", "highlight-end"];
const MERMAID_STYLING: &[&str] = &["%%", "classDef ", "click ", "linkStyle ", "style "];

/// `code` without Docusaurus's highlighting comments and, in a Mermaid diagram, without styling.
pub fn strip_display_lines(language: &str, code: &str) -> String {
    let is_display_line = |line: &str| {
        let comment = line.trim_matches(|c: char| !c.is_alphanumeric());
        (comment != line && HIGHLIGHT_COMMENTS.contains(&comment))
            || (language == "mermaid" && MERMAID_STYLING.iter().any(|start| line.starts_with(start)))
    };
    code.lines().filter(|line| !is_display_line(line.trim())).collect::<Vec<_>>().join("\n")
}

/// `code` between fences that nothing in it can close. `title` may be empty.
pub fn fenced(language: &str, title: &str, code: &str) -> String {
    let fence = "`".repeat((longest_backtick_run(code) + 1).max(3));
    let title = one_line(&title.replace('`', "").replace('"', "'"));
    if title.is_empty() {
        return format!("{fence}{language}\n{code}\n{fence}");
    }
    let language = if language.is_empty() { "text" } else { language };
    format!("{fence}{language} title=\"{}\"\n{code}\n{fence}", truncate_title(&title).unwrap_or(title))
}

pub fn longest_backtick_run(text: &str) -> usize {
    text.split(|character| character != '`').map(str::len).max().unwrap_or(0)
}
