//! Picks the stretch of a passage that shows why it was found.

use crate::sentences;
use crate::text::lower_in_place;

/// Text to look for, and what finding it is worth.
pub(super) type Needle = (String, f32);

/// The start that a word shares with its stem finds the word's other forms, without stemming the passage.
pub(super) fn needle(surface: &str, stem: &str) -> String {
    let shared: String = surface.chars().zip(stem.chars()).take_while(|(a, b)| a == b).map(|(c, _)| c).collect();
    if shared.chars().count() >= 3 { shared } else { surface.to_owned() }
}

/// The byte at which the needles are thickest, within `max_chars`, or `None` if there are none.
pub(super) fn best_match(text: &str, needles: &[Needle], max_chars: usize) -> Option<usize> {
    let lower = lower_in_place(text);
    let mut matches: Vec<(usize, usize)> = Vec::new();
    for (which, (needle, _)) in needles.iter().enumerate() {
        for (at, _) in lower.match_indices(needle.as_str()) {
            let is_ascii_word = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_alphanumeric);
            // A needle as short as "a" or "rc" is inside many words.
            let is_inside = needle.len() < 5 && is_ascii_word(lower.as_bytes()[..at].last());
            if !(is_inside && is_ascii_word(needle.as_bytes().first())) {
                matches.insert(matches.partition_point(|&(other, _)| other < at), (at, which));
            }
        }
    }
    let reach = max_chars.saturating_mul(text.len()) / text.chars().count().max(1) * 2 / 3;
    let mut counted_for = vec![usize::MAX; needles.len()];
    let (mut best, mut most) = (None, 0.0);
    for (first, &(start, _)) in matches.iter().enumerate() {
        let mut worth = 0.0;
        for &(_, which) in matches[first..].iter().take_while(|&&(at, _)| at - start <= reach) {
            if std::mem::replace(&mut counted_for[which], first) != first {
                worth += needles[which].1;
            }
        }
        if worth > most {
            (best, most) = (Some(start), worth);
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
