//! Compares a page's source with what Docusaurus built from it, and reads the built page where that says much more.

mod main_content;

use askbook_protocol::Document;
use askbook_protocol::indexing::Page;

use super::content::MAX_PAGE_BYTES;
use super::html::{self, HtmlFacts};
use super::omitted::Reason;
use super::reader::BookReader;
use super::words::Words;
use crate::host::Files;
use main_content::{SourceKind, main_content};

/// About a sentence.
const MANY_WORDS: usize = 8;
/// Fewer words are never much, even on a page that has no others.
const FEW_WORDS: usize = 3;

// These name no page, so that the plugin can say each once, with a list of its pages.
const READ_AS_BUILT: &str = "read from the built HTML, which shows text that the source lacks";
const TEXT_IS_MISSING: &str = "the built HTML shows text that the index lacks, and cannot be read instead, since it \
    lacks much of the source; write that text in Markdown, or mark its element with data-askbook-ignore";
const NOT_BUILT: &str = "missing under `docusaurus start`, since a React page is read from its built HTML";
const NOTHING_BUILT: &str = "left out, since the built HTML has no text";

impl<F: Files> BookReader<'_, F> {
    /// The `document` that was read from a page's source, with the built page's text if that is better.
    /// `None` if the built page hides itself.
    pub fn as_rendered(&mut self, page: &Page, document: Document) -> Option<Document> {
        let Some(file) = self.options.rendered.get(&page.path) else { return Some(document) };
        let built = self.decode(file, MAX_PAGE_BYTES).and_then(|decoded| {
            let main = main_content(&decoded.text, SourceKind::Markdown);
            Ok((html::read(&main.html)?, main.labels))
        });
        let (built, labels) = match built {
            Ok(built) => built,
            Err(cause) => {
                self.warn(&page.path, [format!("its built HTML was not compared with it: {cause}")]);
                return Some(document);
            }
        };
        if built.hidden.is_some() || (built.content.no_index && !self.options.inherited_no_index.contains(&page.path)) {
            self.omit(&page.path, built.hidden.unwrap_or(Reason::OptOut));
            return None;
        }

        // The title and the theme's labels are no news on either side.
        let title = page.title.as_deref().unwrap_or(&document.title);
        let has_much_more = |text: &str, other: &str| {
            let words = Words::of([text]);
            let extra = words.count_missing_from(&Words::of([other, title, &labels]));
            extra >= (words.count() / 3).clamp(FEW_WORDS, MANY_WORDS)
        };
        if !has_much_more(&built.content.text, &document.content) {
            Some(document)
        } else if has_much_more(&document.content, &built.content.text) {
            self.warn(&page.path, [TEXT_IS_MISSING.into()]);
            Some(document)
        } else {
            self.note(page, READ_AS_BUILT);
            let Document { content, headings, .. } = built.content.into_document(&page.path, None);
            Some(Document { content, headings, ..document })
        }
    }

    /// The document of a page whose source is a program.
    pub fn react_page(&mut self, page: &Page) -> Option<Document> {
        let Some(file) = self.options.rendered.get(&page.path) else {
            self.note(page, NOT_BUILT);
            return None;
        };
        let read = self
            .decode(file, MAX_PAGE_BYTES)
            .and_then(|decoded| self.html(&page.path, &main_content(&decoded.text, SourceKind::React).html));
        let (document, HtmlFacts { no_index, .. }) = read.map_err(|cause| self.skip(&page.path, &cause)).ok()??;
        // Where every page has `noindex`, only the source shows that this one would have it anyway.
        let asks_for_it =
            || self.decode(&page.file, MAX_PAGE_BYTES).is_ok_and(|source| source.text.contains("noindex"));
        if no_index && (!self.options.inherited_no_index.contains(&page.path) || asks_for_it()) {
            self.omit(&page.path, Reason::OptOut);
            return None;
        }
        if document.content.trim().is_empty() {
            self.note(page, NOTHING_BUILT);
            return None;
        }
        Some(document)
    }

    fn note(&mut self, page: &Page, fact: &str) {
        self.corpus.notes.push(format!("{}: {fact}", page.path));
    }
}
