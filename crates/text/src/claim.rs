//! Finds what each citation marker of an answer vouches for. The engine checks that text, and the widget shows it.

use std::ops::Range;

use crate::sentence::sentences;

/// Fewer bytes than this only introduce a source.
const INTRODUCTION_BYTES: usize = 20;

/// A statement, and the markers that cite a source for it.
pub struct CitedStatement<'a> {
    /// A sentence, or a whole block of code or maths.
    pub text: &'a str,
    /// Positions among the answer's markers.
    pub markers: Range<usize>,
}

/// The statements of an answer, given the bytes of its markers in order.
pub fn cited_statements<'a>(answer: &'a str, markers: &[Range<usize>]) -> Vec<CitedStatement<'a>> {
    // Imported history may hold markers that overlap or are out of order.
    let between = |start: usize, end: usize| answer.get(start..end).unwrap_or_default();
    let mut statements = Vec::new();
    let (mut first, mut from) = (0, 0);
    // Markers with no word between them cite the same statement.
    for group in markers.chunk_by(|a, b| !has_words(between(a.end, b.start))) {
        let next = first + group.len();
        let end = group[group.len() - 1].end;
        let after = between(end, markers.get(next).map_or(answer.len(), |marker| marker.start));
        let mut before = between(from, group[0].start);
        if first > 0 {
            // A marker often stands before its sentence's full stop.
            before = before.trim_start_matches(['.', '!', '?', ';', '。', '۔', '।']);
        }
        statements.push(CitedStatement { text: statement(before, after), markers: first..next });
        (first, from) = (next, end);
    }
    statements
}

fn has_words(text: &str) -> bool {
    text.contains(char::is_alphabetic)
}

/// The block or the sentence before a marker, or the sentence after it if that says more ("As [1] says, …").
fn statement<'a>(before: &'a str, after: &'a str) -> &'a str {
    if let Some(block) = closing_block(before) {
        return block;
    }
    let last_sentence = |text: &'a str| sentences(text).into_iter().map(|it| &text[it]).rfind(|it| has_words(it));
    let same_line = last_sentence(before.rsplit('\n').next().unwrap_or(before)).unwrap_or_default();
    let rest = after.lines().next().unwrap_or_default();
    let goes_on = !same_line.ends_with(['.', '!', '?', '。']) && rest.starts_with([' ', ',', ':', '，']);
    let following = sentences(rest).into_iter().next().map_or("", |it| &rest[it]);
    let sentence = if goes_on && same_line.len() < INTRODUCTION_BYTES && following.len() > same_line.len() {
        following
    } else if same_line.is_empty() {
        last_sentence(before).unwrap_or(following)
    } else {
        same_line
    };
    let sentence = sentence.trim_start_matches([' ', '>', '#', '|', ',', ':', '，']).trim_end_matches([' ', ',', '|']);
    sentence.strip_prefix("- ").or(sentence.strip_prefix("* ")).unwrap_or(sentence)
}

/// The fenced code or display formula with which `text` ends.
fn closing_block(text: &str) -> Option<&str> {
    let text = text.trim_end();
    ["```", "~~~", "$$"].into_iter().find_map(|fence| {
        let unclosed = text.strip_suffix(fence).filter(|rest| rest.trim_end_matches(' ').ends_with('\n'))?;
        Some(&text[unclosed.rfind(fence)?..])
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[track_caller]
    fn check(answer: &str, expected: &[&str]) {
        let markers: Vec<_> = crate::markers::provisional(answer).into_iter().map(|(bytes, _)| bytes).collect();
        let statements = cited_statements(answer, &markers);
        let for_each_marker = statements.iter().flat_map(|it| it.markers.clone().map(|_| it.text));
        assert_eq!(for_each_marker.collect::<Vec<_>>(), expected);
    }

    #[test]
    fn a_marker_cites_the_sentence_around_it() {
        check("First [1]. The gain is high [2][3].", &["First", "The gain is high", "The gain is high"]);
        check("Ask Prof. J. Doe about it [1].", &["Ask Prof. J. Doe about it"]);
        check("As [1] says, the gain is far too high.", &["says, the gain is far too high."]);
        check("Steps:\n- Tune it. [1]", &["Tune it."]);
    }

    #[test]
    fn a_marker_under_a_block_cites_all_of_it() {
        check("Run:\n\n```sh\nmake\n\nmake all\n```\n[1]", &["```sh\nmake\n\nmake all\n```"]);
        check("So\n$$\nx = 1\n$$ [1]", &["$$\nx = 1\n$$"]);
    }

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn every_marker_gets_a_statement(answer in "[aB é.。`$\n]{0,40}", spans in prop::collection::vec((0..50_usize, 0..50_usize), 0..5)) {
            let markers: Vec<_> = spans.into_iter().map(|(start, end)| start..end).collect();
            let covered = cited_statements(&answer, &markers).into_iter().flat_map(|it| it.markers);
            prop_assert!(covered.eq(0..markers.len()));
        }
    }
}
