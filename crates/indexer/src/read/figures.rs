//! Gives a page's pictures the addresses that they have on the built site.

use askbook_protocol::{Annotations, safe_link};

use crate::site_url::SiteUrl;

/// Bundlers put an image of up to 10 kB into the page, and it then has no other address.
const MAX_INLINE_BYTES: usize = 14_000;
const MAX_ADDRESS_BYTES: usize = 2000;
/// Starts the address of a file that Docusaurus serves under its `baseUrl`.
pub const STATIC_FOLDER: &str = "@site/static/";

/// The address that the attributes of an `<img>` give. A lazy image keeps it apart until it is in view.
pub fn source(attribute: impl Fn(&str) -> Option<String>) -> Option<String> {
    let given = |key: &str| attribute(key).filter(|value| !value.trim().is_empty());
    let first_of_set = || Some(given("srcset")?.split_whitespace().next()?.trim_end_matches(',').into());
    given("data-src").or_else(|| given("src")).or_else(first_of_set)
}

/// Resolves each address as a browser does on the page at `page_url`. That is empty if the page has no link.
pub fn locate(annotations: &mut Annotations, page_url: &str, static_url: Option<&str>) {
    for (_, figure) in &mut annotations.figures {
        let served = figure.url.strip_prefix(STATIC_FOLDER).zip(static_url).map(|(path, base)| format!("{base}{path}"));
        figure.url = address(served.as_ref().unwrap_or(&figure.url), page_url).unwrap_or_default();
    }
}

fn address(source: &str, page_url: &str) -> Option<String> {
    if source.starts_with("data:image/") {
        return (source.len() <= MAX_INLINE_BYTES).then(|| source.into());
    }
    let is_relative = !source.starts_with('/') && !source.contains("://");
    // An alias such as `@site/` is for a bundler, and a brace for a template.
    let is_unfinished = source.starts_with(['@', '~']) || ["{{", "{%", "${"].iter().any(|it| source.contains(it));
    if source.is_empty() || is_unfinished || (is_relative && page_url.is_empty()) {
        return None;
    }
    let url = SiteUrl::new(None).join(page_url)?.join(source)?.to_string();
    (url.len() <= MAX_ADDRESS_BYTES).then(|| safe_link(&url))
}
