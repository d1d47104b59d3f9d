//! Reads Markdown and MDX as Docusaurus does, and the common extensions of mdBook, MkDocs, VitePress and MyST.

mod anchor;
mod blocks;
mod braces;
mod conditions;
mod directives;
mod elements;
mod files;
mod images;
mod includes;
mod lines;
mod openapi;
mod page;
mod preprocess;
mod props;
mod render;
#[cfg(test)]
mod scope_tests;
#[cfg(test)]
mod semantics_tests;
mod spans;
mod tag;
mod templates;
#[cfg(test)]
mod tests;
mod token;

use std::collections::BTreeMap;

use page::PageReader;
pub use page::{Dialect, IncludeBase, NoSite, Site};

use super::content::Content;
use super::front_matter::FrontMatter;

/// Reads `body`, which is what follows the front matter of `file`.
pub fn read(file: &str, body: &str, front_matter: &FrontMatter, site: &impl Site) -> Content {
    let mut page = PageReader::new(site);
    if let Some((method, path)) = front_matter.endpoint() {
        page.writer.label(&format!("{} {path}", method.to_uppercase()));
    }
    page.write_file(file, body, front_matter, BTreeMap::new());
    page.warnings.sort_by_key(|&(line, _)| line);
    page.warnings.dedup();
    let warnings = page.warnings.iter().map(|(line, warning)| format!("line {line}: {warning}")).collect();
    Content { warnings, no_index: page.no_index, ..page.writer.finish() }
}
