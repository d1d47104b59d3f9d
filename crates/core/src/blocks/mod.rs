//! The structure of a text. The chunker records it in each passage, and whoever needs it asks here.

mod record;
mod scan;

pub(crate) use record::{overlapping, record};
pub use scan::bullet_length;
pub(crate) use scan::{RawBlock, hash_heading, join_lists, scan};

use askbook_protocol::{Block, BlockKind};
use scan::code_fence;
use std::ops::Range;

/// The bytes of `text` that each block takes. `None` unless the blocks are in order and hold all but its white space.
pub fn block_ranges(text: &str, blocks: &[Block]) -> Option<Vec<Range<usize>>> {
    let (mut rest, mut character) = (text.chars(), 0);
    let mut byte_at = |to: u32| {
        for _ in 0..to.checked_sub(std::mem::replace(&mut character, to))? {
            rest.next()?;
        }
        Some(text.len() - rest.as_str().len())
    };
    let is_blank = |gap: &str| gap.trim().is_empty();
    let (mut ranges, mut end) = (Vec::new(), 0);
    for block in blocks {
        let start = byte_at(block.start).filter(|&start| is_blank(&text[end..start]))?;
        end = byte_at(block.end)?;
        ranges.push(start..end);
    }
    is_blank(&text[end..]).then_some(ranges)
}

/// The blocks of `text`, each with its bytes. They are the `recorded` ones if those fit, and are otherwise found
/// anew, as they must be for a selection, a retriever's hit or a passage of format 1.
pub fn blocks_of(text: &str, recorded: &[Block]) -> Vec<(Range<usize>, Block)> {
    let blocks = if block_ranges(text, recorded).is_some() { recorded.to_vec() } else { recognise(text) };
    block_ranges(text, &blocks).unwrap_or_default().into_iter().zip(blocks).collect()
}

/// The kind and the bytes of each block of a text that starts outside code. A block has its first line's indentation.
pub fn scan_blocks(text: &str) -> Vec<(Range<usize>, BlockKind)> {
    let indented = |range: Range<usize>| text[..range.start].trim_end_matches([' ', '\t']).len()..range.end;
    scan_markdown(text).into_iter().map(|block| (indented(block.range), block.kind)).collect()
}

fn scan_markdown(text: &str) -> Vec<RawBlock> {
    scan(text, &mut |line, is_fenced| !is_fenced && hash_heading(&text[line]).is_some())
}

fn recognise(text: &str) -> Vec<Block> {
    let content = unopened_fence(text).map_or_else(|| text.to_owned(), |mark| format!("{mark}\n{text}"));
    let mut raw_blocks = scan_markdown(&content);
    join_lists(&mut raw_blocks, &|_, _| true);
    record(&content, &raw_blocks, &(content.len() - text.len()..content.len()))
}

/// A text may begin inside code. Its first fence is then bare, and comes between a line of code and a blank one.
fn unopened_fence(text: &str) -> Option<&str> {
    let (mut lines, mut previous) = (text.split('\n').map(str::trim), "");
    while let Some(line) = lines.next() {
        if let Some(mark) = code_fence(line) {
            return (mark == line && !previous.is_empty() && lines.next().is_none_or(str::is_empty)).then_some(mark);
        }
        previous = line;
    }
    None
}
