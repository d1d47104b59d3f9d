//! Gives a page's pictures the addresses that they have on the built site.

use askbook_protocol::{Annotations, safe_link};
use url::Url;

/// Bundlers put an image of up to 10 kB into the page, and it then has no other address.
const MAX_INLINE_BYTES: usize = 14_000;
const MAX_ADDRESS_BYTES: usize = 2000;
/// Stands for the site, where its address is not known.
const ANY_SITE: &str = "https://site.invalid";

/// `file_url` is where the site serves the page's file, or empty if it does not.
pub fn locate(annotations: &mut Annotations, file_url: &str) {
    for (_, figure) in &mut annotations.figures {
        figure.url = address(&figure.url, file_url).unwrap_or_default();
    }
}

fn address(source: &str, file_url: &str) -> Option<String> {
    if source.starts_with("data:image/") {
        return (source.len() <= MAX_INLINE_BYTES).then(|| source.into());
    }
    let is_relative = !source.starts_with('/') && !source.contains("://");
    // An alias such as `@site/` is for a bundler.
    if source.is_empty() || source.starts_with(['@', '~']) || (is_relative && file_url.is_empty()) {
        return None;
    }
    let url = Url::parse(ANY_SITE).and_then(|site| site.join(file_url)?.join(source)).ok()?;
    let url = url.as_str().strip_prefix(ANY_SITE).filter(|path| path.starts_with('/')).unwrap_or(url.as_str());
    (url.len() <= MAX_ADDRESS_BYTES).then(|| safe_link(url))
}
