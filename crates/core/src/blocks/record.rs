//! Describes the blocks that lie in one part of a text.

use super::scan::{RawBlock, code_fence};
use askbook_protocol::{Block, BlockKind};
use askbook_text::sentence::trimmed;
use std::ops::Range;

/// Every passage of a long code block repeats this much of its first line.
const MAX_FENCE_CHARS: usize = 400;

/// Those of `raw_blocks` that reach into `range`.
pub(crate) fn overlapping(raw_blocks: &[RawBlock], range: &Range<usize>) -> Range<usize> {
    raw_blocks.partition_point(|raw_block| raw_block.range.end <= range.start)
        ..raw_blocks.partition_point(|raw_block| raw_block.range.start < range.end)
}

/// The blocks of `content[range]`, with the fences that they lack. Each of `raw_blocks` must reach into the range.
pub(crate) fn record(content: &str, raw_blocks: &[RawBlock], range: &Range<usize>) -> Vec<Block> {
    let (mut byte, mut character) = (range.start, 0);
    let mut character_at = |to: usize| {
        character += content[std::mem::replace(&mut byte, to)..to].chars().count() as u32;
        character
    };
    let mut blocks = Vec::new();
    for &RawBlock { range: ref whole, kind, is_open } in raw_blocks {
        let from = whole.start.max(range.start);
        let Some(part) = trimmed(content, from..whole.end.min(range.end)) else { continue };
        // Code that is continued keeps the indentation of its first line.
        let start = character_at(if kind == BlockKind::Code { from } else { part.start });
        let mut block = Block { kind, start, end: character_at(part.end), ..Block::default() };
        if let Some((line, mark)) = fence(&content[whole.clone()], kind) {
            let info = &line[mark.len()..];
            (block.language, block.title) = (language(info).into(), title(info).into());
            if from > whole.start {
                block.opening = format!("{line}\n");
            }
            if is_open || part.end < whole.end {
                block.closing = format!("\n{mark}");
            }
        }
        blocks.push(block);
    }
    blocks
}

/// The line that opens a fenced block, and the mark that closes it.
fn fence(block: &str, kind: BlockKind) -> Option<(&str, &str)> {
    match kind {
        BlockKind::Formula => Some(("$$", "$$")),
        BlockKind::Code => {
            let block = block.trim_start_matches('\u{FEFF}');
            let end = block.char_indices().take(MAX_FENCE_CHARS).take_while(|&(_, c)| c != '\n').last();
            let line = block[..end.map_or(0, |(at, c)| at + c.len_utf8())].trim_end();
            Some((line, code_fence(line)?))
        }
        _ => None,
    }
}

/// `rust` of `rust,ignore`, `js` of `js{1,3}` and `r` of `{r setup}`.
fn language(info: &str) -> &str {
    let info = info.trim_start_matches([' ', '{', '.']);
    let rest = info.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "+#-_".contains(c));
    let word = &info[..info.len() - rest.len()];
    if rest.starts_with('=') || !word.starts_with(char::is_alphabetic) { "" } else { word }
}

fn title(info: &str) -> &str {
    let value = info.split_once("title=").map_or("", |(_, value)| value);
    let (value, end) = match value.chars().next() {
        Some(quote @ ('"' | '\'')) => (&value[1..], quote),
        _ => (value, ' '),
    };
    value.split(end).next().unwrap_or_default()
}
