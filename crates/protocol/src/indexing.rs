//! What the indexer takes and gives when a program, such as the Docusaurus plugin, calls it.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::chunking::ChunkOptions;
use crate::document::Metadata;
use crate::outline::ContentsEntry;
use crate::reference::{IndexedLocale, IndexedVersion};

/// An index to build from a list of pages.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct IndexJob {
    /// What to index.
    pub pages: Vec<Page>,
    /// The folder to write. Files that the indexer did not write are left alone.
    pub out_dir: String,
    /// What `@site/` stands for in imports of partials.
    pub site_dir: Option<String>,
    /// A language tag such as `en` or `pt-BR`. Detected by default.
    pub language: Option<String>,
    /// A Hugging Face name, a folder, or `none`.
    pub model: Option<String>,
    /// A service to use in place of `model`.
    pub embeddings: Option<Remote>,
    /// Where encoder files go, relative to `outDir`. Several indexes can share one, such as `../model`.
    pub encoder_dir: Option<String>,
    /// Defaults to `askbook` in the user's cache folder.
    pub cache_dir: Option<String>,
    /// Globs, matched against each page's `path`.
    pub exclude: Option<Vec<String>>,
    /// The keys of front matter to publish as metadata, besides `description` and `keywords`.
    pub metadata: Option<Vec<String>>,
    /// The paths of the pages that are not among `pages` since they opt out, for the report to name.
    pub hidden: Option<Vec<String>>,
    /// How long passages are.
    pub chunking: Option<ChunkOptions>,
    /// Docusaurus's `markdown.anchors.maintainCase`: anchors keep the case of their headings.
    pub maintain_case: Option<bool>,
    /// How the site reads its Markdown.
    pub format: Option<MarkdownFormat>,
    /// The sidebars, in order. A `documentId` is a page's `path`.
    pub contents: Option<Vec<ContentsEntry>>,
    /// The built HTML file of a page, by the page's `path`.
    pub rendered: Option<BTreeMap<String, String>>,
    /// The paths of the pages that have `noindex` because their whole site or version does.
    pub inherited_no_index: Option<BTreeSet<String>>,
    /// What may join `pages`.
    pub extras: Option<Extras>,
    /// Present in a locale that may be in another language than `language`.
    pub translation: Option<Translation>,
    /// Every version of the site's docs, so that a citation can be compared with its own.
    pub versions: Option<Vec<IndexedVersion>>,
    /// Every locale of the site, if it has several.
    pub locales: Option<Vec<IndexedLocale>>,
    /// The address of the site's root, which is that of the locale.
    pub site: Option<String>,
    /// Also writes `llms.txt`, `llms-full.txt` and a Markdown file beside each page.
    pub llms: Option<Llms>,
}

/// Where and how a book is written out for assistants.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Llms {
    /// The folder of the built site.
    pub root: String,
    /// The route of the folder that takes `llms.txt`. By default, the site's root.
    pub route: Option<String>,
    /// The book's title. By default, that of its first page.
    pub title: Option<String>,
    /// What the book is, in a sentence.
    pub summary: Option<String>,
}

/// What a site holds besides its docs, and how much of it the author wants. Paths are from the site's folder.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Extras {
    /// Each is `blog`, `pages` or a glob.
    pub include: Vec<String>,
    /// The public blog posts.
    pub posts: Vec<Page>,
    /// The public standalone pages.
    pub pages: Vec<Page>,
    /// The folders of docs, posts, pages and translations. The site alone says which Markdown there is published.
    pub content_folders: Vec<String>,
    /// The folders whose files are served as they are, under `baseUrl`.
    pub static_folders: Vec<String>,
    /// The folders that builds write.
    pub build_folders: Vec<String>,
    /// Where the site is served.
    pub base_url: String,
}

/// A locale other than the site's default one.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Translation {
    /// The locale's own language.
    pub language: String,
    /// For each page that has a file in this locale, the default locale's file, by the page's `path`.
    pub originals: BTreeMap<String, String>,
    /// The paths of the docs version on screen. The locale has its own language if these are translated, or all are.
    pub own_paths: BTreeSet<String>,
}

/// Docusaurus's `markdown.format`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum MarkdownFormat {
    /// Every page is MDX.
    Mdx,
    /// Every page is CommonMark.
    Md,
    /// The extension decides.
    Detect,
}

/// The source file of a page, with what the site generator knows about it.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
pub struct Page {
    /// Where the source is on disk.
    pub file: String,
    /// The page's id, and its path in search results.
    pub path: String,
    /// Its link, without an anchor.
    pub url: String,
    /// Replaces the title in the file.
    pub title: Option<String>,
    /// Defaults to the title.
    pub chapter: Option<String>,
    /// Replaces the tags in the front matter.
    pub tags: Option<Vec<String>>,
    /// Published as it is, beside the keys of the front matter that the job names.
    pub metadata: Option<Metadata>,
}

/// An OpenAI-compatible `/embeddings` service that a build uses in place of a local model. Its key is read from the
/// environment variable `ASKBOOK_EMBEDDINGS_KEY`.
#[derive(Debug, Clone, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Remote {
    /// The base URL that the build calls. It is not recorded in the index or published with the site.
    #[schemars(length(min = 1))]
    pub endpoint: String,
    /// The model's name at that service.
    #[schemars(length(min = 1))]
    pub model: String,
    /// Shortens each vector to this many numbers. Use it only with a model that is trained for that. Default: the
    /// model's full width.
    #[schemars(range(min = 1))]
    pub dimensions: Option<usize>,
    /// Text to put before each question. Default: the usual prefix for Qwen3-Embedding, E5 and nomic-embed-text.
    pub query_prefix: Option<String>,
    /// The base URL that readers' browsers call to embed their questions, such as your proxy. Without one, they search
    /// by keywords, unless their page gives `openBook` an `embeddings.endpoint`.
    pub public_endpoint: Option<String>,
}

/// A slow step of a build.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    /// Downloading the model, counted in bytes.
    Download,
    /// Embedding, counted in passages.
    Embed,
}

/// How far a step has come.
#[derive(Debug, Clone, Copy, Serialize, JsonSchema)]
#[schemars(rename = "IndexProgress")]
pub struct Progress {
    /// The step.
    pub stage: Stage,
    /// What is done.
    pub done: usize,
    /// What there is to do.
    pub total: usize,
}

/// A link that a citation can have.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
pub struct Link {
    /// The path of its page.
    pub path: String,
    /// The link, with its anchor.
    pub url: String,
}

/// What a build did.
#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// How many pages the index holds.
    pub pages: usize,
    /// How many passages it holds.
    pub passages: usize,
    /// How many of those were not in the cache.
    pub embedded: usize,
    /// The language, as given or detected.
    pub language: String,
    /// `None` for an index of keywords alone.
    pub model: Option<String>,
    /// Seconds since 1970: `SOURCE_DATE_EPOCH`, or else the clock's time, which the index does not record.
    pub indexed_at: u64,
    /// Each names a file and a cause.
    pub warnings: Vec<String>,
    /// Facts that are no fault.
    pub notes: Vec<String>,
    /// Every distinct link of the index.
    pub links: BTreeSet<Link>,
}
