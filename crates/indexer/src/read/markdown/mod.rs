//! Reads Markdown and MDX as Docusaurus does, and the common extensions of mdBook, MkDocs, VitePress and MyST.

mod anchor;
mod blocks;
mod elements;
#[cfg(test)]
mod fact_tests;
mod includes;
mod lines;
mod openapi;
mod piece;
mod prepare;
mod props;
mod render;
mod spans;
mod tag;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use askbook_protocol::indexing::MarkdownFormat;
pub use includes::Origin;
use prepare::Syntax;

use super::content::Content;
use super::decode::Decoded;
use super::front_matter::{self, FrontMatter};
use super::writer::Writer;
use super::{MAX_PAGE_BYTES, javascript};
use crate::paths;

/// How many partials and other files one page may take in, counting each use.
const MAX_INCLUDES: usize = 1000;
const MAX_PARTIAL_DEPTH: usize = 16;

/// How a site reads its Markdown.
#[derive(Debug, Clone, Copy, Default)]
pub struct Dialect {
    /// Anchors keep the case of their headings.
    pub maintain_case: bool,
    /// The site takes `:word` for a directive, as Docusaurus does.
    pub has_directives: bool,
    /// Only Docusaurus says.
    pub format: Option<MarkdownFormat>,
}

/// What a page's reader needs to know about the site around it.
pub trait Site {
    fn dialect(&self) -> Dialect {
        Dialect::default()
    }

    /// The path and text of the file that `importer` calls `specifier`, or why it cannot be read.
    fn load(&self, importer: &str, specifier: &str) -> Result<(String, Decoded), String>;

    /// As [`Self::load`], for the path in an include of another generator than Docusaurus.
    fn include(&self, includer: &str, path: &str, _: Origin) -> Result<(String, Decoded), String> {
        self.load(includer, path)
    }
}

/// For text that is no file and so has no neighbours.
pub struct NoSite;

impl Site for NoSite {
    fn load(&self, _: &str, _: &str) -> Result<(String, Decoded), String> {
        Err("only Markdown files can take in others".into())
    }
}

/// Reads `body`, which is what follows the front matter of `file`.
pub fn read(file: &str, body: &str, front_matter: &FrontMatter, site: &impl Site) -> Content {
    let (writer, open_files, faults) = Default::default();
    let mut page = PageReader { writer, site, open_files, includes: 0, included_bytes: 0, faults, no_index: false };
    if let Some((method, path)) = front_matter.endpoint() {
        page.writer.label(&format!("{} {path}", method.to_uppercase()));
    }
    page.write_file(file, body, front_matter, BTreeMap::new());
    let (text, headings) = page.writer.finish();
    page.faults.sort_by_key(|&(line, _)| line);
    page.faults.dedup();
    let faults = page.faults.iter().map(|(line, fault)| format!("line {line}: {fault}")).collect();
    Content { text, headings, faults, no_index: page.no_index }
}

/// Writes a page and the files that it takes in.
struct PageReader<'a, S> {
    writer: Writer,
    site: &'a S,
    /// The page, then each file that is being written into it, with the line that each has reached.
    open_files: Vec<(String, usize)>,
    includes: usize,
    included_bytes: usize,
    /// Each with its line in the page.
    faults: Vec<(usize, String)>,
    no_index: bool,
}

impl<S: Site> PageReader<'_, S> {
    fn write_file(&mut self, file: &str, body: &str, front_matter: &FrontMatter, mut values: BTreeMap<String, String>) {
        values.extend(front_matter.entries().map(|(key, value)| (format!("frontMatter.{key}"), value)));
        self.open_files.push((file.into(), 0));
        let (body, lines) = self.expand_includes(body, front_matter.lines + 1);
        let scope = javascript::Scope { values, ..Default::default() };
        let mut prepared = prepare::prepare(&body, scope, self.syntax_of(file, front_matter));
        let in_file = |line: usize| lines.get(line).or(lines.last()).copied().unwrap_or(1);
        prepared.lines.iter_mut().for_each(|(_, line)| *line = in_file(*line));
        for (line, fault) in std::mem::take(&mut prepared.faults) {
            self.reach(in_file(line));
            self.fault(fault);
        }
        self.no_index |= prepared.no_index;
        render::Renderer::new(self, &prepared).render(&prepared.text, 0);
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

    fn partial(&mut self, specifier: &str, props: &BTreeMap<String, String>) {
        let Some((file, text)) = self.import(specifier) else { return };
        if self.is_too_deep(&file) {
            return self.fault(format!(
                "{specifier} was left out: it imports itself, or partials nest over {MAX_PARTIAL_DEPTH} deep"
            ));
        }
        let split = front_matter::split(&text);
        self.writer.end_block();
        self.write_file(&file, split.body, &split.front_matter, props.clone());
    }

    fn is_too_deep(&self, file: &str) -> bool {
        self.open_files.iter().any(|(open, _)| open == file) || self.open_files.len() > MAX_PARTIAL_DEPTH
    }

    fn code_file(&mut self, language: &str, title: &str, specifier: &str) {
        if let Some((_, code)) = self.import(specifier) {
            self.writer.code_block(language, title, &super::code::without_noise(language, &code));
        }
    }

    /// Writes the props of an OpenAPI component, which its generator may have put in a file of their own.
    fn api(&mut self, markdown: &str) {
        if !self.is_too_deep(openapi::PROPS_NAME) {
            self.writer.end_block();
            self.write_file(openapi::PROPS_NAME, markdown, &FrontMatter::default(), BTreeMap::new());
        }
    }

    fn api_file(&mut self, specifier: &str) {
        match self.import(specifier).map(|(_, text)| askbook_core::parse_json(&text)) {
            Some(Ok(props)) => self.api(&openapi::markdown(&props)),
            Some(Err(error)) => self.fault(format!("{specifier} was left out: it is not valid JSON ({error})")),
            None => {}
        }
    }

    fn import(&mut self, specifier: &str) -> Option<(String, String)> {
        let loaded = self.load(|site, importer| site.load(importer, specifier));
        loaded.map_err(|cause| self.fault(format!("{specifier} was left out: {cause}"))).ok()
    }

    /// Loads a file for the one that is open, within the page's limits.
    fn load(
        &mut self,
        load: impl FnOnce(&S, &str) -> Result<(String, Decoded), String>,
    ) -> Result<(String, String), String> {
        self.includes += 1;
        if self.includes > MAX_INCLUDES || self.included_bytes.max(self.writer.size()) as u64 > MAX_PAGE_BYTES {
            return Err(format!("a page may take in {MAX_INCLUDES} files and {} MB", MAX_PAGE_BYTES / 1_000_000));
        }
        let (file, Decoded { text, warning }) = load(self.site, self.open_files.last().map_or("", |(file, _)| file))?;
        if let Some(warning) = warning {
            self.fault(format!("in {}, {warning}", paths::name(&file)));
        }
        self.included_bytes += text.len();
        Ok((file, text))
    }

    /// Notes which line of the open file is being read.
    fn reach(&mut self, line: usize) {
        if let Some((_, reached)) = self.open_files.last_mut() {
            *reached = line;
        }
    }

    fn fault(&mut self, fault: String) {
        self.faults.push(match self.open_files.as_slice() {
            [(_, line), .., (inner, inner_line)] => (*line, format!("in {}:{inner_line}, {fault}", paths::name(inner))),
            open => (open.first().map_or(1, |&(_, line)| line), fault),
        });
    }
}
