//! What a passage that starts inside a table or a list needs before it, in order to stand alone.

use super::split::{head, tail};
use crate::blocks::{RawBlock, bullet_length};
use askbook_protocol::{BlockKind, one_line, shorten};
use askbook_text::sentence::sentences;

/// An opening is copied into every passage of its block, so each of its parts has a bound.
const MAX_HEADER_CHARS: usize = 600;
const MAX_LEAD_IN_CHARS: usize = 300;
const MAX_COLUMNS: usize = 60;
const MAX_BULLET_BYTES: usize = 40;
/// How many blocks back a list that code or paragraphs interrupt is followed to its start.
const MAX_INTERRUPTIONS: usize = 64;

/// The opening for a passage that starts at the byte `start`, in the last of `raw_blocks`. Fences have theirs already.
pub(super) fn opening(content: &str, raw_blocks: &[RawBlock], start: usize) -> Option<String> {
    let RawBlock { range, kind, .. } = raw_blocks.last()?;
    let before = &content[range.start..start.max(range.start)];
    match kind {
        BlockKind::Table if !before.is_empty() => {
            Some(header(&content[range.clone()], before.len()).unwrap_or_default() + &earlier_cells(tail(before)))
        }
        BlockKind::List => {
            let lead_in = lead_in(content, raw_blocks).map_or_else(String::new, |sentence| sentence + "\n\n");
            Some(lead_in + &earlier_bullet(content, range.start + before.len()))
        }
        _ => None,
    }
}

/// The lines of a table's header and rule that lie in its first `before` bytes.
fn header(table: &str, before: usize) -> Option<String> {
    let mut lines = head(table).split_inclusive('\n');
    let (names, rule) = (lines.next()?, lines.next()?);
    let is_rule = rule.contains('-') && rule.trim().chars().all(|c| "|-: ".contains(c));
    let cells = cells(names.trim().trim_start_matches('|'));
    let cells = cells.strip_suffix(&[""]).unwrap_or(&cells);
    if !is_rule || before < names.len() || cells.is_empty() || cells.len() > MAX_COLUMNS {
        return None;
    }
    let fits = names.chars().count() <= MAX_HEADER_CHARS;
    let width = if fits { MAX_HEADER_CHARS } else { MAX_HEADER_CHARS / cells.len() };
    let header = cells.iter().fold("|".to_owned(), |row, cell| row + " " + &shorten(cell.trim(), width) + " |") + "\n";
    Some(if before < names.len() + rule.len() { header } else { header + "|" + &" --- |".repeat(cells.len()) + "\n" })
}

/// The text between the bars of a row. A bar after a backslash is text.
fn cells(row: &str) -> Vec<&str> {
    let mut previous = ' ';
    row.split(|c| std::mem::replace(&mut previous, c) != '\\' && c == '|').collect()
}

/// If a row is cut, empty cells that keep the rest of it under the right headings.
fn earlier_cells(before: &str) -> String {
    match before.rsplit('\n').next().unwrap_or_default().trim() {
        "" => String::new(),
        row => "| ".repeat((cells(row).len() - 1).clamp(1, MAX_COLUMNS)) + "… ",
    }
}

/// The indentation of the item that starts at `start`, or the bullet of the one that is cut there.
fn earlier_bullet(content: &str, start: usize) -> String {
    let before = tail(&content[..start]);
    let indentation = before.rsplit('\n').next().unwrap_or_default();
    if indentation.trim().is_empty() && bullet_length(head(&content[start..]).trim_start()).is_some() {
        return " ".repeat(indentation.len().min(MAX_BULLET_BYTES));
    }
    let bullet = before.rsplit('\n').find_map(|line| Some(&line[..bullet_length(line)?]));
    format!("{}… ", bullet.filter(|bullet| bullet.len() <= MAX_BULLET_BYTES).unwrap_or("- "))
}

/// The sentence before the first item of the list that ends `raw_blocks`.
fn lead_in(content: &str, raw_blocks: &[RawBlock]) -> Option<String> {
    let section = raw_blocks.windows(2).rev().take_while(|pair| pair[1].kind != BlockKind::Heading);
    let mut lists = section.take(MAX_INTERRUPTIONS).filter(|pair| pair[1].kind == BlockKind::List);
    let paragraph = &lists.find(|pair| !resumes_list(content, pair[1].range.start))?[0];
    if paragraph.kind != BlockKind::Prose {
        return None;
    }
    let text = tail(&content[paragraph.range.clone()]);
    let sentence = one_line(&text[sentences(text).pop()?]);
    // The end of a long sentence is what leads to the list.
    Some(match sentence.char_indices().nth_back(MAX_LEAD_IN_CHARS) {
        Some((cut, _)) => format!("…{}", sentence[cut..].split_once(' ').map_or(&sentence[cut..], |(_, rest)| rest)),
        None => sentence,
    })
}

/// Whether the item at `start` is nested, or has a number past the first.
fn resumes_list(content: &str, start: usize) -> bool {
    let number = content[start..].split(|c: char| !c.is_ascii_digit()).next().unwrap_or_default();
    content[..start].ends_with([' ', '\t']) || number.parse().is_ok_and(|number: u32| number > 1)
}
