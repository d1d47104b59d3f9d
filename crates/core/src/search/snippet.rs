//! Picks the stretch of a passage that shows why it was found.

use crate::text::lower_in_place;
use askbook_text::sentence::sentences;

/// Text to look for, and what finding it is worth.
pub(super) type Needle = (String, f32);

/// The start that a word shares with its stem finds the word's other forms, without stemming the passage.
pub(super) fn needle(surface: &str, stem: &str) -> String {
    let shared: String = surface.chars().zip(stem.chars()).take_while(|(a, b)| a == b).map(|(c, _)| c).collect();
    if shared.chars().count() >= 3 { shared } else { surface.to_owned() }
}

/// Where each needle is, and which it is, in the order of the text.
fn find_all(text: &[u8], needles: &[Needle]) -> Vec<(usize, usize)> {
    // For each first byte, a bit for each byte that can follow it. This rules out most places with one look.
    let mut openings = [0_u32; 256];
    for (needle, _) in needles {
        if let [first, rest @ ..] = needle.as_bytes() {
            openings[usize::from(*first)] |= rest.first().map_or(u32::MAX, |second| 1 << (second % 32));
        }
    }
    let is_ascii_word = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_alphanumeric);
    let mut matches = Vec::new();
    for (at, &byte) in text.iter().enumerate() {
        if openings[usize::from(byte)] >> (text.get(at + 1).unwrap_or(&0) % 32) & 1 == 0 {
            continue;
        }
        // A needle as short as "a" or "rc" is inside many words.
        let shortest = if byte.is_ascii_alphanumeric() && is_ascii_word(text[..at].last()) { 5 } else { 1 };
        for (which, (needle, _)) in needles.iter().enumerate() {
            let needle = needle.as_bytes();
            if needle.len() >= shortest && needle[0] == byte && text[at..].starts_with(needle) {
                matches.push((at, which));
            }
        }
    }
    matches
}

/// The byte at which the needles are thickest, within `max_chars`, or `None` if there are none.
pub(super) fn best_match(text: &str, needles: &[Needle], max_chars: usize) -> Option<usize> {
    let matches = find_all(lower_in_place(text).as_bytes(), needles);
    let reach = (max_chars.saturating_mul(text.len()) / text.chars().count().max(1)).saturating_mul(2) / 3;
    let mut counted_for = vec![usize::MAX; needles.len()];
    let (mut best, mut most) = (None, 0.0);
    for (first, &(start, _)) in matches.iter().enumerate() {
        let mut weight = 0.0;
        for &(_, which) in matches[first..].iter().take_while(|&&(at, _)| at - start <= reach) {
            if std::mem::replace(&mut counted_for[which], first) != first {
                weight += needles[which].1;
            }
        }
        if weight > most {
            (best, most) = (Some(start), weight);
        }
    }
    best
}

/// At most `max_chars` of `text` around the byte `focus`, on one line, with `…` where it is cut.
pub(super) fn snippet(text: &str, focus: usize, max_chars: usize) -> String {
    let back = |from: usize, chars: usize| text[..from].char_indices().nth_back(chars).map_or(0, |(at, _)| at);
    // Start at a sentence if one is near, and early enough to use the room if the passage ends soon.
    let earliest = back(focus, max_chars / 3).min(back(text.len(), max_chars.saturating_sub(2)));
    let lead = &text[earliest..focus + text[focus..].chars().next().map_or(0, char::len_utf8)];
    let start = match sentences(lead).get(1) {
        _ if earliest == 0 || text.chars().count() <= max_chars => 0,
        Some(sentence) => earliest + sentence.start,
        None => text[earliest..focus].find(' ').map_or(earliest, |gap| earliest + gap),
    };
    let mut snippet = String::from(if start > 0 { "…" } else { "" });
    let mut length = 0;
    for word in text[start..].split_whitespace() {
        if length > 0 {
            snippet.push(' ');
        }
        snippet.push_str(word);
        length += 1 + if word.is_ascii() { word.len() } else { word.chars().count() };
        if length - 1 > max_chars {
            break;
        }
    }
    if snippet.chars().count() <= max_chars {
        return snippet;
    }
    let limit = snippet.char_indices().nth(max_chars.saturating_sub(1)).map_or(0, |(at, _)| at);
    snippet.truncate(snippet[..limit].rfind(' ').filter(|&gap| gap > limit * 3 / 4).unwrap_or(limit));
    snippet + if max_chars > 0 { "…" } else { "" }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn one_pass_finds_what_a_look_at_every_byte_does(
            text in "[ab!é ]{0,60}",
            needles in prop::collection::vec(("[ab!é]{1,6}", Just(1.0)), 0..5),
        ) {
            let bytes = text.as_bytes();
            let is_in_word = |at: usize| at > 0 && bytes[at - 1..=at].iter().all(u8::is_ascii_alphanumeric);
            let places = (0..bytes.len()).flat_map(|at| (0..needles.len()).map(move |which| (at, which)));
            let expected = places.filter(|&(at, which)| {
                let needle = needles[which].0.as_bytes();
                bytes[at..].starts_with(needle) && (needle.len() >= 5 || !is_in_word(at))
            });
            prop_assert_eq!(find_all(bytes, &needles), expected.collect::<Vec<_>>());
        }
    }
}
