//! Cuts a long result into parts that a model takes one call at a time.

use askbook_core::{chunk, scan_blocks};
use askbook_protocol::{BlockKind, ChunkOptions, Document, Passage, Problem};

/// Parts are filled to this length. A block of code, a table or a list may run on to twice as much.
pub const PART_CHARS: usize = 10_000;

/// A passage as Markdown that stands alone: with the fence, header or lead-in that its neighbours have.
pub fn standing_alone(Passage { text, blocks, .. }: &Passage) -> String {
    let (first, last) = (blocks.first().map(|it| &*it.opening), blocks.last().map(|it| &*it.closing));
    [first.unwrap_or_default(), text, last.unwrap_or_default()].concat()
}

/// Part `number` of `text`, which is the first by default, and how to get the next from `tool`.
pub fn part(text: String, number: Option<usize>, tool: &str) -> Result<String, Problem> {
    // With no headings of its own, the chunker keeps theirs in the text and does not start a passage at each.
    let document = Document { headings: Some(Vec::new()), ..Document::new("", text) };
    let parts = chunk(&document, &ChunkOptions { max_chars: 2 * PART_CHARS, min_chars: 0, ..ChunkOptions::default() });
    let (number, count) = (number.unwrap_or(1).max(1), parts.len());
    if count == 0 {
        return Ok("(It has no text.)".into());
    }
    let Some(text) = parts.get(number - 1).map(standing_alone) else {
        return Err(Problem::new("part_not_found", format!("There is no part {number}. The last is part {count}.")));
    };
    if count == 1 {
        return Ok(text);
    }
    let Document { content, .. } = &document;
    let start = content.char_indices().nth(parts[number - 1].start as usize).map_or(0, |(byte, _)| byte);
    let heading = scan_blocks(&content[..start]).into_iter().rfind(|(_, kind)| *kind == BlockKind::Heading);
    let under =
        heading.map(|(bytes, _)| format!(" It goes on under \"{}\".", content[bytes].trim_start_matches(['#', ' '])));
    let end = match number < count {
        true => format!("For the next part, call {tool} again with part: {}.", number + 1),
        false => "This was the last part.".into(),
    };
    Ok(format!("[Part {number} of {count}.{}]\n\n{text}\n\n[{end}]", under.unwrap_or_default()))
}
