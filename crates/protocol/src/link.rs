//! Decides which links are safe to hand to a page.

/// Returns `url` if it is relative or a web address, and the empty string otherwise.
///
/// Links come from books, retrievers and imported files, any of which may hold `javascript:` or `data:`.
pub fn safe_link(url: &str) -> String {
    // Browsers ignore these characters when they look for the scheme, so they could hide one.
    let url: String = url.trim().chars().filter(|c| !c.is_ascii_control()).collect();
    let url = url.trim_start();
    let head = url.split(['/', '?', '#']).next().unwrap_or_default();
    match head.split_once(':') {
        Some((scheme, _)) if !["http", "https"].iter().any(|web| scheme.eq_ignore_ascii_case(web)) => String::new(),
        _ => url.into(),
    }
}

/// As [`safe_link`], for the address of an image, which may also hold the image itself.
pub fn safe_image(url: &str) -> String {
    if url.starts_with("data:image/") { url.into() } else { safe_link(url) }
}

#[cfg(test)]
mod tests {
    use super::safe_link;

    #[test]
    fn keeps_web_and_relative_links() {
        for url in
            ["https://a.example/b#c", "HTTP://a.example", "/docs/a:b", "a.html#x:y", "?at=1:2", "#top", "../ص", ""]
        {
            assert_eq!(safe_link(url), url);
        }
    }

    #[test]
    fn drops_every_other_scheme_however_it_is_written() {
        let urls =
            ["javascript:x()", " JaVaScRiPt:x()", "java\tscript:x()", "\u{1} javascript:x()", "data:text/html,x"];
        for url in urls.into_iter().chain(["vbscript:x", "file:///etc", "blob:https://a.example/1", "javascript\n:x"]) {
            assert_eq!(safe_link(url), "", "{url:?}");
        }
    }
}
