//! Makes a document of a Markdown or HTML file, unless the page asks to be left out.

use askbook_protocol::Document;

use super::content::MAX_PAGE_BYTES;
use super::decode::Decoded;
use super::front_matter::{self, FrontMatter};
use super::markdown::{Dialect, IncludeBase};
use super::reader::BookReader;
use super::{figures, html, markdown, route};
use crate::host::Files;
use crate::options::Input;
use crate::paths;

const HIDDEN_TEXT: &str = "text that the page hides, or shows only under a condition, was left out";

impl<F: Files> BookReader<'_, F> {
    /// The document without its link; `None` if the page hides itself.
    pub fn markdown(&mut self, file: &str, path: &str, source: &str) -> Option<(Document, FrontMatter)> {
        let front_matter::SplitPage { front_matter, body, warning } = front_matter::split(source);
        let content = (!front_matter.is_hidden()).then(|| markdown::read(file, body, &front_matter, self));
        let Some(mut content) = content.filter(|content| !content.no_index) else {
            self.corpus.omitted.push(path.into());
            return None;
        };
        self.warn(path, warning.into_iter().chain(std::mem::take(&mut content.warnings)));
        self.corpus.notes.extend(content.has_hidden_text.then(|| format!("{path}: {HIDDEN_TEXT}")));
        let title = front_matter.get("title").map(Into::into).or_else(|| content.title());
        let content = self.as_rendered(path, title.as_deref().unwrap_or_default(), content)?;
        let mut document = content.into_document(path, title);
        figures::locate(&mut document.annotations, &self.file_url(path));
        document.chapter = front_matter.get("chapter").unwrap_or_default().into();
        document.tags = front_matter.tags();
        document.metadata = front_matter.metadata().collect();
        Some((document, front_matter))
    }

    /// The document without its link, and whether it has `noindex`; `None` if the page hides itself.
    pub fn html(&mut self, path: &str, source: &str) -> Result<Option<(Document, bool)>, String> {
        let mut page = html::read(source)?;
        if page.is_hidden {
            self.corpus.omitted.push(path.into());
            return Ok(None);
        }
        self.warn(path, std::mem::take(&mut page.content.warnings));
        let no_index = page.content.no_index;
        let heading = page.content.headings.iter().find(|heading| heading.level == 1);
        let title = heading.map(|heading| heading.title.clone()).or_else(|| page.content.title());
        let mut document = page.content.into_document(path, title.or(Some(page.title).filter(|it| !it.is_empty())));
        figures::locate(&mut document.annotations, &self.file_url(path));
        document.metadata.extend(page.metadata);
        document.tags = page.tags;
        Ok(Some((document, no_index)))
    }

    /// Where the site serves the files beside `path`. A generator that lists its pages moves them.
    fn file_url(&self, path: &str) -> String {
        match &self.options.input {
            Input::Tree(tree) => route::link(&tree.base_url, path),
            Input::Pages(_) => String::new(),
        }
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
        // A page must not be able to publish a key, or any other file of the machine that builds it.
        let inside =
            file.strip_prefix(project.trim_end_matches(['/', '\\'])).filter(|rest| rest.starts_with(['/', '\\']));
        if inside.is_none_or(|inside| inside.split(['/', '\\']).any(|name| name.starts_with('.'))) {
            return Err("it is hidden, or lies outside the folder above the book".into());
        }
        self.decode(&file, MAX_PAGE_BYTES).map(|decoded| (file, decoded))
    }
}
