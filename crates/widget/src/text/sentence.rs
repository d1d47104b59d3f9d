//! Sentences around a selected word or a citation.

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
    let start = ends(&block).take_while(|&end| end <= first).last().unwrap_or(0);
    let end = ends(&block).find(|&end| end >= last).unwrap_or(block.len());
    block[start..end].trim().to_owned()
}

/// The line of code that holds `selected`.
pub fn widen_to_line(before: &str, selected: &str, after: &str) -> String {
    let start = before.rsplit('\n').next().unwrap_or_default();
    let end = after.split('\n').next().filter(|_| !selected.ends_with('\n')).unwrap_or_default();
    format!("{start}{selected}{end}").trim().to_owned()
}

/// What a citation vouches for: the last sentence before its marker, or the code or formula that ends there.
pub fn claim(before_marker: &str) -> String {
    let mut text = before_marker.to_owned();
    for (marker, _) in super::markers::provisional(before_marker).into_iter().rev() {
        text.replace_range(before_marker[..marker.start].trim_end_matches(' ').len()..marker.end, "");
    }
    let text = text.trim_end_matches([' ', ',', '\n', '|']);
    for fence in ["```", "~~~", "$$"] {
        if let Some(start) = text
            .strip_suffix(fence)
            .filter(|open| open.trim_end_matches(' ').ends_with('\n'))
            .and_then(|open| open.rfind(fence))
        {
            return text[start..].to_owned();
        }
    }
    let start = ends(text).take_while(|&end| end < text.len()).last().unwrap_or(0);
    let sentence = text[start..].trim_start_matches([' ', '>', '#', '|']);
    sentence.strip_prefix("- ").or(sentence.strip_prefix("* ")).unwrap_or(sentence).to_owned()
}

/// The offsets just past each sentence's end.
fn ends(text: &str) -> impl Iterator<Item = usize> {
    text.char_indices().filter_map(|(at, c)| {
        let rest = text[at + c.len_utf8()..].trim_start_matches(['"', '”', '’', ')', '」']);
        let is_end = match c {
            '\n' => return Some(at + 1),
            '。' | '！' | '？' | '۔' | '؟' | '।' => true,
            '.' | '!' | '?' => {
                let word = text[..at].rsplit([' ', '(']).next().unwrap_or_default();
                let is_short_form = ["e.g", "i.e", "vs", "cf", "Fig", "Eq", "Dr"].contains(&word);
                rest.starts_with(' ') && !is_short_form && !rest[1..].starts_with(|c: char| c.is_ascii_lowercase())
            }
            _ => false,
        };
        is_end.then_some(text.len() - rest.len())
    })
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
        assert_eq!(widen_to_line("a = 1\n  b = ", "step", "(a)\nc"), "b = step(a)");
    }

    #[test]
    fn counts_words_in_any_script() {
        assert!(is_word_or_two("integral windup") && is_word_or_two("関節"));
        assert!(!is_word_or_two("three whole words") && !is_word_or_two("ロボットの関節が回転する理由"));
    }

    #[test]
    fn finds_the_claim() {
        assert_eq!(claim("First [1]. The gain is high [2]"), "The gain is high");
        assert_eq!(claim("Run:\n\n```sh\nmake all\n```\n"), "```sh\nmake all\n```");
        assert_eq!(claim("So\n$$\nx = 1\n$$ "), "$$\nx = 1\n$$");
        assert_eq!(claim("Steps:\n- Tune it. "), "Tune it.");
    }

    proptest! {
        #![proptest_config(crate::text::seeded())]
        #[test]
        fn the_sentence_holds_the_selection(parts in prop::array::uniform3("[aB é.。”\n\\[1\\]]{0,20}")) {
            prop_assert!(widen(&parts[0], &parts[1], &parts[2]).contains(parts[1].trim()));
            prop_assert!(claim(&parts[0]).len() <= parts[0].len());
        }
    }
}
