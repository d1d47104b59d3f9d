//! Finds the words that the search box marks in its results.

use super::query::Query;
use crate::Analyzer;
use crate::text::{TermKind, TextKind, fold, is_between_words, lowercase};

/// The words of the `shown` texts that match `query`, or begin with the unfinished `start`, as they are spelt there.
/// Whole names come first, then the words that were typed, and then their completions.
pub(super) fn marks<'a>(
    shown: impl Iterator<Item = &'a String>,
    query: &Query,
    start: &str,
    analyzer: &Analyzer,
) -> Vec<String> {
    let wanted = || query.terms.iter().filter(|term| term.kind != TermKind::Fragment).map(|term| term.text.as_str());
    let initials: Vec<u8> = wanted().chain([start]).filter_map(|text| text.bytes().next()).collect();
    let name = query.terms.iter().find(|term| term.kind == TermKind::Name && query.text.ends_with(&term.surface));
    let mut marks: Vec<(u8, String)> = Vec::new();
    for text in shown {
        analyzer.visit(&likely_words(text, &initials), TextKind::Heading, &mut |term| {
            let rank = match term.kind {
                TermKind::Name if name.is_some_and(|name| term.text.starts_with(&name.text)) => 0,
                kind if wanted().any(|text| text == term.text) => u8::from(kind != TermKind::Name),
                TermKind::Word | TermKind::Part if !start.is_empty() && term.surface.starts_with(start) => 2,
                _ => return,
            };
            if marks.iter().all(|(_, mark)| mark != term.surface) {
                marks.push((rank, term.surface.to_owned()));
            }
        });
        // Terms have one letter for each family of variants, as of the Arabic and the Urdu kaf.
        for written in text.split(is_between_words).filter(|word| !word.is_ascii()) {
            let folded = fold(written);
            let Some(&(rank, _)) = marks.iter().find(|(_, mark)| *mark == folded) else { continue };
            let written = lowercase(written);
            if marks.iter().all(|(_, mark)| *mark != written) {
                marks.push((rank, written));
            }
        }
    }
    (0..3).flat_map(|rank| marks.iter().filter(move |mark| mark.0 == rank)).map(|(_, mark)| mark.clone()).collect()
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
