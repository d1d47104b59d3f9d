//! Reads a folder, and gives each page its link and chapter.

use askbook_protocol::Problem;

use super::built::Candidate;
use super::discover::DiscoveredFiles;
use super::format::{Format, ParsedFile};
use super::omitted::Reason;
use super::order::ReadingOrder;
use super::project::Vaults;
use super::reader::BookReader;
use super::site_folder::find_site;
use super::{copies, git, route, running_heads, skipped};
use crate::host::{Entry, Files};
use crate::options::{LinkStyle, Tree};
use crate::paths;

struct TreeReader<'a, 'b, F> {
    reader: &'a mut BookReader<'b, F>,
    tree: &'a Tree,
    folder: &'a str,
    order: ReadingOrder<'a>,
    vaults: Vaults,
}

impl<F: Files> BookReader<'_, F> {
    /// Reads every page of `tree`.
    pub(crate) fn tree(&mut self, tree: &Tree) -> Result<(), Problem> {
        route::check_base_url(&tree.base_url)?;
        let missing = |cause: String| Problem::new("docs_unreadable", format!("cannot read {}: {cause}.", tree.root));
        let entry = self.files.entry(&tree.root).map_err(|error| missing(error.to_string()))?;
        if entry != Entry::Folder && Format::of(&tree.root).is_none() {
            let remedy = skipped::remedy(&paths::extension(&tree.root)).map(|remedy| format!("; {remedy}"));
            let cause = format!("it is neither a folder nor one of the {}", Format::EXTENSIONS);
            return Err(missing(cause + &remedy.unwrap_or_default()));
        }
        let folder = if entry == Entry::Folder { tree.root.as_str() } else { paths::parent(&tree.root) };
        self.site_folder.get_or_insert_with(|| find_site(self.files, folder));
        self.book_folder = self.files.real_path(if folder.is_empty() { "." } else { folder }).unwrap_or_default();
        self.dialect.has_directives = matches!(tree.links, LinkStyle::Route);
        let mut reader =
            TreeReader { reader: self, tree, folder, order: ReadingOrder::new(folder), vaults: Vaults::default() };
        let mut pages =
            if entry == Entry::Folder { reader.published_files() } else { vec![paths::name(&tree.root).into()] };
        reader.reader.remove_hidden_by_project(folder, &mut pages);
        let candidates = pages.into_iter().filter_map(|path| reader.file(path)).collect();
        reader.add_chosen(candidates);
        reader.reader.corpus.contents = reader.order.contents(reader.reader);
        Ok(())
    }
}

impl<F: Files> TreeReader<'_, '_, F> {
    /// The files of the folder, apart from those that a summary or git keeps private.
    fn published_files(&mut self) -> Vec<String> {
        let DiscoveredFiles { pages, mut summaries } = self.reader.discover(self.folder);
        summaries.sort_by_key(String::len);
        summaries.retain(|path| self.order.read_summary(self.reader, path));
        let (mut listed, mut others) = (Vec::new(), Vec::new());
        for path in pages {
            // mdBook copies every other kind of file to the site.
            let is_chapter = Format::of(&path) == Some(Format::Markdown) && self.order.is_in_book(&path);
            if summaries.contains(&path) {
                self.reader.omit(&path, Reason::Generated);
            } else if self.order.lists(&path) {
                listed.push(path);
            } else if is_chapter && !self.reader.names(&path) {
                self.reader.omit(&path, Reason::NotInSummary);
            } else {
                others.push(path);
            }
        }
        for path in git::remove_ignored(self.reader.files, self.folder, &mut others, &self.reader.options.include) {
            self.reader.omit(&path, Reason::GitIgnored);
        }
        listed.extend(others);
        listed.sort();
        listed
    }

    fn file(&mut self, path: String) -> Option<Candidate> {
        let known = self.reader.corpus.documents.len();
        self.reader.dialect.is_obsidian = self.vaults.hold(self.reader, &path);
        let Some(mut parsed) = self.reader.read_file(&paths::join(self.folder, &path), &path) else {
            self.order.add_records(&path, &self.reader.corpus.documents[known..]);
            return None;
        };
        parsed.document.url = route::link(&self.tree.base_url, &self.route(&path, &parsed));
        Some(Candidate { path, parsed, omitted: None })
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

    fn add_chosen(&mut self, mut candidates: Vec<Candidate>) {
        self.reader.choose_built_pages(self.folder, &mut candidates);
        let (hidden, mut public): (Vec<_>, Vec<_>) = candidates.into_iter().partition(|page| page.omitted.is_some());
        running_heads::remove(public.iter_mut().map(|page| &mut page.parsed.document));
        let [texts, hidden_texts] =
            [&public, &hidden].map(|pages| Vec::from_iter(pages.iter().map(|it| it.parsed.document.content.as_str())));
        let copies = copies::find(&texts, &hidden_texts);
        for (at, Candidate { path, parsed, omitted }) in public.into_iter().chain(hidden).enumerate() {
            let is_copy = copies.contains(&at) && !self.reader.names(&path);
            match omitted.or(is_copy.then_some(Reason::Copy)) {
                Some(reason) => self.reader.omit(&path, reason),
                None => self.add(&path, parsed),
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
