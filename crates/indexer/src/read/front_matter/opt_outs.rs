//! The ways in which front matter keeps a page out of a site, or out of its search.

use askbook_protocol::markup::has_noindex;

use super::values::FrontMatter;
use crate::read::omitted::Reason;

/// Keys that hide a page only at the top level, with the value that does.
const PUBLISHING: &[(&str, bool)] = &[
    ("draft", true),
    ("unlisted", true),
    ("hidden", true),     // Mintlify, GitBook
    ("published", false), // Jekyll
    ("headless", true),   // Hugo
    ("render", false),    // Zola
];

/// Keys in lower case and without `-` or `_`, with the value that opts out of search.
const SEARCHING: &[(&str, bool)] = &[
    ("askbook", false),
    ("search", false),           // VitePress, Quarto
    ("search.exclude", true),    // Material for MkDocs
    ("pagefind", false),         // Starlight
    ("searchable", false),       // Nextra
    ("insearchindex", false),    // Zola
    ("searchexclude", true),     // Just the Docs
    ("excludesearch", true),     // Docsy, Hextra
    ("excludefromsearch", true), // Redocly
    ("searchhidden", true),      // PaperMod
    ("booksearchexclude", true), // Hugo Book
    ("nosearch", true),          // Sphinx, MyST
    ("noindex", true),           // Mintlify
];

impl FrontMatter {
    /// Why the page must stay out of the index, if it must.
    pub fn hidden(&self) -> Option<Reason> {
        if self.has_password() {
            Some(Reason::Password)
        } else if PUBLISHING.iter().any(|&(key, hides)| self.flag(key) == Some(hides)) {
            Some(Reason::Draft)
        } else {
            self.opts_out().then_some(Reason::OptOut)
        }
    }

    /// Each plugin that locks pages keeps the password in a table of its own. An API's example login is not one.
    fn has_password(&self) -> bool {
        let is_password = |name: &str| matches!(name.to_lowercase().as_str(), "password" | "passwords");
        let is_example = |key: &str| self.openapi_keys().iter().any(|table| key.split('.').next() == Some(table));
        self.pairs().any(|(key, value)| key.split('.').any(is_password) && value != "false" && !is_example(key))
    }

    fn opts_out(&self) -> bool {
        let forbids = |(key, value): (&str, &str)| {
            let name = key.to_lowercase().replace(['-', '_'], "");
            // Hugo and Zola keep a theme's keys in a table.
            let name = ["params.", "extra.", "seo."].iter().find_map(|table| name.strip_prefix(table)).unwrap_or(&name);
            match name {
                "robots" => has_noindex(value),
                "build.render" | "build.list" => matches!(value, "never" | "false"),
                _ => SEARCHING.iter().any(|&(known, hides)| known == name && self.flag(key) == Some(hides)),
            }
        };
        // VitePress and Starlight list the elements of `<head>`, each in its own way.
        let head = |attribute: &'static str| {
            self.pairs()
                .filter(move |(key, _)| key.starts_with("head.") && key.ends_with(attribute))
                .map(|(_, value)| value)
        };
        self.pairs().any(forbids)
            || (head(".name").any(|name| name.eq_ignore_ascii_case("robots")) && head(".content").any(has_noindex))
    }
}
