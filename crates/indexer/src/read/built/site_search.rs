//! Reads the search files of Sphinx, Quarto and MkDocs and the page data of VitePress, for the opt-outs that they show.

use std::collections::BTreeMap;

use askbook_core::parse_json;
use percent_encoding::percent_decode_str;
use serde::Deserialize;
use serde_json::Value;

use super::route_key;
use crate::host::Files;
use crate::paths;
use crate::read::omitted::Reason;
use crate::read::{front_matter, html};

/// What a site's own search has of a page.
#[derive(Debug, Clone, PartialEq)]
pub enum SearchEntry {
    /// The page is in it, or the site has no such file.
    Searched,
    /// The page is in it, with this text.
    Text(String),
    Hidden(Reason),
    /// It opts out, or the generator only copied it.
    Absent,
}

struct Entries {
    /// By [`route_key`].
    pages: BTreeMap<String, SearchEntry>,
    others: SearchEntry,
}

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
                return entries.pages.get(&route_key(&path)).unwrap_or(&entries.others).clone();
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
        .or_else(|| quarto(&text("search.json")?))
        .or_else(|| vitepress(files, &paths::join(folder, "assets")));
    entries.filter(|entries| !entries.pages.is_empty())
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
    let generated = ["genindex", "py-modindex", "search"];
    let mut pages = BTreeMap::from(generated.map(|name| (name.into(), SearchEntry::Hidden(Reason::Generated))));
    for (name, title) in list("docnames")?.into_iter().zip(list("titles")?) {
        let entry = if title.is_empty() { SearchEntry::Hidden(Reason::OptOut) } else { SearchEntry::Searched };
        pages.insert(route_key(&format!("{name}.html")), entry);
    }
    Some(Entries { pages, others: SearchEntry::Searched })
}

fn mkdocs(json: &str) -> Option<Entries> {
    #[derive(Deserialize)]
    struct File {
        #[serde(default)]
        config: Value,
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
    let File { config, docs } = parse_json(json).ok()?;
    let mut texts = BTreeMap::<String, String>::new();
    for Section { location, title, text } in docs {
        texts.entry(key_of_link(&location)).or_default().extend([title, text]);
    }
    // The search that comes with MkDocs has this setting, and may hold titles alone. Material's holds HTML.
    let is_material = config.get("indexing").is_none();
    let entry =
        |text: &str| if is_material { SearchEntry::Text(html::fragment_text(text)) } else { SearchEntry::Searched };
    let pages = texts.into_iter().map(|(key, text)| (key, entry(&text))).collect();
    Some(Entries { pages, others: SearchEntry::Absent })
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
    let pages = sections.iter().map(|section| (key_of_link(&section.href), SearchEntry::Searched)).collect();
    Some(Entries { pages, others: SearchEntry::Absent })
}

/// The script of each page holds its front matter and its route, as JSON in a string.
fn vitepress(files: &impl Files, assets: &str) -> Option<Entries> {
    let page = |name: &String| {
        let script = String::from_utf8(files.read(&paths::join(assets, name)).ok()?).ok()?;
        let script = script.split(r"\\").map(|part| part.replace('\\', "")).collect::<Vec<_>>().join(r"\");
        let value_of =
            |key: &str| Value::deserialize(&mut serde_json::Deserializer::from_str(script.split_once(key)?.1)).ok();
        let hidden = front_matter::parse_yaml(&value_of("\"frontmatter\":")?.to_string()).ok()?.hidden()?;
        Some((route_key(value_of("\"relativePath\":")?.as_str()?), SearchEntry::Hidden(hidden)))
    };
    let pages = files.list(assets).ok()?.iter().filter(|name| name.ends_with(".lean.js")).filter_map(page).collect();
    Some(Entries { pages, others: SearchEntry::Searched })
}

fn key_of_link(link: &str) -> String {
    route_key(&percent_decode_str(link.split('#').next().unwrap_or_default()).decode_utf8_lossy())
}
