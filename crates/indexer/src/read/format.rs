//! Tells the kinds of file apart, and hands each to its reader.

use askbook_protocol::Document;

use super::content::MAX_PAGE_BYTES;
use super::decode::normalize;
use super::front_matter::FrontMatter;
use super::html::HtmlFacts;
use super::notebook::Notebook;
use super::omitted::Reason;
use super::reader::BookReader;
use super::route::without_number_prefix;
use super::{pdf, text};
use crate::host::Files;
use crate::{paths, signature};

/// For files that hold many pages, or pictures beside their text.
const MAX_BULK_BYTES: u64 = 200_000_000;

/// A kind of file that has a reader.
#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Markdown,
    Html,
    Jsonl,
    Text,
    Notebook,
    Pdf,
}

impl Format {
    /// For messages.
    pub const EXTENSIONS: &str = ".md, .mdx, .html, .jsonl, .txt, .ipynb and .pdf files";

    pub fn of(path: &str) -> Option<Self> {
        match paths::extension(path).as_str() {
            "md" | "mdx" | "markdown" => Some(Self::Markdown),
            "html" | "htm" | "xhtml" => Some(Self::Html),
            "jsonl" | "ndjson" => Some(Self::Jsonl),
            "txt" | "text" => Some(Self::Text),
            "ipynb" => Some(Self::Notebook),
            "pdf" => Some(Self::Pdf),
            _ => None,
        }
    }

    /// Such files often lie among pages without being meant for readers.
    pub fn needs_include(self) -> bool {
        matches!(self, Self::Notebook | Self::Pdf)
    }

    fn max_bytes(self) -> u64 {
        if matches!(self, Self::Markdown | Self::Html | Self::Text) { MAX_PAGE_BYTES } else { MAX_BULK_BYTES }
    }
}

/// The document in a file, still without its link.
pub struct ParsedFile {
    pub document: Document,
    pub front_matter: FrontMatter,
    pub html: HtmlFacts,
}

impl From<Document> for ParsedFile {
    fn from(document: Document) -> Self {
        (document, FrontMatter::default()).into()
    }
}

impl From<(Document, FrontMatter)> for ParsedFile {
    fn from((document, front_matter): (Document, FrontMatter)) -> Self {
        Self { document, front_matter, html: HtmlFacts::default() }
    }
}

impl<F: Files> BookReader<'_, F> {
    /// Reads `file`, of any known format, which the book calls `path`.
    ///
    /// The document is the caller's to link and [add](Self::add). There is none if the file hides itself or earned a
    /// warning instead, or if it is JSONL, whose records have their own links and are added at once.
    pub fn read_file(&mut self, file: &str, path: &str) -> Option<ParsedFile> {
        self.read_by_format(file, path).map_err(|cause| self.skip(path, &cause)).ok()?
    }

    fn read_by_format(&mut self, file: &str, path: &str) -> Result<Option<ParsedFile>, String> {
        let unknown = || format!("Askbook reads only {}", Format::EXTENSIONS);
        let format = Format::of(file).ok_or_else(unknown)?;
        let mut source = || self.text(file, path, format.max_bytes());
        Ok(match format {
            Format::Markdown => {
                let source = source()?;
                // Among built pages, an edited copy would keep a page in the index after it was hidden.
                let is_built_site = || self.files.entry(&paths::join(&self.book_folder, "index.html")).is_ok();
                if signature::is_signed(&source) || (signature::was_signed(&source) && is_built_site()) {
                    self.omit(path, Reason::Generated);
                    return Ok(None);
                }
                self.markdown(file, path, &source).map(ParsedFile::from)
            }
            Format::Html => {
                let source = source()?;
                self.built_page(file, path, &source)?.map(|(document, html)| ParsedFile { html, ..document.into() })
            }
            Format::Jsonl => source().and_then(|source| self.records(path, &source)).map(|()| None)?,
            Format::Text => Some(text::read(&source()?).into_document(path, None).into()),
            Format::Notebook => {
                let notebook = Notebook::parse(&source()?)?;
                self.notebook(file, path, &notebook)
            }
            Format::Pdf => {
                let (mut content, title) = pdf::read(self.bytes(file, format.max_bytes())?)?;
                self.report(path, &mut content);
                let title = title.unwrap_or_else(|| normalize(without_number_prefix(paths::stem(path))));
                Some(content.into_document(path, Some(title)).into())
            }
        })
    }

    fn notebook(&mut self, file: &str, path: &str, notebook: &Notebook) -> Option<ParsedFile> {
        let known = self.corpus.warnings.len();
        let mut parsed = self.markdown(file, path, &notebook.markdown).map(ParsedFile::from)?;
        // The author never sees the lines of the Markdown, but does see cells.
        for warning in &mut self.corpus.warnings[known..] {
            let location = warning.strip_prefix(&format!("{path}: line ")).and_then(|rest| rest.split_once(": "));
            if let Some((Ok(line), cause)) = location.map(|(line, cause)| (line.parse(), cause)) {
                *warning = format!("{path}: cell {}: {cause}", notebook.cell_at(line));
            }
        }
        if let Some(title) = &notebook.title {
            parsed.document.title.clone_from(title);
        }
        Some(parsed)
    }
}
