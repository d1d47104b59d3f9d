//! Tells the kinds of file apart, and hands each to its reader.

use askbook_core::Document;

use super::decode::normalize;
use super::front_matter::FrontMatter;
use super::reader::Reader;
use super::{MAX_JSONL_BYTES, MAX_PAGE_BYTES, jsonl, text};
use crate::host::Files;
use crate::paths;

/// A kind of file that has a reader.
#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Markdown,
    Html,
    Jsonl,
    Text,
}

impl Format {
    pub fn of(path: &str) -> Option<Self> {
        match paths::extension(path).as_str() {
            "md" | "mdx" | "markdown" => Some(Self::Markdown),
            "html" | "htm" | "xhtml" => Some(Self::Html),
            "jsonl" | "ndjson" => Some(Self::Jsonl),
            "txt" | "text" => Some(Self::Text),
            _ => None,
        }
    }
}

/// The document in a file, still without its link.
pub struct Found {
    pub document: Document,
    pub front_matter: FrontMatter,
    /// It asks search engines to leave it out.
    pub no_index: bool,
}

impl From<Document> for Found {
    fn from(document: Document) -> Self {
        Self { document, front_matter: FrontMatter::default(), no_index: false }
    }
}

impl<F: Files> Reader<'_, F> {
    /// Reads `file`, of any known format, which the book calls `path` and the site serves at `link`.
    ///
    /// The document is the caller's to [add](Self::add). There is none if the file hides itself or earned a warning
    /// instead, or if it is JSONL, whose records have their own links and are added at once.
    #[allow(dead_code, reason = "for the further files that a site generator lists")]
    pub fn file(&mut self, file: &str, path: &str, link: &str) -> Option<Document> {
        self.find(file, path).map(|found| Document { url: link.into(), ..found.document })
    }

    /// As [`file`](Self::file), for a caller that works out the link from what was read.
    pub fn find(&mut self, file: &str, path: &str) -> Option<Found> {
        self.read_by_format(file, path).map_err(|cause| self.skip(path, &cause)).ok()?
    }

    fn read_by_format(&mut self, file: &str, path: &str) -> Result<Option<Found>, String> {
        let format = Format::of(file).ok_or("Askbook does not read this kind of file")?;
        let source = self.text(file, path, if format == Format::Jsonl { MAX_JSONL_BYTES } else { MAX_PAGE_BYTES })?;
        Ok(match format {
            Format::Markdown => self
                .markdown(file, path, &source)
                .map(|(document, front_matter)| Found { front_matter, ..document.into() }),
            Format::Html => self.html(path, &source)?.map(|(document, no_index)| Found { no_index, ..document.into() }),
            Format::Jsonl => return self.records(path, &source).map(|()| None),
            Format::Text => Some(text::read(&source).into_document(path, None).into()),
        })
    }

    fn records(&mut self, path: &str, source: &str) -> Result<(), String> {
        let records = jsonl::records(source);
        if records.is_empty() {
            return Err("it has no text".into());
        }
        for (line, record) in records {
            let place = format!("{path}:{line}");
            match record.and_then(|record| jsonl::document(&record, normalize(&place))) {
                Ok((document, _)) if self.excludes(&document.path) => self.reading.left_out.push(document.path),
                Ok((document, faults)) => {
                    self.warn(&place, faults);
                    self.add_from(&place, document);
                }
                Err(cause) => self.skip(&place, &cause),
            }
        }
        Ok(())
    }
}
