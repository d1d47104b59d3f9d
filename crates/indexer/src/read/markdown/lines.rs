//! The lines of a page, apart from the quote marks, list marks and indentation before them.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser};

/// Where CommonMark sees indented code, last first.
pub fn indented_code(source: &str) -> Vec<Range<usize>> {
    if !source.contains("    ") && !source.contains('\t') {
        return Vec::new();
    }
    let is_code =
        |event: &Event| matches!(event, Event::Start(pulldown_cmark::Tag::CodeBlock(CodeBlockKind::Indented)));
    let events = Parser::new_ext(source, Options::ENABLE_FOOTNOTES).into_offset_iter();
    let mut ranges: Vec<_> = events.filter(|(event, _)| is_code(event)).map(|(_, range)| range).collect();
    ranges.reverse();
    ranges
}

/// A line, parted into the marks of the quotes and lists that it is in, and the rest.
pub struct SourceLine<'a> {
    pub prefix: &'a str,
    pub text: &'a str,
    /// With the line end.
    pub length: usize,
}

impl<'a> SourceLine<'a> {
    pub fn first_of(source: &'a str) -> Self {
        let line = source.split_inclusive('\n').next().unwrap_or_default();
        let mut text = line;
        loop {
            text = text.trim_start_matches([' ', '\t', '>']);
            let after_number = text.trim_start_matches(|c: char| c.is_ascii_digit());
            let marks: &[char] = if after_number.len() < text.len() { &['.', ')'] } else { &['-', '*', '+'] };
            match after_number.strip_prefix(marks).filter(|rest| rest.starts_with([' ', '\t'])) {
                Some(rest) => text = rest,
                None => {
                    return Self {
                        prefix: &line[..line.len() - text.len()],
                        text: text.trim_end(),
                        length: line.len(),
                    };
                }
            }
        }
    }
}

/// What stands before the further lines of a block whose first line has this prefix.
pub fn without_bullets(prefix: &str) -> String {
    prefix.chars().map(|c| if matches!(c, '>' | '\t') { c } else { ' ' }).collect()
}

/// `line` without the marks of `depth` quotes; `None` if it is outside them.
pub fn unquote(line: &str, depth: usize) -> Option<&str> {
    (0..depth).try_fold(line, |line, _| line.trim_start_matches([' ', '\t']).strip_prefix('>'))
}

/// Joins lines without the indentation that they share.
pub fn dedent(lines: &[&str]) -> String {
    let indent = |line: &&str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let shared = lines.iter().filter(|line| !line.trim().is_empty()).map(indent).min().unwrap_or(0);
    lines.iter().map(|line| &line[shared.min(indent(line))..]).collect::<Vec<_>>().join("\n")
}
