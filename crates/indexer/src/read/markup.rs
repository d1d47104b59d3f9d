//! Makes a document of a Markdown or HTML file, unless the page asks to be left out.

use askbook_core::Document;
use askbook_protocol::indexing::MarkdownFormat;

use super::front_matter::{self, FrontMatter};
use super::reader::Reader;
use super::{MAX_PAGE_BYTES, html, markdown};
use crate::host::Files;
use crate::paths;

/// How a site reads its Markdown.
#[derive(Debug, Clone, Copy, Default)]
pub struct Dialect {
    /// Anchors keep the case of their headings.
    pub maintain_case: bool,
    /// `None` where the site does not say.
    pub format: Option<MarkdownFormat>,
}

impl<F: Files> Reader<'_, F> {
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

    /// The document without its link, and whether it has `noindex`; `None` if the page hides itself.
    pub fn html(&mut self, path: &str, source: &str) -> Result<Option<(Document, bool)>, String> {
        let page = html::read(source)?;
        if page.is_hidden {
            self.reading.left_out.push(path.into());
            return Ok(None);
        }
        let heading = page.content.headings.iter().find(|heading| heading.level == 1);
        let title = heading.map(|heading| heading.title.clone()).or_else(|| page.content.title());
        let mut document = page.content.into_document(path, title.or(Some(page.title).filter(|it| !it.is_empty())));
        document.metadata.extend(page.description.map(|text| ("description".into(), text)));
        Ok(Some((document, page.no_index)))
    }
}

impl<F: Files> markdown::Site for Reader<'_, F> {
    fn maintains_case(&self) -> bool {
        self.dialect.maintain_case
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
