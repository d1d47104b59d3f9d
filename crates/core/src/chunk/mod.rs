//! Cuts a document into passages: at headings, then paragraphs, sentences and words.

mod blocks;
mod pack;
mod split;

use crate::passage::{BLOCK_KEYS, passage_id};
use crate::{ChunkOptions, Document, Heading, PageRange, Passage};
use blocks::{Block, Kind, Outline};
use std::ops::Range;
use unicode_segmentation::UnicodeSegmentation;

const PAGE_BREAK: char = '\u{C}';

/// The passages of a document, in order. All of its text is in them, as `text`, `title` or `section`.
pub fn chunk(document: &Document, options: &ChunkOptions) -> Vec<Passage> {
    let content = document.content.as_str();
    let outline = blocks::outline(document);
    let first_heading = outline.headings.first().map(|heading| heading.title.as_str());
    let title = if document.title.is_empty() { first_heading.unwrap_or(&document.id) } else { &document.title };
    let is_title = |heading: usize| heading == 0 && first_heading == Some(title);
    let ranges = pack::Packer::new(content, options).pack(&outline.blocks, is_title);

    let has_pages = content.contains(PAGE_BREAK);
    let mut cursor = Cursor { content, byte: 0, character: 0, page: 1 };
    let mut trail = Trail { outline: &outline, next_block: 0, headings: Vec::new() };
    let mut passages = Vec::new();
    for (index, range) in (0..).zip(ranges) {
        let text = &content[range.clone()];
        let blocks = blocks_in(&outline, &range);
        let body_start = blocks.iter().find(|block| !matches!(block.kind, Kind::Heading(_)));
        let body_start = body_start.map_or(range.end, |block| block.range.start.max(range.start));
        trail.advance_to(body_start);
        let section = trail.headings.last().map(|&heading| &outline.headings[heading]);
        let (start, first) = cursor.move_to(range.start);
        let (end, last) = cursor.move_to(range.end);
        let mut metadata = document.metadata.clone();
        for (key, kind) in BLOCK_KEYS.into_iter().zip([Kind::Code, Kind::Table, Kind::Math]) {
            if blocks
                .iter()
                .any(|block| block.kind == kind || (kind == Kind::Math && has_inline_math(content, block, &range)))
            {
                metadata.insert(key.to_owned(), "true".to_owned());
            }
        }
        passages.push(Passage {
            id: passage_id(&document.id, index),
            document_id: document.id.clone(),
            path: document.path_or_id().to_owned(),
            title: title.to_owned(),
            chapter: if document.chapter.is_empty() { title } else { &document.chapter }.to_owned(),
            section: section.map_or(title, |heading| &heading.title).to_owned(),
            index,
            start,
            end,
            token_count: text.unicode_words().count().max(1) as u32,
            pages: has_pages.then_some(PageRange { first, last }),
            // Generators differ on whether a page's title has an anchor, and the top of the page needs none.
            url: document.link_to(section.filter(|h| h.level > 1 || h.title != title).map_or("", |h| &h.anchor)),
            text: text.to_owned(),
            blocks: Vec::new(),
            tags: document.tags.clone(),
            metadata,
            trail: trail
                .headings
                .iter()
                .filter(|&&h| !is_title(h))
                .map(|&h| outline.headings[h].title.clone())
                .collect(),
            inner_headings: inner_headings(&outline, blocks, body_start, range.start),
        });
    }
    passages
}

fn blocks_in<'a>(outline: &'a Outline, range: &Range<usize>) -> &'a [Block] {
    let first = outline.blocks.partition_point(|block| block.range.end <= range.start);
    let past_last = outline.blocks.partition_point(|block| block.range.start < range.end);
    &outline.blocks[first..past_last]
}

fn inner_headings(outline: &Outline, blocks: &[Block], body_start: usize, text_start: usize) -> Vec<Heading> {
    let heading = |block: &Block| match block.kind {
        Kind::Heading(heading) if block.range.start > body_start => {
            Some(Heading { offset: block.range.start - text_start, ..outline.headings[heading].clone() })
        }
        _ => None,
    };
    blocks.iter().filter_map(heading).collect()
}

/// Prices also come between dollar signs, but with a space before the second.
fn has_inline_math(content: &str, block: &Block, within: &Range<usize>) -> bool {
    let text = &content[block.range.start.max(within.start)..block.range.end.min(within.end)];
    let parts: Vec<&str> = text.split('$').collect();
    let is_formula = |part: &&str| !part.is_empty() && part.trim() == *part && !part.contains('`');
    block.kind != Kind::Code && parts[..parts.len() - 1].iter().skip(1).step_by(2).any(is_formula)
}

/// The headings that enclose a place in the document, outermost first.
struct Trail<'a> {
    outline: &'a Outline,
    next_block: usize,
    headings: Vec<usize>,
}

impl Trail<'_> {
    fn advance_to(&mut self, byte: usize) {
        while let Some(block) = self.outline.blocks.get(self.next_block).filter(|block| block.range.start < byte) {
            if let Kind::Heading(heading) = block.kind {
                let all = &self.outline.headings;
                self.headings.retain(|&outer| all[outer].level < all[heading].level);
                self.headings.push(heading);
            }
            self.next_block += 1;
        }
    }
}

/// Turns byte offsets into character offsets and page numbers, without counting from the start each time.
struct Cursor<'a> {
    content: &'a str,
    byte: usize,
    character: u32,
    page: u32,
}

impl Cursor<'_> {
    fn move_to(&mut self, byte: usize) -> (u32, u32) {
        let step = if byte < self.byte { -1 } else { 1 };
        for c in self.content[self.byte.min(byte)..self.byte.max(byte)].chars() {
            self.character = self.character.wrapping_add_signed(step);
            self.page = self.page.wrapping_add_signed(if c == PAGE_BREAK { step } else { 0 });
        }
        self.byte = byte;
        (self.character, self.page)
    }
}
