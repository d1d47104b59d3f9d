//! The copy of a source that a turn keeps. It is a lasting format: a new field must be optional.

use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::document::{Figure, PageRange};
use crate::link::safe_link;
use crate::results::Destination;
use crate::search::Hit;
use crate::text::{Span, letters, preview};

const SNIPPET_CHARS: usize = 200;
/// How much of a selection's start must be in a passage for that to count as its place.
const LOCATING_CHARS: usize = 60;

/// Where a reference's text came from.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ReferenceKind {
    /// The index or a retriever.
    #[default]
    Passage,
    /// The reader's selection.
    Selection,
}

/// A source of an answer: a full copy of a passage or a selection, as it was when the question was answered.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Reference {
    /// The source's number in its turn, from 1. The answer cites it as `[number]`.
    pub number: usize,
    /// Whether the source is a passage or the reader's selection.
    pub kind: ReferenceKind,
    /// The passage's id, or `selection`, `selection-2` and so on.
    pub chunk_id: String,
    /// The passage's position in its document, from 0.
    pub chunk_index: u32,
    /// The id of the passage's document.
    pub source_id: String,
    /// The title of the passage's document.
    pub source_name: String,
    /// The chapter that the document belongs to.
    pub chapter: String,
    /// The nearest heading above the passage.
    pub section: String,
    /// The pages that the passage is on, if the document has page breaks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pages: Option<PageRange>,
    /// Where the passage starts in the document's content.
    pub start: u32,
    /// The position after the passage's last character.
    pub end: u32,
    /// The passage's `tokenCount`. For a selection, the number of its words.
    pub token_count: u32,
    /// The hit's `score`, from 0 to 1. A selection scores 1, and a passage that was added without a search scores 0.
    pub score: f64,
    /// The link to the passage when it was cited. It is empty if there is no safe link.
    pub url: String,
    /// An excerpt of at most 200 characters.
    pub snippet: String,
    /// The whole text of the passage or the selection.
    pub full_text: String,
    /// The Markdown to put before `fullText` so that it stands alone, such as the label of its tab or the header of a
    /// table that it continues.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub opening: String,
    /// The images in the passage.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub figures: Vec<ReferenceFigure>,
    /// The `version` of the index that the passage came from. It is empty for a selection or a hit of your own
    /// retriever.
    pub index_version: String,
    /// The address of the index that the passage came from. It is recorded only if `bookId` was set, since one history
    /// may then hold sources from several indexes.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub index: String,
    /// The version of the docs that the passage came from, if the site has several.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<BookVersion>,
    /// A fingerprint of the passage's whole section, by which `findReference` notices an edit beside the passage.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(range(max = u32::MAX))]
    pub section_hash: Option<u32>,
    /// True if the answer cites this source, and false if the source was only consulted.
    pub cited: bool,
}

/// An image in a stored source.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ReferenceFigure {
    /// The image's address when it was cited. It is empty for an unknown or a `data:` address. Never load it, since an
    /// imported history may name any address: load the one that `findReference` gives in `figureUrls`.
    #[serde(default)]
    pub url: String,
    /// The image's alternative text.
    #[serde(default)]
    pub alt: String,
    /// The image's caption.
    #[serde(default)]
    pub caption: String,
    /// True if the answer speaks of the image, so that it should be shown with the answer.
    #[serde(default)]
    pub in_answer: bool,
}

impl From<Figure> for ReferenceFigure {
    fn from(Figure { url, alt, caption }: Figure) -> Self {
        Self { url: safe_link(&url), alt, caption, in_answer: false }
    }
}

/// One version of a site's docs.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct BookVersion {
    /// Which set of docs this is a version of, given as the folder that starts the paths of its pages.
    pub docs: String,
    /// The site generator's name for the version, such as `current`.
    pub name: String,
    /// The version's name as readers see it.
    pub label: String,
    /// The start of the links to the version's pages. It ends with `/`.
    pub route: String,
}

/// A version, and where it is searched.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct IndexedVersion {
    /// The version.
    pub version: BookVersion,
    /// The name of its index's folder. The folders of all versions lie side by side.
    pub index: String,
}

/// A language that a site is published in, and where it is searched.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct IndexedLocale {
    /// Its code, such as `pt-BR`.
    pub name: String,
    /// What readers call it.
    pub label: String,
    /// How the links to its pages start. It ends with `/`.
    pub route: String,
    /// The way from the index that lists it to the same version's index in this locale.
    pub index: String,
}

/// As much of a reference as it takes to look for it in the book.
#[derive(Debug, Clone, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(extend("required" = ["chunkId", "fullText"]))]
#[allow(missing_docs, reason = "they are the fields of `Reference`")]
pub struct CitedText {
    pub index_version: Option<String>,
    pub chunk_id: String,
    pub full_text: String,
    pub opening: String,
    pub figures: Vec<ReferenceFigure>,
    pub section: String,
    pub url: String,
    pub index: String,
    pub version: Option<BookVersion>,
    #[schemars(range(max = u32::MAX))]
    pub section_hash: Option<u32>,
}

/// What `book.findReference` gives: how a stored source compares with the book as it is served now.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct FoundReference {
    /// Whether the passage is unchanged, changed or gone.
    pub status: ReferenceStatus,
    /// The link to where the passage is now. It is absent if the passage is gone, or if its place is unknown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// How much is known to be the same, word for word. It is absent if the passage itself was edited.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub same: Option<SameText>,
    /// True if the passage is now on another page, or under another heading.
    pub moved: bool,
    /// The label of the version of the docs that the source came from, and was looked for in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    /// Present if the source came from an index that is neither the open one nor that of one of the site's versions.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub own_index: Option<OwnIndex>,
    /// For each of the source's `figures`, the address that the book gives the image now, relative to `url`, or an
    /// empty string if it gives none. Load only these addresses. The field is absent if they are unknown.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub figure_urls: Vec<String>,
}

/// How a stored source compares with the book as it is served now.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ReferenceStatus {
    /// The book still has the passage, though perhaps on another page, and its section is not known to differ.
    Unchanged,
    /// The passage was edited, or the rest of its section was.
    Changed,
    /// The book has nothing like the passage.
    Gone,
    /// The source came from no index, its index is out of reach, or too little was stored with it to tell.
    #[default]
    Unknown,
}

/// What the book still has word for word.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum SameText {
    /// The passage alone. The rest of its section differs if the status is `changed`, and could not be compared if the
    /// status is `unchanged`.
    Passage,
    /// The passage and its whole section, up to the next heading of any level.
    Section,
}

/// What has become of the index that a reference came from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum OwnIndex {
    /// That index is still served, and the source was compared with it.
    Other,
    /// The site no longer has that version of its docs.
    Withdrawn,
}

/// What stands for a passage's id in the selection that is source `number`.
pub fn selection_id(number: usize) -> String {
    if number == 1 { "selection".into() } else { format!("selection-{number}") }
}

impl Reference {
    /// A copy of `hit`, as source `number`.
    pub fn from_hit(number: usize, hit: &Hit, index_version: &str) -> Self {
        let passage = hit.passage.clone();
        let labels: String = passage.earlier_labels().flat_map(|label| [label, "\n\n"]).collect();
        Self {
            number,
            kind: ReferenceKind::Passage,
            chunk_id: passage.id,
            chunk_index: passage.index,
            source_id: passage.document_id,
            source_name: passage.title,
            chapter: passage.chapter,
            section: passage.section,
            pages: passage.pages,
            start: passage.start,
            end: passage.end,
            token_count: passage.token_count,
            score: hit.score,
            url: passage.url,
            snippet: preview(if hit.snippet.is_empty() { &passage.text } else { &hit.snippet }, SNIPPET_CHARS),
            full_text: passage.text,
            opening: labels + passage.blocks.first().map_or("", |block| &block.opening),
            figures: passage.figures.into_iter().map(Into::into).collect(),
            index_version: index_version.into(),
            section_hash: passage.section_hash,
            ..Self::default()
        }
    }

    /// The reader's selection, as source 1.
    pub fn from_selection(text: &str, url: &str, title: &str, section: &str) -> Self {
        Self {
            number: 1,
            kind: ReferenceKind::Selection,
            chunk_id: selection_id(1),
            source_name: title.into(),
            section: section.into(),
            end: text.chars().count() as u32,
            token_count: text.split_whitespace().count() as u32,
            score: 1.0,
            url: safe_link(url),
            snippet: preview(text, SNIPPET_CHARS),
            full_text: text.into(),
            ..Self::default()
        }
    }

    /// The way to the bytes `target` of its text at `url`. Its opening goes along, since that names its tab.
    pub fn destination(&self, url: String, target: Range<usize>) -> Destination {
        let passage = format!("{}{}", self.opening, self.full_text);
        let target = Span::of(&passage, self.opening.len() + target.start..self.opening.len() + target.end);
        Destination { url, passage, target }
    }

    /// The first of `hits` that holds the start of a selection.
    pub fn position_among(&self, hits: &[Hit]) -> Option<usize> {
        // The page shows as formatting what a passage has as Markdown, so only letters and digits are compared.
        let start: String = letters(&self.full_text).chars().take(LOCATING_CHARS).collect();
        hits.iter().position(|hit| !start.is_empty() && letters(&hit.passage.text).contains(&start))
    }

    /// Fills in what is not known of a selection's place, if one of `hits` holds its start.
    pub fn locate(&mut self, hits: &[Hit]) {
        let Some(Hit { passage, .. }) = self.position_among(hits).map(|at| &hits[at]) else { return };
        for (field, found) in [
            (&mut self.url, &passage.url),
            (&mut self.source_id, &passage.document_id),
            (&mut self.source_name, &passage.title),
            (&mut self.chapter, &passage.chapter),
            (&mut self.section, &passage.section),
        ] {
            if field.is_empty() {
                field.clone_from(found);
            }
        }
    }
}
