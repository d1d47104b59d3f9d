//! Citation markers, carried through the Markdown parser as tokens that mean nothing to it.
//!
//! Left as they are, `[1](see above)` would become a link and `[1]: text` would vanish as a definition.

use std::ops::Range;

// Punctuation, so that emphasis closes before a token as it does before `[`.
const OPEN: char = '⸨';
const CLOSE: char = '⸩';

/// An `[n]` of an answer that cites a source.
#[derive(Clone, Debug, PartialEq)]
pub struct Marker {
    /// Its bytes in the answer.
    pub at: Range<usize>,
    pub number: usize,
    /// Its accessible name.
    pub name: String,
    /// Whether the source says little of what is claimed.
    pub weak: bool,
}

/// Finds what look like citations in an answer that is still being written, and so has no claims yet.
pub fn provisional(text: &str) -> Vec<(Range<usize>, usize)> {
    let found = text.match_indices('[').filter_map(|(start, _)| {
        let digits = text[start + 1..].bytes().take_while(u8::is_ascii_digit).count();
        let end = start + digits + 2;
        let is_subscript = text[..start].ends_with(|c: char| c.is_ascii_alphanumeric() || c == '_');
        let number = text[start + 1..end - 1].parse().ok()?;
        (text[end - 1..].starts_with(']') && !is_subscript).then_some((start..end, number))
    });
    found.collect()
}

/// Swaps each marker for its token. One that is not where it says, as in a damaged import, stays text.
pub fn tokenize(text: &str, markers: &[Marker]) -> String {
    let plain = |text: &str| text.replace(OPEN, "((");
    let (mut out, mut done) = (String::new(), 0);
    for (index, marker) in markers.iter().enumerate() {
        if marker.at.start >= done && text.get(marker.at.clone()) == Some(&format!("[{}]", marker.number)) {
            out += &format!("{}{OPEN}{index}{CLOSE}", plain(&text[done..marker.at.start]));
            done = marker.at.end;
        }
    }
    out + &plain(&text[done..])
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
        let marker = |(at, number)| Marker { at, number, name: format!("Source {number}"), weak: false };
        provisional(text).into_iter().map(marker).collect()
    }

    #[test]
    fn subscripts_and_unfinished_markers_are_not_citations() {
        assert_eq!(provisional("a[1] is so [2][13]. [x] [] [4"), [(11..14, 2), (14..18, 13)]);
    }

    #[test]
    fn a_misplaced_marker_stays_text() {
        let marker = |at| Marker { at, number: 1, name: String::new(), weak: false };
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
