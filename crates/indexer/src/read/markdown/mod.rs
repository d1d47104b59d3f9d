//! Reads Markdown and MDX as Docusaurus does, and the common extensions of mdBook, MkDocs and MyST.

mod blocks;
mod elements;
mod lines;
mod prepare;
mod render;
mod script;
mod tag;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use super::MAX_PAGE_BYTES;
use super::content::Content;
use super::front_matter::{self, FrontMatter};
use super::writer::Writer;
use crate::paths;

/// How many partials and code files one page may take in, counting each use.
const MAX_INCLUDES: usize = 1000;
const MAX_PARTIAL_DEPTH: usize = 16;

/// What a page's reader needs to know about the site around it.
pub trait Site {
    /// Whether anchors keep the case of their headings.
    fn maintains_case(&self) -> bool {
        false
    }

    /// The path and text of the file that `importer` calls `specifier`, or why it cannot be read.
    fn load(&self, importer: &str, specifier: &str) -> Result<(String, String), String>;
}

/// For text that is no file and so has no neighbours.
pub struct NoSite;

impl Site for NoSite {
    fn load(&self, _: &str, _: &str) -> Result<(String, String), String> {
        Err("only Markdown files can import".into())
    }
}

/// Reads `body`, which is what follows the front matter of `file`.
pub fn read(file: &str, body: &str, front_matter: &FrontMatter, site: &impl Site) -> Content {
    let mut page =
        PageReader { writer: Writer::default(), site, open_files: Vec::new(), includes: 0, faults: Vec::new() };
    page.write_file(file, body, front_matter, BTreeMap::new());
    let (text, headings) = page.writer.finish();
    Content { text, headings, faults: page.faults }
}

/// Writes a page and the files that it takes in.
struct PageReader<'a, S> {
    writer: Writer,
    site: &'a S,
    /// The page, then each partial that is being written.
    open_files: Vec<String>,
    includes: usize,
    faults: Vec<String>,
}

impl<S: Site> PageReader<'_, S> {
    fn write_file(&mut self, file: &str, body: &str, front_matter: &FrontMatter, mut values: BTreeMap<String, String>) {
        values.extend(front_matter.entries().map(|(key, value)| (format!("frontMatter.{key}"), value)));
        let is_mdx = front_matter.get("mdx.format").map_or(paths::extension(file) == "mdx", |format| format == "mdx");
        let prepared = prepare::prepare(body, script::Scope { values, ..Default::default() }, is_mdx);
        self.open_files.push(file.into());
        for fault in prepared.faults {
            self.fault(fault);
        }
        render::Renderer::new(self, &prepared.pieces).render(&prepared.text, 0);
        self.open_files.pop();
    }

    fn partial(&mut self, specifier: &str, props: &BTreeMap<String, String>) {
        let Some((file, text)) = self.include(specifier) else { return };
        if self.open_files.contains(&file) || self.open_files.len() > MAX_PARTIAL_DEPTH {
            return self.fault(format!(
                "{specifier} was left out: it imports itself, or partials nest over {MAX_PARTIAL_DEPTH} deep"
            ));
        }
        let split = front_matter::split(&text);
        self.writer.end_block();
        self.write_file(&file, split.body, &split.front_matter, props.clone());
    }

    fn code_file(&mut self, language: &str, specifier: &str) {
        if let Some((_, code)) = self.include(specifier) {
            self.writer.code_block(language, &super::code::without_noise(language, &code));
        }
    }

    fn include(&mut self, specifier: &str) -> Option<(String, String)> {
        self.includes += 1;
        let loaded = if self.includes > MAX_INCLUDES || self.writer.size() as u64 > MAX_PAGE_BYTES {
            Err(format!("a page may take in {MAX_INCLUDES} files and {} MB", MAX_PAGE_BYTES / 1_000_000))
        } else {
            self.site.load(self.open_files.last()?, specifier)
        };
        loaded.map_err(|cause| self.fault(format!("{specifier} was left out: {cause}"))).ok()
    }

    fn fault(&mut self, fault: String) {
        let fault = match self.open_files.as_slice() {
            [_, .., partial] => format!("in {}, {fault}", paths::name(partial)),
            _ => fault,
        };
        if self.faults.last() != Some(&fault) {
            self.faults.push(fault);
        }
    }
}
