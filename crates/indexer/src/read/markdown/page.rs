//! The state of a page that is being read: its open files, its limits and its warnings.

use std::collections::BTreeMap;
use std::rc::Rc;

use askbook_protocol::indexing::MarkdownFormat;

use crate::paths;
use crate::read::content::MAX_PAGE_BYTES;
use crate::read::decode::Decoded;
use crate::read::writer::ContentWriter;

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
    /// Text between `%%` is a comment.
    pub is_obsidian: bool,
    /// Only Docusaurus says.
    pub format: Option<MarkdownFormat>,
}

/// Where an include's path starts.
#[derive(Clone, Copy, PartialEq)]
pub enum IncludeBase {
    /// At the folder of the page.
    Page,
    /// At a folder that only the generator's settings name. The nearest above the page that has the file will do.
    Project,
}

/// What a page's reader needs to know about the site around it.
pub trait Site {
    fn dialect(&self) -> Dialect {
        Dialect::default()
    }

    /// The path and text of the file that `importer` calls `specifier`, or why it cannot be read.
    fn load(&self, importer: &str, specifier: &str) -> Result<(String, Decoded), String>;

    /// As [`Self::load`], for the path in an include of another generator than Docusaurus.
    fn include(&self, includer: &str, path: &str, _: IncludeBase) -> Result<(String, Decoded), String> {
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

/// Writes a page and the files that it takes in.
pub struct PageReader<'a, S> {
    pub writer: ContentWriter,
    pub site: &'a S,
    /// The page, then each file that is being written into it, with the line that each has reached.
    pub open_files: Vec<(String, usize)>,
    includes: usize,
    /// How much of them it has taken in.
    pub included_bytes: usize,
    /// Each file's path and text, by who asked for it and how. A page may take many parts of one large file.
    loaded: BTreeMap<(String, String), (String, Rc<str>)>,
    /// Each with its line in the page.
    pub warnings: Vec<(usize, String)>,
    pub no_index: bool,
}

impl<'a, S: Site> PageReader<'a, S> {
    pub fn new(site: &'a S) -> Self {
        let (writer, open_files, loaded, warnings, no_index) = Default::default();
        Self { writer, site, open_files, includes: 0, included_bytes: 0, loaded, warnings, no_index }
    }

    /// Says why `file` cannot be written into the one that is open, if so.
    pub fn check_depth(&self, file: &str, verb: &str) -> Result<(), String> {
        if self.open_files.iter().any(|(open, _)| open == file) {
            Err(format!("it {verb} itself"))
        } else if self.open_files.len() > MAX_PARTIAL_DEPTH {
            Err(format!("files nest more than {MAX_PARTIAL_DEPTH} deep"))
        } else {
            Ok(())
        }
    }

    /// Loads the file that the open one calls `name`, within the page's limits.
    pub fn load(
        &mut self,
        name: &str,
        load: impl FnOnce(&S, &str) -> Result<(String, Decoded), String>,
    ) -> Result<(String, Rc<str>), String> {
        self.includes += 1;
        if self.includes > MAX_INCLUDES || self.included_bytes.max(self.writer.size()) as u64 > MAX_PAGE_BYTES {
            return Err(format!("a page may take in {MAX_INCLUDES} files and {} MB", MAX_PAGE_BYTES / 1_000_000));
        }
        let key = (self.open_files.last().map_or("", |(file, _)| file).to_owned(), name.to_owned());
        if let Some(known) = self.loaded.get(&key) {
            return Ok(known.clone());
        }
        let (file, Decoded { text, warning }) = load(self.site, &key.0)?;
        if let Some(warning) = warning {
            self.warn(format!("in {}, {warning}", paths::name(&file)));
        }
        Ok(self.loaded.entry(key).or_insert((file, text.into())).clone())
    }

    /// Notes which line of the open file is being read.
    pub fn set_line(&mut self, line: usize) {
        if let Some((_, current)) = self.open_files.last_mut() {
            *current = line;
        }
    }

    pub fn warn(&mut self, warning: String) {
        self.warnings.push(match self.open_files.as_slice() {
            [(_, line), .., (inner, inner_line)] => {
                (*line, format!("in {}:{inner_line}, {warning}", paths::name(inner)))
            }
            open => (open.first().map_or(1, |&(_, line)| line), warning),
        });
    }
}
