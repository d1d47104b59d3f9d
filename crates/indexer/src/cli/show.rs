//! Writes for people and for programs.

use askbook_protocol::{PageRange, Passage};
use url::Url;

use crate::host::Host;
use crate::site_url::SiteUrl;

/// Book text and model output must not be able to send commands to the terminal.
fn sanitize(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n' && c != '\t', " ")
}

/// Prints `text` as it is, less control characters.
pub fn text(host: &impl Host, text: &str) {
    host.print(&sanitize(text));
}

/// Prints `value` as one line of JSON.
pub fn json(host: &impl Host, value: &impl serde::Serialize) {
    host.print(&(serde_json::to_string(value).unwrap_or_default() + "\n"));
}

/// Writes a line such as `warning: …` to standard error.
pub fn log(host: &impl Host, kind: &str, message: &str) {
    host.log(&format!("{kind}: {}\n", sanitize(message)));
}

/// Where a passage is: its title, section and pages.
pub fn place(passage: &Passage) -> String {
    let section = if passage.section == passage.title { String::new() } else { format!(" > {}", passage.section) };
    let pages = match passage.pages.as_ref().map(PageRange::printed) {
        Some([first, last]) if first == last => format!(", page {first}"),
        Some([first, last]) => format!(", pages {first}-{last}"),
        None => String::new(),
    };
    format!("{}{section}{pages}", passage.title)
}

/// A passage's link, made absolute if its `site` is known, or its path if it has none.
pub fn link(passage: &Passage, site: Option<&Url>) -> String {
    let link = site.map_or_else(|| passage.url.clone(), |site| SiteUrl::new(Some(site)).link(&passage.url));
    if link.is_empty() { passage.path.clone() } else { link }
}

/// A size in decimal units.
pub fn bytes(count: u64) -> String {
    match count {
        0..1000 => format!("{count} B"),
        1000..1_000_000 => format!("{:.1} kB", count as f64 / 1e3),
        _ => format!("{:.1} MB", count as f64 / 1e6),
    }
}

/// A number with its noun, such as `1 page` or `2 pages`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
