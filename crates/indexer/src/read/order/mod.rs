//! Puts a folder's pages in reading order: as a `SUMMARY.md` lists them, or else as a generated sidebar would.

mod sidebar;
mod summary;

use std::collections::{BTreeMap, BTreeSet};

use askbook_protocol::{ContentsEntry, Document};
use sidebar::SidebarItem;

use super::content::MAX_PAGE_BYTES;
use super::decode::normalize;
use super::front_matter::{FrontMatter, parse_settings, parse_yaml};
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
    /// The folders in which a summary says what is published, and all that those summaries list.
    books: Vec<String>,
    listed: BTreeSet<String>,
}

impl<'a> ReadingOrder<'a> {
    pub fn new(root: &'a str) -> Self {
        let (items, subfolders, summaries, categories, books, listed) = Default::default();
        Self { root, items, subfolders, summaries, categories, books, listed }
    }

    /// Takes the chapters of a folder from the summary at `path`. `false` if that is a page like any other.
    ///
    /// The summaries of the folders above it must have been read.
    pub fn read_summary(&mut self, reader: &mut BookReader<impl Files>, path: &str) -> bool {
        let (file, folder) = (paths::join(self.root, path), paths::parent(path));
        let beside = |name: &str| paths::join(paths::parent(&file), name);
        // Within a book, the folder above holds the settings of that book.
        let places: &[&str] = if self.is_in_book(path) { &[""] } else { &["", "../"] };
        let find = |names: &[&str]| {
            let mut files = places.iter().flat_map(|place| names.iter().map(move |name| format!("{place}{name}")));
            files.find(|file| reader.files.entry(&beside(file)).is_ok()).map(|file| beside(&file))
        };
        let mdbook = find(&["book.toml"]).and_then(|file| reader.decode(&file, MAX_PAGE_BYTES).ok());
        let is_gitbook = mdbook.is_none() && find(&[".gitbook", ".gitbook.yaml", "book.json"]).is_some();
        let has_settings = mdbook.is_some() || is_gitbook;
        // MkDocs may take its navigation from such a file, and builds the other pages all the same.
        let is_mkdocs = !has_settings && find(&["mkdocs.yml", "mkdocs.yaml"]).is_some();
        if self.is_in_book(path) && !has_settings && !self.lists(path) {
            return false;
        }
        let hides_numbers = mdbook
            .is_some_and(|it| parse_settings("book.toml", &it.text).flag("output.html.no-section-label") == Some(true));
        let source = reader.text(&file, path, MAX_PAGE_BYTES).map_err(|cause| reader.skip(path, &cause));
        let summary = summary::parse(&source.unwrap_or_default(), folder, !is_gitbook && !hides_numbers);
        if summary.is_prose && !has_settings {
            return false;
        }
        // GitBook opens with its README, listed or not.
        if is_gitbook || (summary.has_gitbook_title && !has_settings) {
            self.listed.insert(normalize(&paths::join(folder, "README.md")));
        }
        if !is_mkdocs {
            self.books.push(folder.into());
        }
        self.listed.extend(summary.targets);
        self.add_folder(folder);
        self.summaries.insert(folder.into(), summary.entries);
        true
    }

    /// Whether a summary links to the file at `path`.
    pub fn lists(&self, path: &str) -> bool {
        self.listed.contains(&normalize(path))
    }

    /// Whether the file at `path` lies where only the chapters that a summary lists are published.
    pub fn is_in_book(&self, path: &str) -> bool {
        self.books.iter().any(|book| paths::within_folder(book, path).is_some())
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
