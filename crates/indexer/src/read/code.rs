//! Drops the lines of a code block that steer its display and that readers never see.

const HIGHLIGHT_COMMENTS: &[&str] = &["highlight-next-line", "highlight-start", "highlight-end"];
const MERMAID_STYLING: &[&str] = &["%%", "classDef ", "click ", "linkStyle ", "style "];

/// `code` without Docusaurus's highlighting comments and, in a Mermaid diagram, without styling.
pub fn without_noise(language: &str, code: &str) -> String {
    let is_noise = |line: &str| {
        let comment = line.trim_matches(|c: char| !c.is_alphanumeric());
        (comment != line && HIGHLIGHT_COMMENTS.contains(&comment))
            || (language == "mermaid" && MERMAID_STYLING.iter().any(|start| line.starts_with(start)))
    };
    code.lines().filter(|line| !is_noise(line.trim())).collect::<Vec<_>>().join("\n")
}
