//! Reads the search files of Sphinx, Quarto and MkDocs, which show opt-outs that their HTML does not.

use std::collections::BTreeMap;

use askbook_core::parse_json;
use percent_encoding::percent_decode_str;
use serde::Deserialize;

use super::route_key;
use crate::host::Files;
use crate::paths;
use crate::read::html;

/// What a site's own search has of a page.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum SearchEntry {
    /// The page is in it, or the site has no such file.
    #[default]
    Searched,
    /// The page is in it, with this text.
    Text(String),
    OptedOut,
    /// It is a list of other pages.
    Generated,
    /// It opts out, or the generator only copied it.
    Absent,
}

/// The entry of each page, by its [`route_key`].
type Entries = BTreeMap<String, SearchEntry>;

/// The search file of each folder that has been looked at.
#[derive(Default)]
pub struct SiteSearch(BTreeMap<String, Option<Entries>>);

impl SiteSearch {
    /// What the nearest search file says of the page in `file`. It may lie above `book`, if that is part of a site.
    pub fn entry(&mut self, files: &impl Files, book: &str, file: &str) -> SearchEntry {
        let own_folder = files.real_path(&paths::join(paths::parent(file), ".")).unwrap_or_default();
        let is_in_site = |folder: &&str| {
            (!book.is_empty() && paths::within_folder(book, folder).is_some())
                || (!folder.is_empty() && files.entry(&paths::join(folder, "index.html")).is_ok())
        };
        for folder in paths::ancestors(&own_folder).take_while(is_in_site) {
            if let Some(entries) = self.0.entry(folder.into()).or_insert_with(|| read(files, folder)) {
                let path =
                    paths::join(&paths::within_folder(folder, &own_folder).unwrap_or_default(), paths::name(file));
                return entries.get(&route_key(&path)).cloned().unwrap_or(SearchEntry::Absent);
            }
        }
        SearchEntry::Searched
    }
}

fn read(files: &impl Files, folder: &str) -> Option<Entries> {
    let text = |name| String::from_utf8(files.read(&paths::join(folder, name)).ok()?).ok();
    let entries = text("searchindex.js")
        .and_then(|text| sphinx(&text))
        .or_else(|| mkdocs(&text("search/search_index.json")?))
        .or_else(|| quarto(&text("search.json")?));
    entries.filter(|entries| !entries.is_empty())
}

/// Sphinx keeps the name of a page with `:nosearch:`, and gives it no title.
fn sphinx(script: &str) -> Option<Entries> {
    // The whole is no JSON before Sphinx 5, which leaves keys unquoted, but these lists are.
    let list = |key: &str| {
        let mut starts = [format!("\"{key}\":"), format!("{{{key}:"), format!(",{key}:")].into_iter();
        starts.find_map(|start| {
            let mut values = script.match_indices(&start).map(|(at, _)| &script[at + start.len()..]);
            values.find_map(|value| Vec::<String>::deserialize(&mut serde_json::Deserializer::from_str(value)).ok())
        })
    };
    let mut entries =
        Entries::from(["genindex", "py-modindex", "search"].map(|it| (it.into(), SearchEntry::Generated)));
    for (name, title) in list("docnames")?.into_iter().zip(list("titles")?) {
        let entry = if title.is_empty() { SearchEntry::OptedOut } else { SearchEntry::Searched };
        entries.insert(route_key(&format!("{name}.html")), entry);
    }
    Some(entries)
}

fn mkdocs(json: &str) -> Option<Entries> {
    #[derive(Deserialize)]
    struct File {
        docs: Vec<Section>,
    }
    #[derive(Deserialize)]
    struct Section {
        location: String,
        #[serde(default)]
        title: String,
        #[serde(default)]
        text: String,
    }
    let mut pages = BTreeMap::<String, String>::new();
    for Section { location, title, text } in parse_json::<File>(json).ok()?.docs {
        pages.entry(key_of_link(&location)).or_default().extend([title, text]);
    }
    Some(pages.into_iter().map(|(key, text)| (key, SearchEntry::Text(html::fragment_text(&text)))).collect())
}

fn quarto(json: &str) -> Option<Entries> {
    #[derive(Deserialize)]
    struct Section {
        /// Other generators write a `search.json` too, without this key.
        #[serde(rename = "objectID")]
        _id: String,
        href: String,
    }
    let sections = parse_json::<Vec<Section>>(json).ok()?;
    Some(sections.iter().map(|section| (key_of_link(&section.href), SearchEntry::Searched)).collect())
}

fn key_of_link(link: &str) -> String {
    route_key(&percent_decode_str(link.split('#').next().unwrap_or_default()).decode_utf8_lossy())
}
