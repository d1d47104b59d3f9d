//! Reads the pages that a site generator lists.

use askbook_protocol::Document;
use askbook_protocol::indexing::Page;

use super::content::MAX_PAGE_BYTES;
use super::format::Format;
use super::omitted::Reason;
use super::reader::BookReader;
use crate::host::Files;
use crate::paths;

impl<F: Files> BookReader<'_, F> {
    pub fn page(&mut self, page: &Page) {
        if self.excludes(&page.path) {
            return self.omit(&page.path, Reason::Excluded);
        }
        let Some(mut document) = self.listed_document(page) else { return };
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

    fn listed_document(&mut self, page: &Page) -> Option<Document> {
        let Page { file, path, .. } = page;
        if matches!(paths::extension(file).as_str(), "js" | "jsx" | "ts" | "tsx") {
            return self.react_page(page);
        }
        // A site may give its Markdown any extension.
        if Format::of(file).is_none_or(|format| format == Format::Markdown) {
            let source = self.text(file, path, MAX_PAGE_BYTES).map_err(|cause| self.skip(path, &cause)).ok()?;
            return self.markdown(file, path, &source).map(|(document, _)| document);
        }
        let parsed = self.read_file(file, path)?;
        if parsed.html.no_index {
            self.omit(path, Reason::OptOut);
            return None;
        }
        Some(parsed.document)
    }
}
