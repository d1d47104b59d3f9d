//! Reads a folder: decides which files are pages, and what each one's link and chapter are.

use std::collections::{BTreeMap, BTreeSet};

use askbook_core::{Document, Problem};

use super::MAX_PAGE_BYTES;
use super::decode::normalize;
use super::format::{Format, Found};
use super::front_matter::parse_yaml;
use super::reader::Reader;
use super::route::{self, LinkStyle};
use super::walk::walk;
use crate::host::{Entry, Files};
use crate::paths;

/// Pages that site generators add beside the book, and text files that are meant for programs.
const NOT_PAGES: &[&str] = &[
    "404.html",
    "genindex.html",
    "print.html",
    "py-modindex.html",
    "search.html",
    "toc.html",
    "llms.txt",
    "llms-full.txt",
    "requirements.txt",
    "robots.txt",
];

/// A book in a folder, or in one file.
#[derive(Debug, Clone)]
pub struct Tree {
    /// The folder or file.
    pub root: String,
    /// Where the site serves `root`.
    pub base_url: String,
    /// How the links of Markdown files are made.
    pub links: LinkStyle,
}

struct TreeReader<'a, 'b, F> {
    reader: &'a mut Reader<'b, F>,
    tree: &'a Tree,
    folder: &'a str,
    /// Chapter names by top folder.
    chapters: BTreeMap<String, String>,
    /// HTML pages wait, since `noindex` hides one only if others lack it.
    html_pages: Vec<(Document, bool)>,
}

impl<F: Files> Reader<'_, F> {
    /// Reads every page of `tree`.
    pub(crate) fn tree(&mut self, tree: &Tree) -> Result<(), Problem> {
        let missing = |cause: String| Problem::new("docs_unreadable", format!("cannot read {}: {cause}.", tree.root));
        let (folder, found) = match self.files.entry(&tree.root).map_err(|error| missing(error.to_string()))? {
            Entry::Folder => (tree.root.as_str(), self.list(&tree.root)),
            _ if Format::of(&tree.root).is_some() => {
                (paths::parent(&tree.root), vec![paths::name(&tree.root).to_owned()])
            }
            _ => return Err(missing("it is neither a folder nor a .md, .mdx, .html, .jsonl or .txt file".into())),
        };
        self.site_folder.get_or_insert_with(|| find_site(self.files, folder));
        let mut reader = TreeReader { reader: self, tree, folder, chapters: BTreeMap::new(), html_pages: Vec::new() };
        found.iter().for_each(|path| reader.file(path));
        reader.add_html_pages();
        Ok(())
    }

    fn list(&mut self, root: &str) -> Vec<String> {
        // The text files of a built site are licences and other assets.
        let is_built_site = self.files.entry(&paths::join(root, "index.html")).is_ok();
        let listing = walk(self.files, root, &mut |path, is_folder| {
            let name = paths::name(path).to_lowercase();
            if name.starts_with('.') || name == "node_modules" || !(is_folder || Format::of(path).is_some()) {
                return true;
            }
            // Docusaurus keeps partials under such names, and Sphinx its sources. Hugo's `_index.md` is a page.
            let is_private = name.starts_with('_') && name != "_index.md";
            let is_left_out = is_private
                || NOT_PAGES.contains(&name.as_str())
                || (is_built_site && name.ends_with(".txt"))
                || self.excludes(path);
            if is_left_out {
                self.reading.left_out.push(path.into());
            }
            is_left_out
        });
        for (path, cause) in &listing.faults {
            self.skip(if path.is_empty() { root } else { path }, cause);
        }
        listing.files
    }
}

/// What `@site/` stands for: the nearest folder above the docs with a Docusaurus config, or else their parent.
fn find_site(files: &impl Files, docs: &str) -> String {
    let docs = files.real_path(if docs.is_empty() { "." } else { docs }).unwrap_or_default();
    let mut folders =
        std::iter::successors(Some(docs.as_str()), |folder| Some(paths::parent(folder)).filter(|up| up != folder));
    let is_site = |folder: &&str| {
        files.list(folder).is_ok_and(|names| names.iter().any(|name| name.starts_with("docusaurus.config.")))
    };
    folders.find(is_site).unwrap_or(paths::parent(&docs)).into()
}

impl<F: Files> TreeReader<'_, '_, F> {
    fn file(&mut self, path: &str) {
        let Some(Found { mut document, front_matter, no_index }) =
            self.reader.find(&paths::join(self.folder, path), path)
        else {
            return;
        };
        let link = |route: &str| route::link(&self.tree.base_url, route);
        document.url = match Format::of(path) {
            Some(Format::Markdown) => link(&route::markdown_route(path, &front_matter, self.tree.links)),
            Some(Format::Html) => {
                let folder = path.strip_suffix("index.html").filter(|rest| rest.is_empty() || rest.ends_with('/'));
                document.url = link(folder.unwrap_or(path));
                return self.html_pages.push((document, no_index));
            }
            _ => {
                let pdf = paths::join(paths::parent(path), &format!("{}.pdf", paths::stem(path)));
                link(if self.reader.files.entry(&paths::join(self.folder, &pdf)).is_ok() { &pdf } else { path })
            }
        };
        self.name_chapter(&mut document, path);
        self.reader.add(document);
    }

    fn add_html_pages(&mut self) {
        let mut pages = std::mem::take(&mut self.html_pages);
        let whole_site_opts_out = pages.iter().all(|&(_, no_index)| no_index);
        // mdBook copies its first chapter to index.html, and the chapter's own address is the better link.
        pages.sort_by_key(|(document, _)| document.path == "index.html");
        let mut seen = BTreeSet::new();
        for (mut document, no_index) in pages {
            let path = document.path.clone();
            let hash = xxhash_rust::xxh3::xxh3_128(document.content.as_bytes());
            if (no_index && !whole_site_opts_out) || (!seen.insert(hash) && path == "index.html") {
                self.reader.reading.left_out.push(path);
            } else {
                self.name_chapter(&mut document, path.strip_suffix("/index.html").unwrap_or(&path));
                self.reader.add(document);
            }
        }
    }

    /// A page's chapter is its top folder. A page outside any folder is a chapter itself.
    fn name_chapter(&mut self, document: &mut Document, path: &str) {
        if !document.chapter.is_empty() {
            return;
        }
        let Some((top, _)) = path.split_once('/') else {
            return document.chapter.clone_from(&document.title);
        };
        if !self.chapters.contains_key(top) {
            let label = self.category_label(top).unwrap_or_else(|| normalize(route::without_number_prefix(top)));
            self.chapters.insert(top.into(), label);
        }
        document.chapter.clone_from(&self.chapters[top]);
    }

    fn category_label(&mut self, folder: &str) -> Option<String> {
        let mut candidates =
            ["json", "yml", "yaml"].into_iter().map(|extension| format!("{folder}/_category_.{extension}"));
        let path = candidates.find(|path| self.reader.files.entry(&paths::join(self.folder, path)).is_ok())?;
        let source = self.reader.text(&paths::join(self.folder, &path), &path, MAX_PAGE_BYTES);
        match source.and_then(|source| parse_yaml(&source.replace('\t', " "))) {
            Ok(category) => category.get("label").map(Into::into),
            Err(cause) => {
                self.reader.skip(&path, &cause);
                None
            }
        }
    }
}
