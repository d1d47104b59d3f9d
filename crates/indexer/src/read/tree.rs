//! Reads a folder, and gives each page its link and chapter.

use std::collections::BTreeSet;

use askbook_protocol::{Document, Problem};

use super::discover::DiscoveredFiles;
use super::format::{Format, ParsedFile};
use super::order::ReadingOrder;
use super::reader::BookReader;
use super::route;
use super::site_folder::find_site;
use super::skipped;
use crate::host::{Entry, Files};
use crate::options::{LinkStyle, Tree};
use crate::paths;

struct TreeReader<'a, 'b, F> {
    reader: &'a mut BookReader<'b, F>,
    tree: &'a Tree,
    folder: &'a str,
    order: ReadingOrder<'a>,
    /// HTML pages wait, since `noindex` hides one only if others lack it.
    html_pages: Vec<(Document, bool)>,
}

impl<F: Files> BookReader<'_, F> {
    /// Reads every page of `tree`.
    pub(crate) fn tree(&mut self, tree: &Tree) -> Result<(), Problem> {
        route::check_base_url(&tree.base_url)?;
        let missing = |cause: String| Problem::new("docs_unreadable", format!("cannot read {}: {cause}.", tree.root));
        let (folder, discovered) = match self.files.entry(&tree.root).map_err(|error| missing(error.to_string()))? {
            Entry::Folder => (tree.root.as_str(), self.discover(&tree.root)),
            _ if Format::of(&tree.root).is_some() => (
                paths::parent(&tree.root),
                DiscoveredFiles { pages: vec![paths::name(&tree.root).into()], ..DiscoveredFiles::default() },
            ),
            _ => {
                let remedy = skipped::remedy(&paths::extension(&tree.root)).map(|remedy| format!("; {remedy}"));
                let cause = format!("it is neither a folder nor one of the {}", Format::EXTENSIONS);
                return Err(missing(cause + &remedy.unwrap_or_default()));
            }
        };
        self.site_folder.get_or_insert_with(|| find_site(self.files, folder));
        self.dialect.has_directives = matches!(tree.links, LinkStyle::Route);
        let mut order = ReadingOrder::new(folder);
        let navigation: Vec<_> = discovered.summaries.iter().filter(|path| order.read_summary(self, path)).collect();
        let mut reader = TreeReader { reader: self, tree, folder, order, html_pages: Vec::new() };
        for path in &discovered.pages {
            if navigation.contains(&path) { reader.reader.corpus.omitted.push(path.clone()) } else { reader.file(path) }
        }
        reader.add_html_pages();
        reader.reader.corpus.contents = reader.order.contents(reader.reader);
        Ok(())
    }
}

impl<F: Files> TreeReader<'_, '_, F> {
    fn file(&mut self, path: &str) {
        let known = self.reader.corpus.documents.len();
        let Some(mut parsed) = self.reader.read_file(&paths::join(self.folder, path), path) else {
            return self.order.add_records(path, &self.reader.corpus.documents[known..]);
        };
        parsed.document.url = route::link(&self.tree.base_url, &self.route(path, &parsed));
        if Format::of(path) == Some(Format::Html) {
            self.html_pages.push((parsed.document, parsed.no_index));
        } else {
            self.add(path, parsed);
        }
    }

    fn route(&self, path: &str, parsed: &ParsedFile) -> String {
        match Format::of(path) {
            Some(Format::Markdown | Format::Notebook) => {
                route::markdown_route(path, &parsed.front_matter, self.tree.links)
            }
            Some(Format::Html) => path
                .strip_suffix("index.html")
                .filter(|rest| rest.is_empty() || rest.ends_with('/'))
                .unwrap_or(path)
                .into(),
            Some(Format::Text) => {
                let pdf = paths::join(paths::parent(path), &format!("{}.pdf", paths::stem(path)));
                if self.reader.files.entry(&paths::join(self.folder, &pdf)).is_ok() { pdf } else { path.into() }
            }
            _ => path.into(),
        }
    }

    fn add_html_pages(&mut self) {
        let mut pages = std::mem::take(&mut self.html_pages);
        let whole_site_opts_out = pages.iter().all(|&(_, no_index)| no_index);
        // mdBook copies its first chapter to index.html, and the chapter's own address is the better link.
        pages.sort_by_key(|(document, _)| document.path == "index.html");
        let mut seen = BTreeSet::new();
        for (document, no_index) in pages {
            let path = document.path.clone();
            let hash = xxhash_rust::xxh3::xxh3_128(document.content.as_bytes());
            if (no_index && !whole_site_opts_out) || (!seen.insert(hash) && path == "index.html") {
                self.reader.corpus.omitted.push(path);
            } else {
                self.add(&path, document.into());
            }
        }
    }

    /// A page's chapter is its top folder. A page outside any folder is a chapter itself.
    fn add(&mut self, path: &str, ParsedFile { mut document, front_matter, .. }: ParsedFile) {
        if document.chapter.is_empty() {
            document.chapter = match path.strip_suffix("/index.html").unwrap_or(path).split_once('/') {
                Some((top, _)) => self.order.folder_label(self.reader, top),
                None => document.title.clone(),
            };
        }
        let known = self.reader.corpus.documents.len();
        self.reader.add(document);
        if let Some(document) = self.reader.corpus.documents.get(known) {
            self.order.add_page(path, document, &front_matter);
        }
    }
}
