//! What reading any page involves: decoding its file, leaving it out if asked, and noting what is wrong with it.

use std::collections::BTreeSet;

use askbook_protocol::{ContentsEntry, Document, one_line};

use super::built::{LinkedSheets, SiteSearch};
use super::content::Content;
use super::decode;
use super::markdown::Dialect;
use super::omitted::{Omitted, Reason};
use super::{figures, globs, html};
use crate::host::{Entry, Files};
use crate::options::IndexOptions;
use crate::paths;

/// What was read.
#[derive(Debug, Default)]
pub struct Corpus {
    /// Sorted by id.
    pub documents: Vec<Document>,
    /// The order and labels of the documents.
    pub contents: Vec<ContentsEntry>,
    /// Each names a file and a cause.
    pub warnings: Vec<String>,
    /// Facts that need no action, and so never fail a strict build.
    pub notes: Vec<String>,
    /// Drafts, partials and whatever else is left out on purpose.
    pub omitted: Omitted,
    /// The keys of front matter that are in no index, since the author did not name them.
    pub dropped_keys: BTreeSet<String>,
}

/// Gathers the documents of one build.
pub struct BookReader<'a, F> {
    pub files: &'a F,
    pub options: &'a IndexOptions,
    /// Seconds since 1970, which decide whether a page with a date is on its site.
    pub now: u64,
    pub site_folder: Option<String>,
    /// The real path of the folder that is being read. Empty for a list of pages.
    pub book_folder: String,
    pub site_search: SiteSearch,
    pub sheets: LinkedSheets,
    pub dialect: Dialect,
    ids: BTreeSet<String>,
    pub corpus: Corpus,
}

impl<'a, F: Files> BookReader<'a, F> {
    pub fn new(files: &'a F, options: &'a IndexOptions, now: u64) -> Self {
        Self {
            files,
            options,
            now,
            site_folder: options.site_folder.clone(),
            book_folder: String::new(),
            site_search: SiteSearch::default(),
            sheets: LinkedSheets::new(),
            dialect: Dialect {
                format: options.format,
                has_directives: true,
                maintain_case: options.maintain_case,
                is_obsidian: false,
            },
            ids: BTreeSet::new(),
            corpus: Corpus { contents: options.contents.clone(), ..Corpus::default() },
        }
    }

    /// Decodes `file`, which warnings call `path`.
    pub fn text(&mut self, file: &str, path: &str, limit: u64) -> Result<String, String> {
        let decoded = self.decode(file, limit)?;
        self.warn(path, decoded.warning);
        Ok(decoded.text)
    }

    pub fn bytes(&self, file: &str, limit: u64) -> Result<Vec<u8>, String> {
        match self.files.entry(file).map_err(|error| error.to_string())? {
            Entry::File { size } if size <= limit => {}
            Entry::File { .. } => return Err(format!("it is larger than {} MB; split it", limit / 1_000_000)),
            _ => return Err("it is not a regular file".into()),
        }
        self.files.read(file).map_err(|error| error.to_string())
    }

    pub fn decode(&self, file: &str, limit: u64) -> Result<decode::Decoded, String> {
        let bytes = self.bytes(file, limit)?;
        let declared = if paths::extension(file).contains("htm") { html::declared_encoding(&bytes) } else { None };
        decode::decode(&bytes, declared)
    }

    pub fn excludes(&self, path: &str) -> bool {
        globs::any_matches(&self.options.exclude, path)
    }

    /// Whether `--include` asks for this very file, or for its kind. A glob for a whole folder does not.
    pub fn names(&self, path: &str) -> bool {
        let has_kind = |glob: &str| paths::extension(glob) == paths::extension(path);
        self.options.include.iter().any(|glob| has_kind(glob) && globs::includes(glob, path))
    }

    pub fn omit(&mut self, path: &str, reason: Reason) {
        self.corpus.omitted.add(path, reason);
    }

    pub fn add(&mut self, document: Document) {
        self.add_from(&document.path.clone(), document);
    }

    /// Adds a document, which warnings call `location`.
    pub fn add_from(&mut self, location: &str, mut document: Document) {
        document.title = one_line(&document.title);
        document.chapter = one_line(&document.chapter);
        figures::locate(&mut document.annotations, &document.url, self.options.static_url.as_deref());
        if document.content.trim().is_empty() {
            self.skip(location, "it has no text");
        } else if !self.ids.insert(document.id.clone()) {
            self.skip(location, &format!("another document has the id \"{}\"", document.id));
        } else {
            self.corpus.documents.push(document);
        }
    }

    pub fn warn(&mut self, location: &str, warnings: impl IntoIterator<Item = String>) {
        self.corpus.warnings.extend(warnings.into_iter().map(|warning| format!("{location}: {warning}")));
    }

    /// Passes on what a reader has to say about a page.
    pub fn report(&mut self, path: &str, content: &mut Content) {
        self.warn(path, std::mem::take(&mut content.warnings));
        if content.has_hidden_text {
            self.omit(path, Reason::HiddenText);
        }
    }

    pub fn skip(&mut self, location: &str, cause: &str) {
        self.warn(location, [format!("skipped: {cause}")]);
    }
}
