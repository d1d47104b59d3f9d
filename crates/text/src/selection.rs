//! The sentence or the line around a selected word.

use crate::sentence::sentences;

/// Whether a selection is only a word or two, and so says too little without its sentence.
pub fn is_word_or_two(text: &str) -> bool {
    // Thai, Lao, Chinese and Japanese put no spaces between words.
    let unspaced = text.chars().filter(|c| matches!(c, '\u{e00}'..='\u{eff}' | '\u{3040}'..='\u{9fff}')).count();
    text.split_whitespace().count() <= 2 && unspaced <= 8 && text.chars().count() <= 60
}

/// The sentence that holds `selected`, given its block's text on either side.
pub fn widen(before: &str, selected: &str, after: &str) -> String {
    let block = format!("{before}{selected}{after}");
    let first = before.len() + selected.len() - selected.trim_start().len();
    let last = (before.len() + selected.trim_end().len()).max(first + 1);
    let ends: Vec<usize> = sentences(&block).into_iter().map(|sentence| sentence.end).collect();
    let start = ends.iter().copied().rfind(|&end| end <= first).unwrap_or(0);
    let end = ends.into_iter().find(|&end| end >= last).unwrap_or(block.len());
    block[start..end].trim().to_owned()
}

/// The line of code that holds `selected`, with its indentation.
pub fn widen_to_line(before: &str, selected: &str, after: &str) -> String {
    let start = before.rsplit('\n').next().unwrap_or_default();
    let end = if selected.ends_with('\n') { "" } else { after.split('\n').next().unwrap_or_default() };
    format!("{start}{selected}{end}").trim_end().trim_start_matches('\n').to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    /// The selection stands between bars.
    #[track_caller]
    fn check(block: &str, sentence: &str) {
        let parts: Vec<_> = block.split('|').collect();
        assert_eq!(widen(parts[0], parts[1], parts[2]), sentence);
    }

    #[test]
    fn widens_to_the_sentence() {
        check("One. The |gain| is 2.5, e.g. Kp here. Three.", "The gain is 2.5, e.g. Kp here.");
        check("One.| Two |words! Three.", "Two words!");
        check("He said “go.” Then |left.| More.", "Then left.");
        check("最初の文。|関節|が回る。次の文。", "関節が回る。");
        check("پہلا جملہ۔ یہ |روبوٹ| ہے۔ تیسرا۔", "یہ روبوٹ ہے۔");
    }

    #[test]
    fn widens_code_to_its_line() {
        assert_eq!(widen_to_line("a = 1\n  b = ", "step", "(a)\nc"), "  b = step(a)");
    }

    #[test]
    fn counts_words_in_any_script() {
        assert!(is_word_or_two("integral windup") && is_word_or_two("関節"));
        assert!(!is_word_or_two("three whole words") && !is_word_or_two("ロボットの関節が回転する理由"));
    }

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn the_sentence_holds_the_selection(parts in prop::array::uniform3("[aB é.。”\n\\[1\\]]{0,20}")) {
            prop_assert!(widen(&parts[0], &parts[1], &parts[2]).contains(parts[1].trim()));
        }
    }
}
