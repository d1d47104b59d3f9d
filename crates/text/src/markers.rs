//! Citation markers, carried through the Markdown parser as tokens that mean nothing to it.
//!
//! Left as they are, `[1](see above)` would become a link and `[1]: text` would vanish as a definition.

use std::ops::Range;

use askbook_protocol::Claim;

use crate::{code_span, formula, run};

// Punctuation, so that emphasis closes before a token as it does before `[`.
const OPEN: char = '⸨';
const CLOSE: char = '⸩';

/// An `[n]` of an answer that cites a source.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Marker {
    /// Its bytes in the answer.
    pub at: Range<usize>,
    pub number: usize,
    /// The number that the reader sees.
    pub shown: usize,
    /// Its accessible name.
    pub name: String,
    /// Whether the source says little of what is claimed.
    pub weak: bool,
}

/// Finds what look like citations in an answer that is still being written, and so has no claims yet.
pub fn provisional(text: &str) -> Vec<(Range<usize>, usize)> {
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(next) = text[at..].find(['[', '`', '$']) {
        let (before, rest) = text.split_at(at + next);
        let length = match rest.as_bytes()[0] {
            b'`' if run(rest).len() >= 3 => code_span(rest).unwrap_or(rest.len()),
            b'`' => code_span(rest).or(rest.find('\n')).unwrap_or(rest.len()),
            b'$' => formula(rest).unwrap_or(run(rest).len()),
            _ => {
                let digits = rest[1..].bytes().take_while(u8::is_ascii_digit).count();
                if let (Ok(number), Some(after)) = (rest[1..=digits].parse(), rest[digits + 1..].strip_prefix(']'))
                    && !is_subscript(before, after)
                {
                    found.push((before.len()..text.len() - after.len(), number));
                }
                1
            }
        };
        at = before.len() + length;
    }
    found
}

/// Brackets that touch a name are a subscript, unless that is a plain word which ends its clause.
fn is_subscript(before: &str, after: &str) -> bool {
    let name = &before[before.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '_').len()..];
    let is_word = name.len() > 3 && name.bytes().all(|b| b.is_ascii_alphabetic());
    !(name.is_empty() || (is_word && after.starts_with(['.', ',', ';', ':', '!', '?', '[', '\n'])))
}

/// The bytes of `text` that each claim's marker takes.
pub fn of_claims(text: &str, claims: &[Claim]) -> Vec<Range<usize>> {
    // Found once, since counting from the start for each claim would be quadratic.
    let offsets: Vec<usize> = text.char_indices().map(|(at, _)| at).collect();
    let offset = |character: usize| offsets.get(character).map_or(text.len(), |&at| at);
    claims.iter().map(|claim| offset(claim.marker.start)..offset(claim.marker.end)).collect()
}

/// Swaps each marker for its token.
pub fn tokenize(text: &str, markers: &[Marker]) -> String {
    replace(text, markers, |between| between.replace(OPEN, "(("), |index| format!("{OPEN}{index}{CLOSE}"))
}

/// Rewrites the markers, by their position, and what is between them. One that is not where it says, as in a damaged
/// import, stays text.
pub fn replace(
    text: &str,
    markers: &[Marker],
    between: fn(&str) -> String,
    marker: impl Fn(usize) -> String,
) -> String {
    let (mut out, mut done) = (String::new(), 0);
    for (index, Marker { at, number, .. }) in markers.iter().enumerate() {
        if at.start >= done && text.get(at.clone()) == Some(&format!("[{number}]")) {
            out.extend([between(&text[done..at.start]), marker(index)]);
            done = at.end;
        }
    }
    out + &between(&text[done..])
}

/// Splits at the first token: the text before it, the marker's position in `markers`, and the text after it.
pub fn next_token<'t>(text: &'t str, markers: &[Marker]) -> Option<(&'t str, usize, &'t str)> {
    let (before, rest) = text.split_once(OPEN)?;
    let (index, after) = rest.split_once(CLOSE)?;
    Some((before, index.parse().ok().filter(|&index| index < markers.len())?, after))
}

/// Turns tokens back into `[n]`, for code and maths.
pub fn restore(mut text: &str, markers: &[Marker]) -> String {
    let mut out = String::new();
    while let Some((before, index, after)) = next_token(text, markers) {
        out += &format!("{before}[{}]", markers[index].number);
        text = after;
    }
    out + text
}

#[cfg(test)]
pub mod tests {
    use super::*;
    use proptest::prelude::*;

    pub fn markers_of(text: &str) -> Vec<Marker> {
        let marker = |(at, number)| Marker { at, number, shown: number, ..Marker::default() };
        provisional(text).into_iter().map(marker).collect()
    }

    #[test]
    fn subscripts_and_unfinished_markers_are_not_citations() {
        assert_eq!(provisional("a[1] is so [2][13]. [x] [] [4"), [(11..14, 2), (14..18, 13)]);
        assert_eq!(provisional("`[1]` $a [2]$ items[3] or hours[4]. ```\n[5]"), [(31..34, 4)]);
    }

    #[test]
    fn a_misplaced_marker_stays_text() {
        let marker = |at| Marker { at, number: 1, ..Marker::default() };
        assert_eq!(tokenize("é [2] [1]", &[marker(1..4), marker(3..6), marker(90..93)]), "é [2] [1]");
    }

    #[test]
    fn text_cannot_forge_a_token() {
        let text = "⸨0⸩ [1]";
        assert_eq!(tokenize(text, &markers_of(text)), "((0⸩ ⸨0⸩");
    }

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn restoring_undoes_tokenizing(text in r"(\[[1-9]\]|[a-c é\[\]1])*") {
            let markers = markers_of(&text);
            prop_assert_eq!(restore(&tokenize(&text, &markers), &markers), text);
        }
    }
}
