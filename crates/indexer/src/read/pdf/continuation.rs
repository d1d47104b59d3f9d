//! Mends the sentences that the end of a column or a page has cut.

use askbook_text::sentence::sentences;

use super::hyphens::Vocabulary;
use super::lines::{Line, ends_sentence, is_numbered};
use super::paragraphs::{Block, Kind};

/// A line of this many ems would fill a column.
const FULL_LINE: f64 = 18.0;
/// "Table 1." opens a caption, while "Windows 10." may close a sentence.
const CAPTION_NAMES: [&str; 4] = ["Figure", "Fig.", "Table", "Listing"];

/// Moves the rest of each such sentence back to its start. What follows it stays on its own page, so links stay true.
pub fn join_sentences(blocks: &mut [Block<'_>], vocabulary: &Vocabulary) {
    // Paragraphs that may go on, largest type first: footnotes in between do not end the body's.
    let mut open: Vec<Open> = Vec::new();
    for at in 0..blocks.len() {
        let block = &blocks[at];
        if is_aside(block) {
            open.iter_mut().for_each(|it| it.is_interrupted |= !block.lines[0].is_marginal && !block.lines[0].is_note);
            continue;
        }
        if block.kind != Kind::Paragraph {
            open.clear();
            continue;
        }
        let size = block.lines[0].size;
        let mut same_type = None;
        while let Some(last) = open.pop_if(|it| it.size < 1.04 * size) {
            same_type = (last.size > 0.96 * size).then_some(last);
        }
        let mut start = at;
        if let Some(before) =
            same_type.filter(|it| goes_on(&blocks[it.start].text, &blocks[it.end], block, it.is_interrupted))
        {
            let is_same_page = blocks[before.start].page == block.page;
            let end = sentences(&block.text).first().filter(|_| !is_same_page).map_or(block.text.len(), |it| it.end);
            let moved: String = blocks[at].text.drain(..end).collect();
            vocabulary.append(&mut blocks[before.start].text, &moved);
            if blocks[at].text.is_empty() && is_same_page {
                start = before.start;
            }
        }
        open.push(Open { start, end: at, size, is_interrupted: false });
    }
}

struct Open {
    /// The block that holds its text.
    start: usize,
    /// The block that holds its last line.
    end: usize,
    size: f64,
    /// A table or a caption has come since.
    is_interrupted: bool,
}

/// What may stand between the two parts of a sentence: a note, a table, a caption, or a head that was not known as one.
fn is_aside(block: &Block<'_>) -> bool {
    let first = &block.lines[0];
    let mut words = block.text.split(' ');
    let (name, number) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
    let is_caption = number.starts_with(char::is_numeric)
        && (CAPTION_NAMES.contains(&name) || (name.starts_with(char::is_uppercase) && number.ends_with(':')))
        && number.ends_with([':', '.']);
    let is_head = block.lines.len() == 1
        && first.is_marginal
        && (first.is_row || first.width() < FULL_LINE * first.size)
        && !block.text.starts_with(char::is_lowercase)
        && !ends_sentence(&block.text);
    block.kind == Kind::Table || (block.kind == Kind::Paragraph && (first.is_note || is_caption || is_head))
}

/// Whether `next` goes on with `text`, whose last lines are those of `before`.
fn goes_on(text: &str, before: &Block<'_>, next: &Block<'_>, is_interrupted: bool) -> bool {
    let (Some(last), first) = (before.lines.last(), &next.lines[0]) else { return false };
    let starts_lowercase = next.text.starts_with(char::is_lowercase);
    let is_new_column = first.baseline < last.baseline && (first.left > last.right || first.right < last.left);
    // A superscript or a formula can push a line further down than is usual.
    let is_pushed_down = (0.0..2.0 * first.size).contains(&(first.baseline - last.baseline))
        && is_full(before)
        && (starts_lowercase || next.text.starts_with(char::is_numeric));
    let is_break = next.page == before.page + 1 || (next.page == before.page && (is_new_column || is_pushed_down));
    let is_prose = next.lines.len() > 1 || next.text.split(' ').any(ends_sentence);
    // A paragraph's last line may have a reference at its far end.
    let is_last_line = is_prose && starts_lowercase && is_full(before) && (first.left - last.left).abs() < 1.0;
    let is_contents = last.has_leader() || first.has_leader();
    let is_list = last.is_row || (first.is_row && !is_last_line) || next.text.starts_with("- ") || is_contents;
    if !is_break || is_list || text.is_empty() || text.ends_with(':') {
        return false;
    }
    if starts_lowercase && !is_numbered(&next.text) {
        return !ends_sentence(text) || ends_in_abbreviation(&last.text);
    }
    // A name or a number may follow too, but only if the line had no room for it.
    let is_item = is_numbered(&next.text) && !text.ends_with('-') && (is_numbered(text) || text.ends_with(';'));
    is_full(before) && is_prose && !is_interrupted && !ends_sentence(text) && !is_item
}

/// Whether the last line of a paragraph reaches the end of its column.
fn is_full(block: &Block<'_>) -> bool {
    let Some((last, others)) = block.lines.split_last() else { return false };
    let widest = others.iter().map(Line::width).reduce(f64::max).unwrap_or(FULL_LINE * last.size);
    last.width() > 0.8 * widest && last.width() > FULL_LINE / 2.0 * last.size
}

fn ends_in_abbreviation(line: &str) -> bool {
    sentences(&format!("{line} Next")).len() == sentences(line).len()
}
