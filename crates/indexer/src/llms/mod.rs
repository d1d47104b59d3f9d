//! Writes a book out for assistants: `llms.txt`, `llms-full.txt`, and a Markdown file beside each page.

mod alternate;
mod images;
mod layout;
mod listing;
mod page;

use std::collections::{BTreeMap, BTreeSet};

use askbook_core::ChunkedDocument;
use askbook_protocol::indexing::{Llms, Report};
use askbook_protocol::{Document, OutlineEntry, OutlineKind, Problem};
use images::Images;
use layout::Layout;
use listing::listing;
use page::Pages;
pub use page::end_of;

use crate::host::{Files, write_if_changed, write_whole};
use crate::options::{IndexOptions, Input};
use crate::read::html;
use crate::read::walk::{is_hidden, walk};
use crate::read::warnings::list_first;
use crate::{paths, signature};

pub const LISTING: &str = "llms.txt";
pub const FULL_TEXT: &str = "llms-full.txt";

/// A built site that is fit to take the files.
pub struct LlmsOutput<'a, F> {
    files: &'a F,
    options: &'a Llms,
    layout: Layout,
    /// A generator's own build starts from an empty folder, and its versions share one.
    removes_stale: bool,
}

impl<'a, F: Files> LlmsOutput<'a, F> {
    /// Checks the folder and the pages' addresses before any slow work is done.
    pub fn open(files: &'a F, options: &'a Llms, index: &IndexOptions, pages: &[Document]) -> Result<Self, Problem> {
        let layout = Layout::new(files, options, index, pages)?;
        Ok(Self { files, options, layout, removes_stale: matches!(index.input, Input::Tree(_)) })
    }

    /// The path of `llms.txt` on the site.
    pub fn address(&self) -> String {
        self.layout.url_of(&self.layout.own_file(LISTING)).path().into()
    }

    /// Writes every file, and tells `report` of what the author should know.
    pub fn write(
        &self,
        documents: &[ChunkedDocument],
        outline: &[OutlineEntry],
        report: &mut Report,
    ) -> Result<(), Problem> {
        let Self { files, layout, .. } = self;
        let documents: BTreeMap<_, _> = documents.iter().map(|it| (it.document.id.as_str(), &it.document)).collect();
        let in_order = outline.iter().filter(|entry| entry.kind == OutlineKind::Page);
        let (pages, mut images) = (Pages::new(documents.values().copied(), &layout.root_url), Images::new(layout));
        let (mut copies, mut full_text) = (BTreeMap::<String, (String, &str)>::new(), Vec::new());
        for entry in in_order {
            let text = pages.markdown(documents[entry.document_id.as_str()], &entry.title, &mut images);
            if let Some(file) = layout.markdown_file(&entry.url) {
                // Several records may be parts of one page.
                let (copy, _) = copies.entry(file).or_insert((String::new(), &entry.url));
                *copy += &format!("{text}\n\n");
            }
            full_text.push(text);
        }

        let mut foreign = BTreeSet::new();
        for (file, (text, url)) in &copies {
            if self.write_own(file, &signature::signed(text, ""), &mut foreign)? {
                self.link(url, Some(file))?;
            }
        }
        let first = outline.iter().find(|entry| entry.kind == OutlineKind::Page);
        if let Some(first) = first
            && let Some(file) = layout.markdown_file(&first.url)
            && !foreign.contains(&file)
            && self.front_page_repeats(&first.url)
        {
            self.link(layout.root_url.path(), Some(&file))?;
        }
        let link_of = |entry: &OutlineEntry| match layout.markdown_file(&entry.url) {
            Some(file) if !foreign.contains(&file) => layout.url_of(&file).to_string(),
            _ => layout.root_url.link(&entry.url),
        };
        let (head, sections) = listing(self.options, outline, &documents, &link_of);
        let whole = [
            (FULL_TEXT, signature::signed(&head, &(full_text.join("\n\n") + "\n"))),
            (LISTING, signature::signed(&head, &sections)),
        ];
        for (name, text) in whole {
            self.write_own(&layout.own_file(name), &text, &mut foreign)?;
        }
        for (file, bytes) in &images.files {
            self.write_file(file, bytes)?;
        }
        if self.removes_stale {
            let edited = self.remove_stale(&|file| copies.contains_key(file) || images.files.contains_key(file))?;
            // Each is named, since each may be a leak.
            report.warnings.extend(edited.iter().map(|file| {
                format!("{file}: still public, since it was edited, though its page is hidden or gone; delete it")
            }));
        }
        if !foreign.is_empty() {
            let names = list_first(&Vec::from_iter(foreign), 10);
            report
                .warnings
                .push(format!("left as they are, since Askbook did not write them or they were edited: {names}"));
        }
        if copies.values().all(|(_, url)| layout.built_page(*files, url).is_none()) {
            let (root, url) = (&self.options.root, &layout.root_url);
            report.notes.push(format!(
                "{root} holds none of the built pages, so none links to its Markdown; it is taken to be published at {url}"
            ));
        }
        Ok(())
    }

    /// Whether the site's front page is a copy of the one at `url`, as mdBook makes of the first chapter.
    fn front_page_repeats(&self, url: &str) -> bool {
        let text_at = |url: &str| {
            let bytes = self.files.read(&self.layout.built_page(self.files, url)?).ok()?;
            Some(html::read(&String::from_utf8_lossy(&bytes)).ok()?.content.text)
        };
        text_at(self.layout.root_url.path()).is_some_and(|front| text_at(url) == Some(front))
    }

    /// Writes a file unless another's is there, and says whether it did.
    fn write_own(&self, file: &str, text: &str, foreign: &mut BTreeSet<String>) -> Result<bool, Problem> {
        if self.files.entry(&self.layout.on_disk(file)).is_ok() && !self.is_signed(file) {
            foreign.insert(file.into());
            return Ok(false);
        }
        self.write_file(file, text.as_bytes()).map(|()| true)
    }

    fn write_file(&self, file: &str, bytes: &[u8]) -> Result<(), Problem> {
        let path = self.layout.on_disk(file);
        write_if_changed(self.files, &path, bytes).map_err(|error| unwritable(&path, &error))
    }

    fn is_signed(&self, file: &str) -> bool {
        let bytes = self.files.read(&self.layout.on_disk(file)).unwrap_or_default();
        str::from_utf8(&bytes).is_ok_and(signature::is_signed)
    }

    /// Has the built page at `url`, if there is one, link to its Markdown `file` or to none.
    fn link(&self, url: &str, file: Option<&str>) -> Result<(), Problem> {
        let Some(path) = self.layout.built_page(self.files, url) else { return Ok(()) };
        let html = self.files.read(&path).map_err(|error| unwritable(&path, &error))?;
        let linked = alternate::linked(&html, file.map(|file| self.layout.url_of(file)).as_ref().map(|url| url.path()));
        if linked == html {
            Ok(())
        } else {
            write_whole(self.files, &path, &linked).map_err(|it| unwritable(&path, &it))
        }
    }

    /// A page that has since been hidden must not stay public as Markdown. Gives the edited copies, which stay.
    fn remove_stale(&self, is_current: &dyn Fn(&str) -> bool) -> Result<Vec<String>, Problem> {
        // A folder with a list of its own is another book's.
        let mut is_apart = |path: &str, is_folder| {
            is_hidden(paths::name(path))
                || (is_folder && [LISTING, FULL_TEXT].iter().any(|name| self.is_signed(&paths::join(path, name))))
        };
        let mut edited = Vec::new();
        for file in walk(self.files, &self.options.root, &mut is_apart).files.iter().filter(|it| !is_current(it)) {
            let path = self.layout.on_disk(file);
            let page = file.strip_suffix(".md").filter(|_| self.is_signed(file));
            if page.is_some() || images::is_own(self.files, &path) {
                self.files.remove(&path).map_err(|error| unwritable(&path, &error))?;
            }
            if let Some(page) = page {
                self.link(self.layout.url_of(page).path(), None)?;
            } else if file.ends_with(".md") && self.was_own(file) {
                edited.push(file.clone());
            }
        }
        Ok(edited)
    }

    /// Whether `file` still has the line with its page's address, or the signature, that a copy is written with.
    fn was_own(&self, file: &str) -> bool {
        let bytes = self.files.read(&self.layout.on_disk(file)).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        signature::was_signed(&text) || text.contains(&format!("\nSource: {}", self.layout.root_url))
    }
}

fn unwritable(path: &str, error: &std::io::Error) -> Problem {
    Problem::new("output_unwritable", format!("cannot write {path}: {error}. The index itself was written."))
}
