//! Reads the pages that a site generator lists.

use askbook_protocol::indexing::Page;

use super::MAX_PAGE_BYTES;
use super::reader::Reader;
use crate::host::Files;

impl<F: Files> Reader<'_, F> {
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
}
