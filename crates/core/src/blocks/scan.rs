//! Finds the paragraphs, lists, code, tables, formulas and headings of Markdown.

use askbook_protocol::BlockKind;
use askbook_text::sentence::trimmed;
use std::ops::Range;

/// A block of a whole text, before that is cut into passages.
#[derive(Clone, Debug)]
pub(crate) struct RawBlock {
    /// In bytes, without the white space around it.
    pub range: Range<usize>,
    pub kind: BlockKind,
    /// Its fence is never closed.
    pub is_open: bool,
}

/// `is_heading` is asked about each line that is not blank, and is told whether a fence is open there.
pub(crate) fn scan(content: &str, is_heading: &mut dyn FnMut(Range<usize>, bool) -> bool) -> Vec<RawBlock> {
    let mut raw_blocks: Vec<RawBlock> = Vec::new();
    let mut fence: Option<&str> = None;
    // The kind of the block that the next line may continue.
    let mut open = None;
    let mut end = 0;
    for line in content.split_inclusive('\n') {
        let start = end;
        end += line.len();
        let Some(range) = trimmed(content, start..end) else {
            if !fence.zip(raw_blocks.last()).is_some_and(|(mark, last)| spans_blank(&content[last.range.clone()], mark))
            {
                (fence, open) = (None, None);
            }
            continue;
        };
        let text = content[range.clone()].trim_start_matches('\u{FEFF}');
        let kind = if is_heading(start..end, fence.is_some()) {
            (fence, open) = (None, None);
            BlockKind::Heading
        } else if let Some((mark, kind)) = fence.zip(open) {
            if closes_fence(text, mark) {
                fence = None;
            }
            kind
        } else if let Some(mark) = code_fence(text) {
            (fence, open) = (Some(mark), None);
            BlockKind::Code
        } else if let Some(is_whole) = formula_start(text) {
            (fence, open) = ((!is_whole).then_some("$$"), None);
            BlockKind::Formula
        } else if text.starts_with('|') {
            BlockKind::Table
        } else if bullet_length(text).is_some() || open == Some(BlockKind::List) {
            BlockKind::List
        } else {
            BlockKind::Prose
        };
        let is_open = fence.is_some();
        match raw_blocks.last_mut() {
            Some(last) if open == Some(kind) => (last.range.end, last.is_open) = (range.end, is_open),
            _ => raw_blocks.push(RawBlock { range, kind, is_open }),
        }
        open = Some(kind);
    }
    raw_blocks
}

/// Blank lines may part the items of one list. `may_join` is asked about the first bytes of two such parts.
pub(crate) fn join_lists(raw_blocks: &mut Vec<RawBlock>, may_join: &dyn Fn(usize, usize) -> bool) {
    raw_blocks.dedup_by(|next, list| {
        let joins = list.kind == BlockKind::List
            && next.kind == BlockKind::List
            && may_join(list.range.start, next.range.start);
        if joins {
            list.range.end = next.range.end;
        }
        joins
    });
}

/// The length of a list item's bullet or number, with its indentation and the space after it.
pub fn bullet_length(line: &str) -> Option<usize> {
    let item = line.trim_start_matches([' ', '\t']);
    let after_digits = item.trim_start_matches(|c: char| c.is_ascii_digit());
    let marks: &[char] = if after_digits.len() == item.len() { &['-', '*', '+'] } else { &['.', ')'] };
    let text = after_digits.strip_prefix(marks)?.strip_prefix(' ')?;
    (item.len() - after_digits.len() < 4).then_some(line.len() - text.len())
}

/// The level and the text of a line such as `## Wheels`.
pub(crate) fn hash_heading(line: &str) -> Option<(u8, &str)> {
    let line = line.trim_start_matches(['\u{FEFF}', '\u{C}']);
    let rest = line.trim_start_matches('#');
    let level = u8::try_from(line.len() - rest.len()).ok().filter(|level| (1..=6).contains(level))?;
    Some((level, rest.strip_prefix([' ', '\t'])?.trim())).filter(|(_, title)| !title.is_empty())
}

/// The backticks or tildes with which a trimmed line opens or closes code.
pub(super) fn code_fence(line: &str) -> Option<&str> {
    let mark = line.chars().next().filter(|c| matches!(c, '`' | '~'))?;
    let info = line.trim_start_matches(mark);
    let length = line.len() - info.len();
    (length >= 3 && (mark == '~' || !info.contains('`'))).then(|| &line[..length])
}

/// If a formula starts on this line, whether it also ends there. One that words follow is part of a sentence.
fn formula_start(line: &str) -> Option<bool> {
    match line.strip_prefix("$$")?.split_once("$$") {
        Some((_, after)) => after.is_empty().then_some(true),
        None => Some(false),
    }
}

/// Whether a fenced block goes on after a blank line. A stray `$$` must not make a formula of the rest of the page.
fn spans_blank(block: &str, mark: &str) -> bool {
    mark != "$$" || block.starts_with("$$\n") || block.starts_with("$$\r\n")
}

fn closes_fence(line: &str, mark: &str) -> bool {
    match mark {
        "$$" => line.contains(mark),
        _ => line.starts_with(mark) && code_fence(line) == Some(line),
    }
}
