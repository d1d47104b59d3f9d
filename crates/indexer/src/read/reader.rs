//! What reading any page involves: decoding its file, leaving it out if asked, and noting what is wrong with it.

use std::collections::BTreeSet;

use askbook_chat::one_line;
use askbook_core::Document;
use askbook_protocol::indexing::Page;

use super::decode::{self, normalize};
use super::front_matter::{self, FrontMatter};
use super::{MAX_PAGE_BYTES, html, markdown};
use crate::host::{Entry, Files};
use crate::paths;

/// What was read.
#[derive(Debug, Default)]
pub struct Reading {
    /// Sorted by id.
    pub documents: Vec<Document>,
    /// Each names a file and a cause.
    pub warnings: Vec<String>,
    /// Drafts, partials and whatever else is left out on purpose.
    pub left_out: Vec<String>,
}

/// Gathers the documents of one build.
pub struct Reader<'a, F> {
    pub files: &'a F,
    exclude: &'a [String],
    pub site_folder: Option<String>,
    pub maintain_case: bool,
    ids: BTreeSet<String>,
    pub reading: Reading,
}

impl<'a, F: Files> Reader<'a, F> {
    pub fn new(files: &'a F, exclude: &'a [String]) -> Self {
        Self {
            files,
            exclude,
            site_folder: None,
            maintain_case: false,
            ids: BTreeSet::new(),
            reading: Reading::default(),
        }
    }

    pub fn page(&mut self, page: &Page) {
        if self.excludes(&page.path) {
            return self.reading.left_out.push(page.path.clone());
        }
        let source = match self.text(&page.file, &page.path, MAX_PAGE_BYTES) {
            Ok(source) => source,
            Err(cause) => return self.skip(&page.path, &cause),
        };
        let Some((mut document, _)) = self.markdown(&page.file, &page.path, &source) else { return };
        let page = page.clone();
        document.url = page.url;
        document.title = page.title.unwrap_or(document.title);
        if document.chapter.is_empty() {
            document.chapter = page.chapter.unwrap_or_else(|| document.title.clone());
        }
        document.tags = page.tags.unwrap_or(document.tags);
        document.metadata.extend(page.metadata.into_iter().flatten());
        self.add(document);
    }

    /// The document without its link; `None` if the front matter hides it.
    pub fn markdown(&mut self, file: &str, path: &str, source: &str) -> Option<(Document, FrontMatter)> {
        let front_matter::Split { front_matter, body, fault } = front_matter::split(source);
        if front_matter.is_hidden() {
            self.reading.left_out.push(path.into());
            return None;
        }
        let mut content = markdown::read(file, body, &front_matter, self);
        self.warn(path, fault.into_iter().chain(std::mem::take(&mut content.faults)));
        let mut document = content.into_document(path, front_matter.get("title").map(Into::into));
        document.chapter = front_matter.get("chapter").unwrap_or_default().into();
        document.tags = front_matter.tags();
        document.metadata = front_matter.metadata().collect();
        Some((document, front_matter))
    }

    /// Decodes `file`, which warnings call `path`.
    pub fn text(&mut self, file: &str, path: &str, limit: u64) -> Result<String, String> {
        let decoded = self.decode(file, limit)?;
        self.warn(path, decoded.doubt);
        Ok(decoded.text)
    }

    fn decode(&self, file: &str, limit: u64) -> Result<decode::Decoded, String> {
        match self.files.entry(file).map_err(|error| error.to_string())? {
            Entry::File { size } if size <= limit => {}
            Entry::File { .. } => return Err(format!("it is larger than {} MB; split it", limit / 1_000_000)),
            _ => return Err("it is not a regular file".into()),
        }
        let bytes = self.files.read(file).map_err(|error| error.to_string())?;
        decode::decode(
            &bytes,
            paths::extension(file).contains("htm").then(|| html::declared_encoding(&bytes)).flatten(),
        )
    }

    /// A glob matches a path or one of its folders. Without a slash it matches a name at any depth.
    pub fn excludes(&self, path: &str) -> bool {
        let path = normalize(path);
        let mut prefixes = path.match_indices('/').map(|(slash, _)| &path[..slash]).chain([path.as_str()]);
        prefixes.any(|prefix| {
            self.exclude.iter().map(|glob| glob.trim_end_matches('/')).any(|glob| {
                let subject = if glob.contains('/') { prefix } else { paths::name(prefix) };
                fast_glob::glob_match(glob.trim_start_matches("./").trim_start_matches('/'), subject)
            })
        })
    }

    pub fn add(&mut self, document: Document) {
        self.add_from(&document.path.clone(), document);
    }

    /// Adds a document, which warnings call `place`.
    pub fn add_from(&mut self, place: &str, mut document: Document) {
        document.title = one_line(&document.title);
        document.chapter = one_line(&document.chapter);
        if document.content.trim().is_empty() {
            self.skip(place, "it has no text");
        } else if !self.ids.insert(document.id.clone()) {
            self.skip(place, &format!("another document has the id \"{}\"", document.id));
        } else {
            self.reading.documents.push(document);
        }
    }

    pub fn warn(&mut self, place: &str, faults: impl IntoIterator<Item = String>) {
        self.reading.warnings.extend(faults.into_iter().map(|fault| format!("{place}: {fault}")));
    }

    pub fn skip(&mut self, place: &str, cause: &str) {
        self.warn(place, [format!("skipped: {cause}")]);
    }
}

impl<F: Files> markdown::Site for Reader<'_, F> {
    fn maintains_case(&self) -> bool {
        self.maintain_case
    }

    fn load(&self, importer: &str, specifier: &str) -> Result<(String, String), String> {
        let file = match (specifier.strip_prefix("@site/"), &self.site_folder) {
            (Some(path), Some(site)) => paths::join(site, path),
            _ if specifier.starts_with('.') => paths::join(paths::parent(importer), specifier),
            _ => return Err("only imports that start with ./, ../ or @site/ are followed".into()),
        };
        let text = self.decode(&file, MAX_PAGE_BYTES)?.text;
        Ok((file, text))
    }
}
