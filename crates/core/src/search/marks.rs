//! Finds the words that the search box marks in its results.

use super::query::Query;
use crate::Analyzer;
use crate::text::{TermKind, TextKind};

/// The words of the `shown` texts that match `query`, or begin with the unfinished `start`, as they are spelt there.
pub(super) fn marks<'a>(
    shown: impl Iterator<Item = &'a String>,
    query: &Query,
    start: &str,
    analyzer: &Analyzer,
) -> Vec<String> {
    let wanted = || query.terms.iter().filter(|term| term.kind != TermKind::Fragment).map(|term| term.text.as_str());
    let initials: Vec<u8> = wanted().chain([start]).filter_map(|text| text.bytes().next()).collect();
    let mut marks: Vec<String> = Vec::new();
    for text in shown {
        analyzer.visit(&likely_words(text, &initials), TextKind::Heading, &mut |term| {
            let is_begun = !start.is_empty() && term.surface.starts_with(start) && term.kind == TermKind::Word;
            if (is_begun || wanted().any(|text| text == term.text)) && marks.iter().all(|mark| mark != term.surface) {
                marks.push(term.surface.to_owned());
            }
        });
    }
    marks
}

/// `text` less the plain words that have none of the `initials`, since analysing them would take most of a lookup.
fn likely_words(text: &str, initials: &[u8]) -> String {
    let (mut kept, mut is_context) = (String::new(), false);
    for word in text.split(' ') {
        let [first, rest @ ..] = word.trim_end_matches([',', '.', ':']).as_bytes() else { continue };
        let has_initial = initials.contains(&first.to_ascii_lowercase());
        let is_plain = first.is_ascii_alphabetic() && rest.iter().all(u8::is_ascii_lowercase);
        if has_initial || is_context || !is_plain {
            kept.extend([word, " "]);
        }
        // As in "16 GB" and "if statement".
        is_context = has_initial;
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_plain_words_with_another_initial_are_left_out() {
        let text = "Gears turn the gearBox, a helperGear and 16 bolts. So épée or re-gear";
        assert_eq!(likely_words(text, b"g1"), "Gears turn gearBox, a helperGear 16 bolts. épée re-gear ");
    }
}
