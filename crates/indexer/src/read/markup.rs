//! Makes a document of a Markdown or HTML file, unless the page asks to be left out.

use askbook_protocol::Document;

use super::boundary::is_visible_in;
use super::content::MAX_PAGE_BYTES;
use super::decode::Decoded;
use super::front_matter::{self, FrontMatter};
use super::html::{HtmlFacts, HtmlPage};
use super::markdown::{Dialect, IncludeBase};
use super::omitted::Reason;
use super::reader::BookReader;
use super::{html, markdown};
use crate::host::Files;
use crate::paths;

impl<F: Files> BookReader<'_, F> {
    /// The document without its link; `None` if the page hides itself.
    pub fn markdown(&mut self, file: &str, path: &str, source: &str) -> Option<(Document, FrontMatter)> {
        let page = front_matter::split(source);
        if let Some(reason) = page.hidden() {
            self.omit(path, reason);
            return None;
        }
        let front_matter::SplitPage { front_matter, body, warning } = page;
        let mut content = markdown::read(file, body, &front_matter, self);
        if content.no_index {
            self.omit(path, Reason::OptOut);
            return None;
        }
        self.warn(path, warning);
        self.report(path, &mut content);
        let title = front_matter.get("title").map(Into::into).or_else(|| content.title());
        let content = self.as_rendered(path, title.as_deref().unwrap_or_default(), content)?;
        let mut document = content.into_document(path, title);
        document.chapter = front_matter.get("chapter").unwrap_or_default().into();
        document.tags = front_matter.tags();
        document.metadata = front_matter.metadata(&self.options.metadata).collect();
        self.corpus.dropped_keys.extend(front_matter.dropped_keys(&self.options.metadata));
        Some((document, front_matter))
    }

    /// The document without its link; `None` if the page hides itself.
    pub fn html(&mut self, path: &str, source: &str) -> Result<Option<(Document, HtmlFacts)>, String> {
        Ok(self.html_document(path, html::read(source)?))
    }

    /// As [`Self::html`], for a page that lies in `file` among the other files of its site.
    pub fn built_page(
        &mut self,
        file: &str,
        path: &str,
        source: &str,
    ) -> Result<Option<(Document, HtmlFacts)>, String> {
        // Jekyll and Eleventy give their HTML sources front matter too.
        let front_matter::SplitPage { front_matter, body, .. } = front_matter::split(source);
        if let Some(reason) = front_matter.hidden() {
            self.omit(path, reason);
            return Ok(None);
        }
        let source = "\n".repeat(front_matter.lines) + body;
        let entry = self.site_search.entry(self.files, &self.book_folder, file);
        let page = html::read_as_searched(&source, &entry, &mut |address| self.linked_sheets(file, address))?;
        Ok(self.html_document(path, page))
    }

    /// Whether the file at this real path lies in the book or its site, under no hidden name.
    pub fn may_publish(&self, file: &str) -> bool {
        let site = self.site_folder.as_deref().and_then(|site| self.files.real_path(site).ok()).unwrap_or_default();
        [&self.book_folder, &site].iter().any(|folder| !folder.is_empty() && is_visible_in(folder, file))
    }

    fn html_document(&mut self, path: &str, mut page: HtmlPage) -> Option<(Document, HtmlFacts)> {
        if let Some(reason) = page.hidden {
            self.omit(path, reason);
            return None;
        }
        if page.has_unsearched_parts {
            self.omit(path, Reason::PartsNotInSiteSearch);
        }
        self.report(path, &mut page.content);
        let heading = page.content.headings.iter().find(|heading| heading.level == 1);
        let title = heading.map(|heading| heading.title.clone()).or_else(|| page.content.title());
        let mut document = page.content.into_document(path, title.or(Some(page.title).filter(|it| !it.is_empty())));
        document.metadata.extend(page.metadata);
        document.tags = page.tags;
        Some((document, page.facts))
    }
}

impl<F: Files> markdown::Site for BookReader<'_, F> {
    fn dialect(&self) -> Dialect {
        self.dialect
    }

    fn load(&self, importer: &str, specifier: &str) -> Result<(String, Decoded), String> {
        let file = match (specifier.strip_prefix("@site/"), &self.site_folder) {
            (Some(path), Some(site)) => paths::join(site, path),
            _ if specifier.starts_with('.') => paths::join(paths::parent(importer), specifier),
            _ => return Err("only imports that start with ./, ../ or @site/ are followed".into()),
        };
        // A site may import from the repository around it, so only what it has not in common with the file counts.
        let site = self.site_folder.as_deref().unwrap_or(paths::parent(importer));
        if let (Ok(real), Ok(site)) = (self.files.real_path(&file), self.files.real_path(site))
            && !self.may_publish(&real)
            && !paths::ancestors(&site).any(|up| is_visible_in(up, &real))
        {
            return Err("it is hidden".into());
        }
        self.decode(&file, MAX_PAGE_BYTES).map(|decoded| (file, decoded))
    }

    fn include(&self, includer: &str, path: &str, base: IncludeBase) -> Result<(String, Decoded), String> {
        let real = |path: &str| self.files.real_path(path).ok();
        let project = self.site_folder.as_deref().and_then(real).unwrap_or_default();
        let own_folder = real(&paths::join(paths::parent(includer), ".")).unwrap_or_default();
        let above = paths::ancestors(&own_folder)
            .skip(1)
            .take_while(|up| base == IncludeBase::Project && up.starts_with(&project));
        let mut folders = [own_folder.as_str()].into_iter().chain(above);
        let file = folders.find_map(|folder| real(&paths::join(folder, path))).ok_or("there is no such file")?;
        if !self.may_publish(&file) {
            return Err("it is hidden, or lies outside the folder above the book".into());
        }
        self.decode(&file, MAX_PAGE_BYTES).map(|decoded| (file, decoded))
    }
}
