//! What is known of a document before it is cut: its title, blocks and headings, and how to link to them.

use super::cursor::{Cursor, PAGE_BREAK};
use super::scopes::Scopes;
use crate::Slugger;
use crate::blocks::{RawBlock, hash_heading, scan};
use askbook_protocol::{Document, Heading, shorten};
use std::ops::Range;

/// Titles and headings are copied into every passage under them. A longer title is cut, and a longer heading is prose.
const MAX_HEADING_CHARS: usize = 500;

pub(crate) struct Layout {
    pub title: String,
    pub chapter: String,
    pub(super) raw_blocks: Vec<RawBlock>,
    /// Each has the offset of its block, and the anchor that links use.
    pub headings: Vec<Heading>,
    pub(super) scopes: Scopes,
    pub(super) has_pages: bool,
    /// The document is a PDF, whose viewers know pages but no anchors.
    pub(super) links_to_pages: bool,
}

impl Layout {
    pub(crate) fn new(document: &Document) -> Self {
        let content = document.content.as_str();
        let (raw_blocks, mut headings) = blocks_and_headings(document);
        let or =
            |given: &str, default: &str| shorten(if given.is_empty() { default } else { given }, MAX_HEADING_CHARS);
        let title = or(&document.title, headings.first().map_or(&document.id, |heading| &heading.title));
        let has_pages = content.contains(PAGE_BREAK);
        let links_to_pages = has_pages && is_pdf(&document.url);
        if links_to_pages {
            let mut cursor = Cursor::new(content);
            for heading in &mut headings {
                heading.anchor = page_anchor(cursor.move_to(heading.offset).page);
            }
        }
        let scopes = Scopes::new(&document.annotations.scopes);
        Self { chapter: or(&document.chapter, &title), title, raw_blocks, headings, scopes, has_pages, links_to_pages }
    }

    /// Whether the heading at this byte is the one that repeats the document's title.
    pub(crate) fn is_title(&self, offset: usize) -> bool {
        self.headings.first().is_some_and(|first| first.offset == offset && first.title == self.title)
    }

    /// Generators differ on whether a page's title has an anchor, and the top of the page needs none.
    pub(crate) fn anchor<'a>(&self, heading: &'a Heading) -> &'a str {
        if heading.level == 1 && heading.title == self.title { "" } else { &heading.anchor }
    }
}

/// The fragment that opens a PDF at `page`.
pub(super) fn page_anchor(page: u32) -> String {
    format!("page={page}")
}

fn is_pdf(url: &str) -> bool {
    let path = url.split(['?', '#']).next().unwrap_or_default();
    path.rsplit_once('.').is_some_and(|(_, extension)| extension.eq_ignore_ascii_case("pdf"))
}

fn blocks_and_headings(document: &Document) -> (Vec<RawBlock>, Vec<Heading>) {
    let (mut headings, mut slugger) = (Vec::new(), Slugger::default());
    let is_short = |text: &str| text.chars().nth(MAX_HEADING_CHARS).is_none();
    let raw_blocks = scan(&document.content, &mut |bytes, is_fenced| {
        let line = &document.content[bytes.clone()];
        let heading = match &document.headings {
            Some(given) => given_heading(given, &bytes),
            None if is_fenced => None,
            None => written_heading(line, &mut slugger),
        };
        let heading = heading.filter(|heading| is_short(&heading.title) && is_short(&heading.anchor));
        let offset = bytes.end - line.trim_start().len();
        heading.map(|heading| headings.push(Heading { offset, ..heading })).is_some()
    });
    (raw_blocks, headings)
}

fn given_heading(headings: &[Heading], line: &Range<usize>) -> Option<Heading> {
    let next = headings.partition_point(|heading| heading.offset < line.start);
    headings.get(next).filter(|heading| line.contains(&heading.offset)).cloned()
}

fn written_heading(line: &str, slugger: &mut Slugger) -> Option<Heading> {
    let (level, title) = hash_heading(line)?;
    let (title, anchor) = match title.strip_suffix('}').and_then(|title| title.rsplit_once("{#")) {
        Some((title, anchor)) => (title.trim_end(), anchor.to_owned()),
        None => (title, slugger.slug(title)),
    };
    (!title.is_empty()).then(|| Heading { offset: 0, level, title: title.to_owned(), anchor })
}
