//! Cuts a document into passages: at headings, then paragraphs, sentences and words.

mod cursor;
mod edges;
mod layout;
mod opening;
mod pack;
mod scopes;
mod split;

use crate::blocks::{RawBlock, block_ranges, join_lists, overlapping, record};
use crate::passage::{SharedLabels, passage_id};
use askbook_protocol::{Block, BlockKind, ChunkOptions, Document, Heading, PageRange, Passage, shorten};
pub(crate) use cursor::Cursor;
pub(crate) use layout::Layout;
use layout::page_anchor;
use scopes::Scopes;
use std::ops::Range;
use unicode_segmentation::UnicodeSegmentation;

const MAX_PAGE_LABEL_CHARS: usize = 20;

/// The passages of a document, in order. All of its text is in them, as `text`, `title` or `section`.
pub fn chunk(document: &Document, options: &ChunkOptions) -> Vec<Passage> {
    let content = document.content.as_str();
    let mut layout = Layout::new(document);
    let ranges = pack::Packer::new(content, &layout, options).pack();
    join_lists(&mut layout.raw_blocks, &|one, other| layout.scopes.are_same(one, other));

    let mut cursor = Cursor::new(content);
    let mut trail = Trail { scopes: &layout.scopes, ahead: &layout.headings, headings: Vec::new() };
    let labels = SharedLabels::new(document.tags.clone(), document.metadata.clone());
    let mut passages = Vec::new();
    for (index, range) in (0..).zip(ranges.iter().cloned()) {
        let text = &content[range.clone()];
        let raw_blocks = &layout.raw_blocks[overlapping(&layout.raw_blocks, &range)];
        let body = raw_blocks.iter().find(|raw_block| raw_block.kind != BlockKind::Heading);
        let body_start = body.map_or(range.end, |raw_block| raw_block.range.start.max(range.start));
        trail.advance_to(body_start);
        let section = trail.headings.last();
        let (start, end) = (cursor.move_to(range.start), cursor.move_to(range.end));
        passages.push(Passage {
            id: passage_id(&document.id, index),
            document_id: document.id.clone(),
            path: document.path_or_id().to_owned(),
            title: layout.title.clone(),
            chapter: layout.chapter.clone(),
            section: section.map_or(&layout.title, |heading| &heading.title).clone(),
            index,
            start: start.character,
            end: end.character,
            token_count: text.unicode_words().count().max(1) as u32,
            pages: layout.has_pages.then(|| pages(start.page, end.page, &document.annotations.page_labels)),
            url: if layout.links_to_pages {
                document.link_to(&page_anchor(start.page))
            } else {
                document.link_to(section.map_or("", |heading| layout.anchor(heading)))
            },
            text: text.to_owned(),
            blocks: blocks(content, &layout, &range),
            figures: Vec::new(),
            tags: labels.tags.clone(),
            metadata: labels.metadata_with(block_flags(content, raw_blocks, &range)),
            trail: trail.headings.iter().filter(|h| !layout.is_title(h.offset)).map(|h| h.title.clone()).collect(),
            inner_headings: inner_headings(&layout.headings, body_start, &range),
            section_hash: None,
        });
    }
    for (byte, figure) in &document.annotations.figures {
        let at = ranges.partition_point(|range| range.end < *byte).min(ranges.len().saturating_sub(1));
        if let Some(passage) = passages.get_mut(at) {
            passage.figures.push(figure.clone());
        }
    }
    passages
}

fn pages(first: u32, last: u32, labels: &[String]) -> PageRange {
    let label = |page: u32| labels.get(page as usize - 1).map(|label| shorten(label, MAX_PAGE_LABEL_CHARS));
    PageRange { first, last, labels: label(first).zip(label(last)).map(Into::into) }
}

/// As [`crate::passage::block_flags`].
fn block_flags(content: &str, raw_blocks: &[RawBlock], range: &Range<usize>) -> u8 {
    let flags = |raw_block: &RawBlock| {
        let has_math = raw_block.kind == BlockKind::Formula || has_inline_math(content, raw_block, range);
        u8::from(raw_block.kind == BlockKind::Code)
            | u8::from(raw_block.kind == BlockKind::Table) << 1
            | u8::from(has_math) << 2
    };
    raw_blocks.iter().fold(0, |all, raw_block| all | flags(raw_block))
}

fn blocks(content: &str, Layout { raw_blocks, scopes, .. }: &Layout, range: &Range<usize>) -> Vec<Block> {
    let within = overlapping(raw_blocks, range);
    let mut blocks = record(content, &raw_blocks[within.clone()], range);
    for (bytes, block) in block_ranges(&content[range.clone()], &blocks).into_iter().flatten().zip(&mut blocks) {
        block.scopes = scopes.at(range.start + bytes.start).map(|(_, scope)| scope.clone()).collect();
    }
    if let Some(first) = blocks.first_mut()
        && let Some(opening) = opening::opening(content, &raw_blocks[..=within.start], range.start)
    {
        first.opening = opening;
    }
    blocks
}

fn inner_headings(headings: &[Heading], body_start: usize, range: &Range<usize>) -> Vec<Heading> {
    let later = &headings[headings.partition_point(|heading| heading.offset <= body_start)..];
    let inner = later.iter().take_while(|heading| heading.offset < range.end);
    inner.map(|heading| Heading { offset: heading.offset - range.start, ..heading.clone() }).collect()
}

/// Prices also come between dollar signs, but with a space before the second.
fn has_inline_math(content: &str, raw_block: &RawBlock, within: &Range<usize>) -> bool {
    let text = content[raw_block.range.start.max(within.start)..raw_block.range.end.min(within.end)].replace("$$", "$");
    let parts: Vec<&str> = text.split('$').collect();
    let is_formula = |part: &&str| !part.is_empty() && part.trim() == *part && !part.contains('`');
    raw_block.kind != BlockKind::Code && parts[..parts.len() - 1].iter().skip(1).step_by(2).any(is_formula)
}

/// The headings that enclose a place in the document, outermost first.
struct Trail<'a> {
    scopes: &'a Scopes,
    ahead: &'a [Heading],
    headings: Vec<&'a Heading>,
}

impl Trail<'_> {
    fn advance_to(&mut self, byte: usize) {
        while let Some((heading, rest)) = self.ahead.split_first().filter(|(heading, _)| heading.offset < byte) {
            // One inside a tab or an aside closes no section around that.
            let is_outside = |outer: &Heading| self.scopes.end_at(outer.offset) > self.scopes.end_at(heading.offset);
            self.headings.retain(|outer| outer.level < heading.level || is_outside(outer));
            self.headings.push(heading);
            self.ahead = rest;
        }
        self.headings.retain(|heading| self.scopes.end_at(heading.offset) > byte);
    }
}
