//! Turns an author's files into documents. A file that cannot be read costs a warning, never the build.

mod boundary;
mod built;
mod code;
mod content;
mod copies;
mod decode;
mod discover;
mod figures;
mod format;
mod front_matter;
mod git;
mod globs;
pub mod html;
mod javascript;
mod json;
mod jsonl;
mod markdown;
mod markup;
mod notebook;
mod omitted;
mod order;
mod page_list;
mod pdf;
mod project;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod properties;
mod reader;
mod rendered;
pub mod route;
mod running_heads;
#[cfg(target_arch = "wasm32")]
pub mod site;
mod site_folder;
mod skipped;
mod text;
mod tree;
pub mod walk;
pub mod warnings;
mod words;
mod writer;

use askbook_protocol::Problem;
pub(crate) use format::Format;
pub(crate) use json::{each_record, records};
pub(crate) use project::inherited_settings;
use reader::BookReader;
pub use reader::Corpus;

use crate::host::{Files, Host};
use crate::options::{IndexOptions, Input};

/// Reads the pages of the input, apart from those that are excluded. `now` is in seconds since 1970.
pub fn read_pages(files: &impl Files, options: &IndexOptions, now: u64) -> Result<Corpus, Problem> {
    globs::validate(&options.exclude, "exclude")?;
    globs::validate(&options.include, "include")?;
    let mut reader = BookReader::new(files, options, now);
    match &options.input {
        Input::Tree(tree) => reader.tree(tree)?,
        Input::Pages(pages) => pages.iter().for_each(|page| reader.page(page)),
    }
    options.hidden.iter().for_each(|path| reader.omit(path, omitted::Reason::OptOut));
    reader.corpus.documents.sort_by(|a, b| a.id.cmp(&b.id));
    Ok(Corpus { warnings: warnings::limit_per_file(&reader.corpus.warnings), ..reader.corpus })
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
