//! Turns an author's files into documents. A file that cannot be read costs a warning, never the build.

mod choose;
mod code;
mod content;
mod decode;
mod format;
mod front_matter;
mod globs;
mod html;
mod javascript;
mod json;
mod jsonl;
mod listed;
mod markdown;
mod markup;
mod notebook;
mod order;
mod pdf;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod properties;
mod reader;
mod rendered;
mod route;
#[cfg(target_arch = "wasm32")]
pub mod site;
mod site_folder;
mod skipped;
mod text;
mod tree;
mod walk;
mod words;
mod writer;

use std::collections::{BTreeMap, BTreeSet};

use askbook_core::Problem;
use askbook_protocol::ContentsEntry;
use askbook_protocol::indexing::{MarkdownFormat, Page};
pub(crate) use json::records;
use reader::Reader;
pub use reader::Reading;
pub use route::LinkStyle;
pub use tree::Tree;

use crate::host::{Files, Host};

const MAX_PAGE_BYTES: u64 = 20_000_000;
const MAX_WARNINGS_PER_FILE: usize = 10;

/// Where a book's pages come from.
#[derive(Debug, Clone)]
pub enum Input {
    /// Every page in a folder.
    Tree(Tree),
    /// The pages that a site generator lists.
    Pages {
        /// The pages.
        pages: Vec<Page>,
        /// What `@site/` stands for in imports.
        site_folder: Option<String>,
        /// Anchors keep the case of their headings, as under Docusaurus's `markdown.anchors.maintainCase`.
        maintain_case: bool,
    },
}

/// What the command and the plugin can say about a book beyond its [`Input`].
#[derive(Debug, Default)]
pub struct ReadOptions {
    /// Globs of the PDF files and notebooks to read in a folder.
    pub include: Vec<String>,
    /// How the site reads its Markdown.
    pub format: Option<MarkdownFormat>,
    /// The site's sidebar.
    pub contents: Vec<ContentsEntry>,
    /// The built HTML file of a page, by the page's path.
    pub rendered: BTreeMap<String, String>,
    /// The paths of the pages that have `noindex` because their whole site or version does.
    pub inherited_no_index: BTreeSet<String>,
}

/// Reads the pages of `input` whose paths match none of the `exclude` globs.
pub fn read_pages(
    files: &impl Files,
    input: &Input,
    exclude: &[String],
    options: &ReadOptions,
) -> Result<Reading, Problem> {
    globs::validate(exclude, "exclude")?;
    globs::validate(&options.include, "include")?;
    let mut reader = Reader::new(files, exclude, options);
    match input {
        Input::Tree(tree) => reader.tree(tree)?,
        Input::Pages { pages, site_folder, maintain_case } => {
            reader.dialect.maintain_case = *maintain_case;
            reader.site_folder.clone_from(site_folder);
            pages.iter().for_each(|page| reader.page(page));
        }
    }
    reader.reading.documents.sort_by(|a, b| a.id.cmp(&b.id));
    Ok(Reading { warnings: abridged(&reader.reading.warnings), ..reader.reading })
}

/// One broken file must not bury the warnings about the others.
fn abridged(warnings: &[String]) -> Vec<String> {
    fn file(warning: &str) -> &str {
        warning.split(':').next().unwrap_or_default()
    }
    let mut kept = Vec::new();
    for group in warnings.chunk_by(|a, b| file(a) == file(b)) {
        kept.extend(group.iter().take(MAX_WARNINGS_PER_FILE).cloned());
        if group.len() > MAX_WARNINGS_PER_FILE {
            kept.push(format!("{}: and {} more", file(&group[0]), group.len() - MAX_WARNINGS_PER_FILE));
        }
    }
    kept
}

/// The first few `names`, and how many more there are.
pub fn some_of(names: &[String], most: usize) -> String {
    let (named, more) = names.split_at(most.min(names.len()));
    named.join(", ") + &if more.is_empty() { String::new() } else { format!(" and {} more", more.len()) }
}

/// The text of a file that the user named, such as a list of questions.
pub(crate) fn read_text(host: &impl Host, path: &str) -> Result<String, Problem> {
    let decoded = host.read(path).map_err(|error| error.to_string()).and_then(|bytes| decode::decode(&bytes, None));
    let decoded = decoded.map_err(|cause| Problem::new("file_unreadable", format!("cannot read {path}: {cause}.")))?;
    if let Some(warning) = decoded.warning {
        host.log(&format!("warning: {path}: {warning}\n"));
    }
    Ok(decoded.text)
}
