//! What a caller asks of a build.

use std::collections::{BTreeMap, BTreeSet};

use askbook_protocol::indexing::{Llms, MarkdownFormat, Page, Remote};
use askbook_protocol::{ChunkOptions, ContentsEntry, IndexedLocale, IndexedVersion};

use crate::model::DEFAULT_MODEL;

/// What to index, and how.
#[derive(Debug, Clone, Default)]
pub struct IndexOptions {
    /// The pages.
    pub input: Input,
    /// The folder to write.
    pub out: String,
    /// Globs of the files in a folder that are read only if they are named, such as PDF files and notebooks.
    pub include: Vec<String>,
    /// Globs of paths to leave out.
    pub exclude: Vec<String>,
    /// The keys of front matter to publish as metadata, besides `description` and `keywords`.
    pub metadata: Vec<String>,
    /// The paths of the pages that the caller has left out since they opt out, for the report to name.
    pub hidden: Vec<String>,
    /// What `@site/` stands for in imports. For a folder of pages, it is looked for by default.
    pub site_folder: Option<String>,
    /// Where the site serves its static folder, with a slash at the end.
    pub static_url: Option<String>,
    /// How the site reads its Markdown.
    pub format: Option<MarkdownFormat>,
    /// Anchors keep the case of their headings, as under Docusaurus's `markdown.anchors.maintainCase`.
    pub maintain_case: bool,
    /// The site's sidebar.
    pub contents: Vec<ContentsEntry>,
    /// Every version of the site's docs.
    pub versions: Vec<IndexedVersion>,
    /// Every locale of the site, if it has several.
    pub locales: Vec<IndexedLocale>,
    /// The address of the site's root.
    pub site: Option<String>,
    /// Where to write the book out for assistants.
    pub llms: Option<Llms>,
    /// The built HTML file of a page, by the page's path.
    pub rendered: BTreeMap<String, String>,
    /// The paths of the pages that have `noindex` because their whole site or version does.
    pub inherited_no_index: BTreeSet<String>,
    /// A language tag. Without one it is detected.
    pub language: Option<String>,
    /// How long passages are.
    pub chunking: ChunkOptions,
    /// What makes the vectors.
    pub encoder: Encoder,
    /// Where the browser's encoder files go, relative to `out`. By default, `model`.
    pub encoder_folder: Option<String>,
    /// Where models and vectors are kept between runs. By default, in the user's cache folder.
    pub cache: Option<String>,
    /// How many threads embed. By default, one for each core.
    pub threads: Option<usize>,
    /// Fail, and write nothing, if any file earns a warning.
    pub strict: bool,
}

/// Where a book's pages come from.
#[derive(Debug, Clone)]
pub enum Input {
    /// Every page in a folder.
    Tree(Tree),
    /// The pages that a site generator lists.
    Pages(Vec<Page>),
}

impl Default for Input {
    fn default() -> Self {
        Self::Pages(Vec::new())
    }
}

/// A book in a folder, or in one file.
#[derive(Debug, Clone)]
pub struct Tree {
    /// The folder or file.
    pub root: String,
    /// Where the site serves `root`.
    pub base_url: String,
    /// How the links of Markdown files and notebooks are made.
    pub links: LinkStyle,
}

/// How a Markdown file's path becomes its link.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum LinkStyle {
    /// 01-guide/setup.md becomes guide/setup, as in Docusaurus
    #[default]
    Route,
    /// 01-guide/setup.md becomes 01-guide/setup.html, as in mdBook and Sphinx
    Html,
    /// 01-guide/setup.md stays as it is, as on GitHub
    File,
}

/// What makes an index's vectors.
#[derive(Debug, Clone)]
pub enum Encoder {
    /// Nothing: the index has keywords alone.
    None,
    /// A model that also runs in the browser: its name on Hugging Face, or its folder.
    Local(String),
    /// A service.
    Remote(Remote),
}

impl Default for Encoder {
    fn default() -> Self {
        Self::named(None)
    }
}

impl Encoder {
    /// The model of this name or folder, the default one, or none for `none`.
    pub fn named(name: Option<String>) -> Self {
        match name {
            Some(name) if name.eq_ignore_ascii_case("none") => Self::None,
            name => Self::Local(name.unwrap_or(DEFAULT_MODEL.into())),
        }
    }
}
