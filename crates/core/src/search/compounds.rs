//! In languages that write compounds as one word, finds "Hochdruckventil" for "Ventil", and the reverse.
//!
//! No dictionary says where a compound parts, so the question's word is looked for inside the book's own.

use std::cmp::Reverse;

use crate::format::lexicon::LexiconEntry;
use crate::text::with_umlauts;

/// Each one may cost a download.
const MAX_RELATIVES: usize = 4;
/// Fewer letters beside a word are an ending or a prefix, not another word.
const SHORTEST_PART: usize = 3;
const LONGEST_ENDING: usize = 2;
/// A shorter word is too often inside another by chance, unless it ends it.
const SHORTEST_INNER_PART: usize = 4;

pub(super) fn joins_words(language: &str) -> bool {
    "af da de et fi hu is nl no sv".split(' ').any(|code| code == language)
}

fn is_part(part: &str, compound: &str) -> bool {
    let Some((before, after)) = compound.split_once(part) else { return false };
    let [before, length, after] = [before, part, after].map(|text| text.chars().count());
    let is_last = before >= SHORTEST_PART && after <= LONGEST_ENDING;
    let is_earlier = (before == 0 || before >= SHORTEST_PART) && after > SHORTEST_PART;
    (is_last && length >= SHORTEST_PART) || (is_earlier && length >= SHORTEST_INNER_PART)
}

/// The commonest compounds that hold `word`. If the book lacks it, also the longest words that it holds.
pub(super) fn relatives<'a>(word: &str, stem: &str, is_absent: bool, lexicon: &'a [LexiconEntry]) -> Vec<&'a str> {
    // A stem has lost its umlauts, so it only says how much of the word to keep.
    let root: String = word.chars().take(stem.chars().count()).collect();
    let roots = [with_umlauts(&root), root];
    let mut best: Vec<(usize, &str)> = Vec::new();
    for entry in lexicon {
        let score = if roots.iter().any(|root| entry.word.len() > root.len() && is_part(root, &entry.word)) {
            usize::from(entry.log_frequency)
        } else if is_absent && entry.length >= SHORTEST_INNER_PART && is_part(&entry.word, word) {
            entry.length
        } else {
            continue;
        };
        best.push((score, &entry.word));
    }
    best.sort_by_key(|&(score, _)| Reverse(score));
    best.into_iter().take(MAX_RELATIVES).map(|(_, word)| word).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_part_is_told_from_letters_that_match_by_chance() {
        for (part, compound) in [("tür", "haustüren"), ("druck", "hochdruckventil"), ("netz", "netzteil")] {
            assert!(is_part(part, compound), "{compound}");
        }
        for (part, word) in [("tür", "natürlich"), ("rad", "gerade"), ("ventil", "ventilen"), ("ei", "polizei")] {
            assert!(!is_part(part, word), "{word}");
        }
    }
}
