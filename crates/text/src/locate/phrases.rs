//! Cuts a passage into the pieces that a page may show, or lack, one by one.

use std::ops::Range;

use super::page::{fold, plain_label};
use crate::is_word_char;

pub(super) struct Phrase {
    /// Its bytes in the passage.
    pub source: Range<usize>,
    pub folded: String,
    /// The paragraph that it starts, if that has one line and so may be a tab's label.
    pub paragraph: Option<String>,
}

pub(super) fn phrases(passage: &str) -> Vec<Phrase> {
    let (mut phrases, mut offset) = (Vec::new(), 0);
    for paragraph in passage.split_inclusive("\n\n") {
        let mut label = (!paragraph.trim().contains('\n')).then(|| plain_label(paragraph));
        for line in paragraph.split_inclusive('\n') {
            let mut start = shown_from(line);
            while start < line.len() {
                let end = start + phrase_length(&line[start..]);
                let folded = fold(&line[start..end]);
                if !folded.is_empty() {
                    phrases.push(Phrase { source: offset + start..offset + end, folded, paragraph: label.take() });
                }
                start = end;
            }
            offset += line.len();
        }
    }
    phrases
}

/// A page has no text for a fence, nor for the number of a list's item.
fn shown_from(line: &str) -> usize {
    let text = line.trim_start();
    if text.starts_with("```") || text.starts_with("~~~") {
        return line.len();
    }
    let item = text.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix(". ");
    item.map_or(0, |item| line.len() - item.len())
}

/// A name such as `f64::sin_cos` or `ray.init` is not cut.
fn phrase_length(text: &str) -> usize {
    let ends = |&(at, c): &(usize, char)| match c {
        '.' | ':' | '!' | '?' => !text[at + 1..].starts_with(|next| is_word_char(next) || next == ':'),
        '$' | '|' | ']' | '。' | '！' | '？' | '۔' | '؟' | '।' => true,
        _ => false,
    };
    text.char_indices().find(ends).map_or(text.len(), |(at, c)| at + c.len_utf8())
}
