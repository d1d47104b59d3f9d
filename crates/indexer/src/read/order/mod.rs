//! Puts a folder's pages in reading order: as a `SUMMARY.md` lists them, or else as a generated sidebar would.

mod sidebar;
mod summary;

use std::collections::{BTreeMap, BTreeSet};

use askbook_protocol::{ContentsEntry, Document};
use sidebar::SidebarItem;

use super::content::MAX_PAGE_BYTES;
use super::decode::normalize;
use super::front_matter::{FrontMatter, parse_yaml};
use super::reader::BookReader;
use super::route::without_number_prefix;
use crate::host::Files;
use crate::paths;

/// The table of contents of mdBook and GitBook.
pub const SUMMARY: &str = "SUMMARY.md";

/// What is known about the order of a book. Its keys are folders, as they are on disk.
pub struct ReadingOrder<'a> {
    root: &'a str,
    items: BTreeMap<String, Vec<SidebarItem>>,
    subfolders: BTreeMap<String, BTreeSet<String>>,
    summaries: BTreeMap<String, Vec<ContentsEntry>>,
    categories: BTreeMap<String, FrontMatter>,
}

impl<'a> ReadingOrder<'a> {
    pub fn new(root: &'a str) -> Self {
        let (items, subfolders, summaries, categories) = Default::default();
        Self { root, items, subfolders, summaries, categories }
    }

    /// Takes the order of a folder from the summary at `path`. `false` if that is a page like any other.
    pub fn read_summary(&mut self, reader: &mut BookReader<impl Files>, path: &str) -> bool {
        let (file, folder) = (paths::join(self.root, path), paths::parent(path));
        let Ok(source) = reader.decode(&file, MAX_PAGE_BYTES) else { return false };
        let beside = |name: &str| paths::join(paths::parent(&file), name);
        let settings =
            ["book.toml", "../book.toml"].iter().find_map(|name| reader.decode(&beside(name), MAX_PAGE_BYTES).ok());
        let is_numbered = match settings {
            Some(settings) => !summary::hides_numbers(&settings.text),
            None => {
                let is_there = |name| {
                    [beside(name), beside(&format!("../{name}"))].iter().any(|file| reader.files.entry(file).is_ok())
                };
                ![".gitbook", ".gitbook.yaml", "book.json"].into_iter().any(is_there)
            }
        };
        let Some(entries) = summary::parse(&source.text, folder, is_numbered) else { return false };
        reader.warn(path, source.warning);
        self.add_folder(folder);
        self.summaries.insert(folder.into(), entries);
        true
    }

    pub fn add_page(&mut self, path: &str, document: &Document, front_matter: &FrontMatter) {
        self.add(path, SidebarItem::page(path, document, front_matter));
    }

    /// Adds the documents of a JSONL file, in the order of its lines.
    pub fn add_records(&mut self, path: &str, records: &[Document]) {
        if !records.is_empty() {
            self.add(path, SidebarItem::records(path, records));
        }
    }

    fn add(&mut self, path: &str, item: SidebarItem) {
        self.add_folder(paths::parent(path));
        self.items.entry(paths::parent(path).into()).or_default().push(item);
    }

    fn add_folder(&mut self, mut folder: &str) {
        while !folder.is_empty()
            && self.subfolders.entry(paths::parent(folder).into()).or_default().insert(folder.into())
        {
            folder = paths::parent(folder);
        }
    }

    /// The label in a folder's `_category_` file, or else its name.
    pub fn folder_label(&mut self, reader: &mut BookReader<impl Files>, folder: &str) -> String {
        let name = || normalize(without_number_prefix(paths::name(folder)));
        self.category(reader, folder).get("label").map_or_else(name, Into::into)
    }

    fn category(&mut self, reader: &mut BookReader<impl Files>, folder: &str) -> &FrontMatter {
        self.categories.entry(folder.into()).or_insert_with(|| {
            let mut candidates = ["json", "yml", "yaml"].into_iter().map(|kind| format!("{folder}/_category_.{kind}"));
            let Some(path) = candidates.find(|path| reader.files.entry(&paths::join(self.root, path)).is_ok()) else {
                return FrontMatter::default();
            };
            let source = reader.text(&paths::join(self.root, &path), &path, MAX_PAGE_BYTES);
            let category = source.and_then(|source| parse_yaml(&source.replace('\t', " ")));
            category.map_err(|cause| reader.skip(&path, &cause)).unwrap_or_default()
        })
    }

    /// Every page, once.
    pub fn contents(mut self, reader: &mut BookReader<impl Files>) -> Vec<ContentsEntry> {
        let mut unplaced = reader.corpus.documents.iter().map(|document| document.id.clone()).collect();
        let (listed, items) = self.content_of(reader, "", &mut unplaced);
        listed.into_iter().chain(sidebar::sorted(items)).collect()
    }

    /// What the folder's summary lists, and what is left in the folder after that.
    fn content_of(
        &mut self,
        reader: &mut BookReader<impl Files>,
        folder: &str,
        unplaced: &mut BTreeSet<String>,
    ) -> (Vec<ContentsEntry>, Vec<SidebarItem>) {
        let mut listed = take_unplaced(self.summaries.remove(folder).unwrap_or_default(), unplaced);
        let mut items = self.items.remove(folder).unwrap_or_default();
        items.iter_mut().for_each(|item| item.entries = take_unplaced(std::mem::take(&mut item.entries), unplaced));
        for subfolder in self.subfolders.remove(folder).unwrap_or_default() {
            let (inner, rest) = self.content_of(reader, &subfolder, unplaced);
            // mdBook keeps the whole book in `src`, which is no chapter.
            if paths::name(&subfolder) == "src" && !inner.is_empty() {
                listed.extend(inner.into_iter().chain(sidebar::sorted(rest)));
            } else {
                items.push(SidebarItem::folder(&subfolder, self.category(reader, &subfolder), inner, rest));
            }
        }
        items.retain(|item| !item.entries.is_empty());
        (listed, items)
    }
}

/// Keeps the entries that lead to an `unplaced` page, so that not even the label of a hidden page is published.
fn take_unplaced(entries: Vec<ContentsEntry>, unplaced: &mut BTreeSet<String>) -> Vec<ContentsEntry> {
    let keep = |entry: ContentsEntry| {
        let document_id = entry.document_id.filter(|id| unplaced.remove(id));
        let children = take_unplaced(entry.children, unplaced);
        (document_id.is_some() || !children.is_empty()).then_some(ContentsEntry { document_id, children, ..entry })
    };
    entries.into_iter().filter_map(keep).collect()
}
