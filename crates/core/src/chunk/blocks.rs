//! Finds the headings, paragraphs, code blocks, tables and formulas of a document.

use crate::text::trimmed;
use crate::{Document, Heading, Slugger};
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Code,
    Table,
    Math,
    Prose,
    /// With its place among the outline's headings.
    Heading(usize),
}

#[derive(Clone, Debug)]
pub(super) struct Block {
    pub range: Range<usize>,
    pub kind: Kind,
}

pub(super) struct Outline {
    pub blocks: Vec<Block>,
    pub headings: Vec<Heading>,
}

pub(super) fn outline(document: &Document) -> Outline {
    let content = document.content.as_str();
    let mut outline = Outline { blocks: Vec::new(), headings: Vec::new() };
    let mut slugger = Slugger::default();
    let mut fence: Option<(Kind, &str)> = None;
    // The kind of the block that the next line may continue.
    let mut open = None;
    let mut end = 0;
    for line in content.split_inclusive('\n') {
        let start = end;
        end += line.len();
        let Some(range) = trimmed(content, start..end) else {
            open = open.filter(|_| fence.is_some());
            continue;
        };
        let text = &content[range.clone()];
        let heading = match &document.headings {
            Some(given) => given_heading(given, start..end),
            None if fence.is_none() => hash_heading(line, start, &mut slugger),
            None => None,
        };
        let mut closes = false;
        let kind = if let Some(heading) = heading {
            fence = None;
            outline.headings.push(heading);
            Kind::Heading(outline.headings.len() - 1)
        } else if let Some((kind, mark)) = fence {
            closes = closes_fence(text, kind, mark);
            kind
        } else if let Some((kind, mark)) = opening_fence(text) {
            (fence, open) = (Some((kind, mark)), None);
            closes = kind == Kind::Math && text[mark.len()..].contains(mark);
            kind
        } else if text.starts_with('|') {
            Kind::Table
        } else {
            Kind::Prose
        };
        match outline.blocks.last_mut() {
            Some(block) if open == Some(kind) => block.range.end = range.end,
            _ => outline.blocks.push(Block { range, kind }),
        }
        open = Some(kind);
        if closes {
            (fence, open) = (None, None);
        }
    }
    outline
}

fn given_heading(headings: &[Heading], line: Range<usize>) -> Option<Heading> {
    let next = headings.partition_point(|heading| heading.offset < line.start);
    headings.get(next).filter(|heading| line.contains(&heading.offset)).cloned()
}

fn hash_heading(line: &str, offset: usize, slugger: &mut Slugger) -> Option<Heading> {
    let line = line.trim_start_matches(['\u{FEFF}', '\u{C}']);
    let rest = line.trim_start_matches('#');
    let level = u8::try_from(line.len() - rest.len()).ok().filter(|level| (1..=6).contains(level))?;
    let title = rest.strip_prefix([' ', '\t'])?.trim();
    let (title, anchor) = match title.strip_suffix('}').and_then(|title| title.rsplit_once("{#")) {
        Some((title, anchor)) => (title.trim_end(), anchor.to_owned()),
        None => (title, slugger.slug(title)),
    };
    (!title.is_empty()).then(|| Heading { offset, level, title: title.to_owned(), anchor })
}

fn opening_fence(line: &str) -> Option<(Kind, &str)> {
    if line.starts_with("$$") {
        return Some((Kind::Math, "$$"));
    }
    let mark = line.chars().next().filter(|c| matches!(c, '`' | '~'))?;
    let info = line.trim_start_matches(mark);
    let length = line.len() - info.len();
    (length >= 3 && !info.contains('`')).then(|| (Kind::Code, &line[..length]))
}

fn closes_fence(line: &str, kind: Kind, mark: &str) -> bool {
    match kind {
        Kind::Math => line.contains(mark),
        _ => line.starts_with(mark) && line.bytes().all(|byte| mark.as_bytes().contains(&byte)),
    }
}
