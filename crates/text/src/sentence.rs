//! Finds where sentences start and end.

use std::ops::Range;

const ABBREVIATIONS: &str = "approx ca cf ch dr e.g eq fig i.e jr mr mrs ms no prof sec st vs z.b";
/// Thai marks sentences and clauses alike with a space, so only a space after this many bytes ends one.
const THAI_SENTENCE_BYTES: usize = 240;
/// A backtick with no partner this near is a stray one.
const MAX_CODE_SPAN_BYTES: usize = 200;

/// The byte ranges of the sentences of `text`, without the space around them.
///
/// Nothing ends inside a code span, or at a line break inside a paragraph. A blank line ends a sentence, as do list
/// items, table rows, headings and fences.
pub fn sentences(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut start = 0;
    let mut previous = ' ';
    let (mut line_start, mut code_end) = (0, 0);
    for (at, c) in text.char_indices() {
        if at < start.max(code_end) {
            continue;
        }
        let after = at + c.len_utf8();
        let end = match c {
            '\n' => {
                let line = &text[std::mem::replace(&mut line_start, after)..at];
                (stands_alone(line) || starts_block(&text[after..])).then_some(at)
            }
            '`' => {
                let mut span = text[after..].bytes().take(MAX_CODE_SPAN_BYTES).take_while(|&byte| byte != b'\n');
                code_end = span.position(|byte| byte == b'`').map_or(0, |length| after + length + 1);
                None
            }
            ' ' => (is_thai(previous) && at - start >= THAI_SENTENCE_BYTES).then_some(at),
            '。' | '！' | '？' | '।' | '۔' | '؟' => Some(past_closers(text, after)),
            '.' | '!' | '?' | '…' => {
                let end = past_closers(text, after);
                (next_sentence_follows(&text[end..]) && (c != '.' || !is_abbreviation(&text[start..at]))).then_some(end)
            }
            _ => None,
        };
        if let Some(end) = end {
            found.extend(trimmed(text, start..end));
            start = end;
        }
        previous = c;
    }
    found.extend(trimmed(text, start..text.len()));
    found
}

/// `range` without the white space at its ends, unless nothing else is there.
pub fn trimmed(text: &str, range: Range<usize>) -> Option<Range<usize>> {
    let from_start = text[range.clone()].trim_start();
    let start = range.end - from_start.len();
    (!from_start.is_empty()).then(|| start..start + from_start.trim_end().len())
}

/// Thai, or a neighbour that writes as it does: Lao, Burmese or Khmer.
fn is_thai(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{1049}' | '\u{1780}'..='\u{17d3}')
}

fn past_closers(text: &str, at: usize) -> usize {
    text.len() - text[at..].trim_start_matches(['"', '\'', ')', ']', '”', '’', '»', '」', '』', '）']).len()
}

fn next_sentence_follows(rest: &str) -> bool {
    rest.starts_with(char::is_whitespace) && !rest.trim_start().starts_with(char::is_lowercase)
}

/// Whether the full stop after `before` belongs to an abbreviation, an initial or a list's number.
fn is_abbreviation(before: &str) -> bool {
    let word = before.rsplit([' ', '\n', '(', '.']).next().unwrap_or_default();
    let dotted = before.rsplit([' ', '\n', '(']).next().unwrap_or_default();
    let is_initial = word.chars().count() == 1 && word.starts_with(char::is_uppercase);
    let is_list_number = word.bytes().all(|b| b.is_ascii_digit()) && before.trim_start() == word;
    is_initial || is_list_number || ABBREVIATIONS.split(' ').any(|known| known.eq_ignore_ascii_case(dotted))
}

fn stands_alone(line: &str) -> bool {
    let line = line.trim_start();
    line.is_empty() || ["#", "|", "```", "~~~", "$$"].iter().any(|mark| line.starts_with(mark))
}

fn starts_block(rest: &str) -> bool {
    let line = rest.split('\n').next().unwrap_or_default().trim_start();
    let unnumbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_numbered = (1..=3).contains(&(line.len() - unnumbered.len())) && unnumbered.starts_with(". ");
    stands_alone(line) || is_numbered || line.starts_with("- ") || line.starts_with("* ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(text: &str, expected: &[&str]) {
        assert_eq!(sentences(text).into_iter().map(|range| &text[range]).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn prose() {
        check("It is 3.5 m\nlong. Why? \"So.\" End", &["It is 3.5 m\nlong.", "Why?", "\"So.\"", "End"]);
        check("Ask Dr. J. Doe, e.g. Monday. Call a.b() next.", &["Ask Dr. J. Doe, e.g. Monday.", "Call a.b() next."]);
        check("轮子转动。机器人前进！好", &["轮子转动。", "机器人前进！", "好"]);
        check("یہ روبوٹ ہے۔ وہ چلتا ہے۔", &["یہ روبوٹ ہے۔", "وہ چلتا ہے۔"]);
        check("Use `( .. )` or `a ? B`. A stray ` is. Text", &["Use `( .. )` or `a ? B`.", "A stray ` is.", "Text"]);
        check(" \n ", &[]);
    }

    #[test]
    fn blocks() {
        check(
            "## Steps\nDo this:\n1. Plug in\n2. Wait\n\nDone",
            &["## Steps", "Do this:", "1. Plug in", "2. Wait", "Done"],
        );
        check("| a | b |\n| 1 | 2 |", &["| a | b |", "| 1 | 2 |"]);
    }
}
