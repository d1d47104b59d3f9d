//! Has a built page name its Markdown copy. It works on bytes, so the page keeps its encoding.

const START: &str = r#"<link data-askbook rel="alternate" type="text/markdown" href=""#;
const END: &str = r#"">"#;

/// `html` with a link to `path` in place of any earlier one of ours, unless it has another tool's.
pub fn linked(html: &[u8], path: Option<&str>) -> Vec<u8> {
    let mut html = html.to_vec();
    if let Some(start) = find(&html, START)
        && let Some(length) = find(&html[start..], END)
    {
        html.drain(start..start + length + END.len());
    }
    // A minifier may leave out any of these tags.
    let head_end = ["</head>", "<body"].iter().filter_map(|tag| find(&html, tag)).min();
    let head_end = head_end.or_else(|| Some(find(&html, "</title>")? + "</title>".len()));
    if let Some((at, path)) = head_end.zip(path)
        && find(&html[..at], "text/markdown").is_none()
    {
        html.splice(at..at, format!("{START}{}{END}", path.replace('&', "&amp;")).into_bytes());
    }
    html
}

fn find(html: &[u8], text: &str) -> Option<usize> {
    html.windows(text.len()).position(|window| window.eq_ignore_ascii_case(text.as_bytes()))
}
