//! Finds the word of the book that a misspelt word was meant to be.

use crate::format::lexicon::{LexiconEntry, letter_set, starting_with};

/// Shorter words are too often one letter away from an unrelated word.
const SHORTEST_FOR_ONE_EDIT: usize = 4;
const SHORTEST_FOR_TWO_EDITS: usize = 8;
/// Costs are in quarters of an edit. Swapping or dropping a letter is a likelier slip than hitting a wrong one.
const SWAP: usize = 3;
const DROPPED: usize = 3;
const EXTRA: usize = 4;
const WRONG: usize = 4;

/// Whether a word that the book lacks could be a slip at all. Codes and numbers are taken as they are.
pub(super) fn may_be_misspelt(word: &str) -> bool {
    (SHORTEST_FOR_ONE_EDIT..=32).contains(&word.chars().count()) && !word.bytes().any(|byte| byte.is_ascii_digit())
}

/// The nearest word of the lexicon, and the commonest among equals.
pub(super) fn correct<'a>(word: &str, lexicon: &'a [LexiconEntry]) -> Option<&'a str> {
    let typed: Vec<char> = word.chars().collect();
    let edits = if typed.len() >= SHORTEST_FOR_TWO_EDITS { 2 } else { 1 };
    let letters = letter_set(word);
    let mut best: Option<(usize, &LexiconEntry)> = None;
    for entry in lexicon {
        if entry.length.abs_diff(typed.len()) > edits || (entry.letters ^ letters).count_ones() as usize > 2 * edits {
            continue;
        }
        let meant: Vec<char> = entry.word.chars().collect();
        // People seldom miss the first letter, so in a short word that makes it another word.
        let cost = edit_cost(&typed, &meant) + usize::from(typed.first() != meant.first());
        let allowed = if typed.len() == SHORTEST_FOR_ONE_EDIT { SWAP } else { edits * WRONG };
        let is_better =
            |(least, other): (usize, &LexiconEntry)| (cost, other.log_frequency) < (least, entry.log_frequency);
        if cost <= allowed && best.is_none_or(is_better) {
            best = Some((cost, entry));
        }
    }
    best.map(|(_, entry)| entry.word.as_str())
}

/// For a word that is both unfinished and misspelt: the start of the commonest word that begins nearly so.
pub(super) fn correct_prefix<'a>(start: &str, lexicon: &'a [LexiconEntry]) -> Option<&'a str> {
    let typed: Vec<char> = start.chars().collect();
    let allowed = if typed.len() == SHORTEST_FOR_ONE_EDIT { SWAP } else { WRONG };
    let mut best: Option<(usize, u8, &str)> = None;
    for entry in starting_with(lexicon, &start[..typed.first()?.len_utf8()]) {
        let meant: Vec<char> = entry.word.chars().collect();
        for length in typed.len() - 1..=meant.len().min(typed.len() + 1) {
            let cost = edit_cost(&typed, &meant[..length]);
            if cost <= allowed
                && best.is_none_or(|(least, log_frequency, _)| (cost, log_frequency) < (least, entry.log_frequency))
            {
                best = Some((
                    cost,
                    entry.log_frequency,
                    &entry.word[..meant[..length].iter().map(|c| c.len_utf8()).sum()],
                ));
            }
        }
    }
    best.map(|(.., start)| start)
}

fn edit_cost(typed: &[char], meant: &[char]) -> usize {
    let width = meant.len() + 1;
    let mut costs: Vec<usize> = (0..width).map(|j| j * DROPPED).collect();
    for i in 1..=typed.len() {
        costs.push(i * EXTRA);
        for j in 1..width {
            let at = |back_i: usize, back_j: usize| costs[(i - back_i) * width + j - back_j];
            let replace = at(1, 1) + if typed[i - 1] == meant[j - 1] { 0 } else { WRONG };
            let is_swap = i > 1 && j > 1 && typed[i - 1] == meant[j - 2] && typed[i - 2] == meant[j - 1];
            let swap = if is_swap { at(2, 2) + SWAP } else { usize::MAX };
            costs.push(replace.min(swap).min(at(1, 0) + EXTRA).min(at(0, 1) + DROPPED));
        }
    }
    costs[costs.len() - 1]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format::lexicon;

    #[test]
    fn typos_are_corrected_and_other_words_left() {
        let words = [("bool", 50), ("gyroscope", 3), ("motor", 90), ("rotor", 2), ("sensor", 40), ("tensor", 80)];
        let lexicon = lexicon::read(&lexicon::write(&words)).unwrap();
        let corrected =
            ["gyorscpe", "sensr", "motro", "snesor", "boil", "censor", "guitar"].map(|word| correct(word, &lexicon));
        assert_eq!(corrected, [Some("gyroscope"), Some("sensor"), Some("motor"), Some("sensor"), None, None, None]);
        assert_eq!(
            ["gyors", "snes", "moth"].map(|start| correct_prefix(start, &lexicon)),
            [Some("gyros"), Some("sens"), None]
        );
        assert!(!may_be_misspelt("e0383") && !may_be_misspelt("imu"));
    }
}
