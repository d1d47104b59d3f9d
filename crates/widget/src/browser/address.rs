//! The page's address, and links as seen from it.

use leptos::prelude::{location, window};
use web_sys::Url;

/// The page's address.
pub fn here() -> String {
    location().href().unwrap_or_default()
}

/// The page's origin.
pub fn origin() -> String {
    location().origin().unwrap_or_default()
}

/// Resolves a link. Only web addresses pass, since links come from books, models and imported files.
pub fn safe_url(link: &str) -> Option<Url> {
    let url = Url::new_with_base(link, &here()).ok()?;
    (!link.is_empty() && matches!(url.protocol().as_str(), "http:" | "https:")).then_some(url)
}

/// [`safe_url`], as text.
pub fn safe_link(link: &str) -> Option<String> {
    safe_url(link).map(|url| url.href())
}

/// Resolves the address of an image as the page at `link` does, which need not be this one.
pub fn image(url: &str, link: &str) -> Option<String> {
    if url.starts_with("data:image/") {
        return Some(url.into());
    }
    let resolved = Url::new_with_base(url, &safe_link(link).unwrap_or_else(here)).ok()?;
    if url.is_empty() { None } else { safe_link(&resolved.href()) }
}

/// Removes a query parameter from the address bar, and returns its value.
pub fn take_parameter(name: &str) -> Option<String> {
    let url = Url::new(&here()).ok()?;
    let value = url.search_params().get(name)?;
    url.search_params().delete(name);
    let history = window().history().ok()?;
    _ = history.replace_state_with_url(&history.state().unwrap_or_default(), "", Some(&url.href()));
    Some(value)
}
