//! Writes a file into a page: the page's own, and the partials, code and props that it imports.

use std::collections::BTreeMap;
use std::rc::Rc;

use askbook_protocol::indexing::MarkdownFormat;

use super::openapi;
use super::page::{PageReader, Site};
use super::preprocess::{Syntax, preprocess};
use super::render::render;
use crate::paths;
use crate::read::front_matter::{self, FrontMatter};
use crate::read::javascript::Scope;
use crate::read::writer::Region;

impl<S: Site> PageReader<'_, S> {
    pub fn write_file(
        &mut self,
        file: &str,
        body: &str,
        front_matter: &FrontMatter,
        mut values: BTreeMap<String, String>,
    ) {
        values.extend(front_matter.entries().map(|(key, value)| (format!("frontMatter.{key}"), value)));
        self.open_files.push((file.into(), 0));
        let (body, lines) = self.expand_includes(body, front_matter.lines + 1);
        let scope = Scope { values, ..Default::default() };
        let mut preprocessed = preprocess(&body, scope, self.syntax_of(file, front_matter), self.site.dialect());
        let in_file = |line: usize| lines.get(line).or(lines.last()).copied().unwrap_or(1);
        preprocessed.lines.iter_mut().for_each(|(_, line)| *line = in_file(*line));
        for (line, warning) in std::mem::take(&mut preprocessed.warnings) {
            self.set_line(in_file(line));
            self.warn(warning);
        }
        self.no_index |= preprocessed.no_index;
        if preprocessed.has_hidden_text {
            self.writer.note_hidden_text();
        }
        render(self, &preprocessed);
        self.open_files.pop();
    }

    fn syntax_of(&self, file: &str, front_matter: &FrontMatter) -> Syntax {
        let format = match front_matter.get("mdx.format") {
            Some("md") => Some(MarkdownFormat::Md),
            Some("mdx") => Some(MarkdownFormat::Mdx),
            Some(_) => Some(MarkdownFormat::Detect),
            None => self.site.dialect().format,
        };
        match (format, paths::extension(file).as_str()) {
            (_, "ipynb" | "json") | (Some(MarkdownFormat::Md), _) => Syntax::CommonMark,
            (Some(MarkdownFormat::Mdx), _) | (_, "mdx") => Syntax::Mdx,
            (Some(MarkdownFormat::Detect), _) => Syntax::CommonMark,
            (None, _) => Syntax::Unknown,
        }
    }

    pub(super) fn partial(&mut self, specifier: &str, props: &BTreeMap<String, String>) {
        let Some((file, text)) = self.import(specifier) else { return };
        if let Err(cause) = self.check_depth(&file, "imports") {
            return self.warn(format!("{specifier} was left out: {cause}"));
        }
        let split = front_matter::split(&text);
        self.writer.end_block();
        self.write_file(&file, split.body, &split.front_matter, props.clone());
    }

    pub(super) fn code_file(&mut self, language: &str, title: &str, specifier: &str) {
        if let Some((_, code)) = self.import(specifier) {
            self.writer.code_block(language, title, &code);
        }
    }

    /// Writes the props of an OpenAPI component, which its generator may have put in a file of their own.
    pub(super) fn api(&mut self, markdown: &str) {
        if self.check_depth(openapi::PROPS_NAME, "imports").is_ok() {
            self.writer.start_region(Region::DrawnInBrowser);
            self.write_file(openapi::PROPS_NAME, markdown, &FrontMatter::default(), BTreeMap::new());
            self.writer.end_region();
        }
    }

    pub(super) fn api_file(&mut self, specifier: &str) {
        match self.import(specifier).map(|(_, text)| askbook_core::parse_json(&text)) {
            Some(Ok(props)) => self.api(&openapi::markdown(&props)),
            Some(Err(error)) => self.warn(format!("{specifier} was left out: it is not valid JSON ({error})")),
            None => {}
        }
    }

    fn import(&mut self, specifier: &str) -> Option<(String, Rc<str>)> {
        let loaded = self.load(specifier, |site, importer| site.load(importer, specifier));
        self.included_bytes += loaded.as_ref().map_or(0, |(_, text)| text.len());
        loaded.map_err(|cause| self.warn(format!("{specifier} was left out: {cause}"))).ok()
    }
}
