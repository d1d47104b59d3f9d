//! Documents, and the passages that they are cut into.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::block::{Block, Scope};

/// Labels on a document or a passage.
pub type Metadata = BTreeMap<String, String>;

/// One page or article, for an index in memory or for `chunkDocument`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(extend("required" = ["id", "content"]))]
pub struct Document {
    /// The document's id, which must be unique within an index.
    #[schemars(length(min = 1))]
    pub id: String,
    /// The path of the source file, with `/` between folders. Default: the `id`.
    pub path: String,
    /// The document's title. Default: its first heading, or else the `id`.
    pub title: String,
    /// The chapter that the document belongs to. Default: the `title`.
    pub chapter: String,
    /// The link to the document, which its citations lead to.
    pub url: String,
    /// The text, as Markdown or plain text. Form feed characters mark page breaks.
    pub content: String,
    /// Labels that `filter.tags` can choose the document by.
    pub tags: Vec<String>,
    /// Named values that `filter.metadata` can choose the document by.
    pub metadata: Metadata,
    /// The headings of `content`, in order. With `None`, they are read from its `#` lines.
    #[serde(skip)]
    pub headings: Option<Vec<Heading>>,
    /// What its reader saw that `content` cannot say.
    #[serde(skip)]
    pub annotations: Annotations,
}

/// Facts about the places of a document's content, which are counted in bytes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Annotations {
    /// In the order in which they open. Each holds whole blocks, and two overlap only if one holds the other.
    pub scopes: Vec<(Range<usize>, Scope)>,
    /// Each with the byte at which it stands.
    pub figures: Vec<(usize, Figure)>,
    /// The words that are links, in order, each with its address as the page gives it.
    pub links: Vec<(Range<usize>, String)>,
    /// The number that each page prints, such as `iv`. Empty if the pages simply count from 1.
    pub page_labels: Vec<String>,
}

/// An image in a passage.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Figure {
    /// The image's address on the built site. A relative address starts at the page's link. It is empty if the address
    /// is unknown or unsafe.
    pub url: String,
    /// The image's alternative text, of up to 500 characters.
    pub alt: String,
    /// The image's caption, of up to 500 characters.
    pub caption: String,
}

impl Document {
    /// A document with nothing but an id and its text.
    pub fn new(id: impl Into<String>, content: impl Into<String>) -> Self {
        Self { id: id.into(), content: content.into(), ..Self::default() }
    }

    /// Its path, or its id if it has none.
    pub fn path_or_id(&self) -> &str {
        if self.path.is_empty() { &self.id } else { &self.path }
    }

    /// The link to `anchor` in the document.
    pub fn link_to(&self, anchor: &str) -> String {
        link_to(&self.url, anchor)
    }
}

/// A heading, which takes up one line of a document's content.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Heading {
    /// The byte at which its line starts.
    pub offset: usize,
    /// From 1, the outermost, to 6.
    pub level: u8,
    /// Its text.
    pub title: String,
    /// The fragment that links to it, without `#`. When empty, links go to the top of the page.
    pub anchor: String,
}

/// The first and last page of a passage in a document with page breaks, such as a PDF, counted from 1.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct PageRange {
    /// The page on which the passage starts.
    #[schemars(range(min = 1))]
    pub first: u32,
    /// The page on which the passage ends.
    #[schemars(range(min = 1))]
    pub last: u32,
    /// The numbers that are printed on those two pages, such as `iv`, if the PDF numbers its pages in another way.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub labels: Option<[String; 2]>,
}

impl PageRange {
    /// The first and the last page as the book numbers them.
    pub fn printed(&self) -> [String; 2] {
        self.labels.clone().unwrap_or_else(|| [self.first, self.last].map(|page| page.to_string()))
    }
}

/// A piece of a document: the unit that is found, quoted and cited.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Passage {
    /// The passage's id. It is made from the document's id and `index`, so edits to other documents do not change it.
    #[schemars(length(min = 1))]
    pub id: String,
    /// The id of the passage's document.
    pub document_id: String,
    /// The path of the document's source file.
    pub path: String,
    /// The document's title.
    pub title: String,
    /// The chapter that the document belongs to.
    pub chapter: String,
    /// The nearest heading above the passage, or else the document's title.
    pub section: String,
    /// The passage's position among those of its document, from 0.
    pub index: u32,
    /// Where `text` starts in the document's content. For a file, that is the text read from it and not its source.
    pub start: u32,
    /// The position after the last character of `text` in the document's content.
    pub end: u32,
    /// How many of the encoder's tokens `text` has. Where no encoder has counted them, how many words.
    pub token_count: u32,
    /// The pages that the passage is on, if the document has page breaks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pages: Option<PageRange>,
    /// The link to the passage's section. It is relative, `http:` or `https:`, and any other link is replaced by an
    /// empty string.
    pub url: String,
    /// The passage's text, exactly as the document's content has it.
    pub text: String,
    /// The paragraphs, lists, code, tables and formulas that make up `text`, in order. An index of format 1 has none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub blocks: Vec<Block>,
    /// The images in the passage.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub figures: Vec<Figure>,
    /// The document's tags.
    pub tags: Arc<Vec<String>>,
    /// The document's metadata, plus `hasCode`, `hasTable` and `hasMath` where they apply.
    pub metadata: Arc<Metadata>,
    /// The headings that enclose it, outermost first, without the title. Used in building only.
    #[serde(skip)]
    pub trail: Vec<String>,
    /// Sections too short to stand alone are joined. These are the headings inside `text`, with offsets into it.
    #[serde(skip)]
    pub inner_headings: Vec<Heading>,
    /// A fingerprint of the sections that it stands in. Only a built index has one, from format 3 on.
    #[serde(skip)]
    pub section_hash: Option<u32>,
}

impl Passage {
    /// The labels of the tabs and asides that opened before its text.
    pub fn earlier_labels(&self) -> impl Iterator<Item = &str> {
        let scopes = self.blocks.first().map_or(&[][..], |first| &first.scopes);
        let opens_here = scopes.last().is_some_and(|scope| self.text.lines().next() == Some(&scope.label));
        scopes[..scopes.len() - usize::from(opens_here)].iter().map(|scope| scope.label.as_str())
    }

    /// What an encoder should read: the text, after the title, headings and labels that give it its subject.
    pub fn embedding_text(&self) -> String {
        let mut text = self.title.clone();
        for heading in self.trail.iter().map(String::as_str).chain(self.earlier_labels()) {
            text.push_str(" > ");
            text.push_str(heading);
        }
        text + "\n" + &self.text
    }

    /// The link to `anchor` on the passage's page.
    pub fn link_to(&self, anchor: &str) -> String {
        link_to(self.url.split('#').next().unwrap_or_default(), anchor)
    }
}

/// The link to `anchor` on the page at `url`.
///
/// A document without a link gives none to its passages, and one that links to a fragment keeps it.
pub fn link_to(url: &str, anchor: &str) -> String {
    if url.is_empty() || anchor.is_empty() || url.contains('#') { url.to_owned() } else { format!("{url}#{anchor}") }
}
