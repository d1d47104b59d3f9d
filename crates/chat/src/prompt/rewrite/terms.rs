//! Finds the terms that earlier parts introduced as `term (original)`, so that a later part uses the same.

use std::collections::BTreeSet;

use askbook_text::byte_offset;

use crate::text::chars;

const MAX_TERMS: usize = 20;
/// Nothing marks where a term starts, so up to this much of its clause is given. No original is longer either.
const TERM_CHARS: usize = 40;

/// The first mention in `earlier` of each term whose original `part` has.
pub(super) fn introduced(earlier: &str, part: &str) -> Vec<String> {
    let (part, mut seen) = (part.to_lowercase(), BTreeSet::new());
    let mention = |text: &str| {
        let (before, original) = text.strip_suffix([')', '）'])?.rsplit_once(['(', '（'])?;
        let original = original.trim_matches(['*', '_']);
        let is_words = original.chars().all(|c| c.is_alphanumeric() || " -'’".contains(c));
        let singular = original.to_lowercase().trim_end_matches('s').to_owned();
        // A call or a link has its bracket straight after ASCII.
        let is_call = before.ends_with(|c: char| c.is_ascii_alphanumeric() || c == ']');
        let is_term = is_words
            && !is_call
            && singular.contains(char::is_alphabetic)
            && (2..=TERM_CHARS).contains(&chars(&singular));
        let clause = before.rsplit(|c| "\n.,:;|#،۔।，。、：".contains(c)).next()?.trim();
        (is_term && !clause.is_empty() && part.contains(&singular) && seen.insert(singular))
            .then(|| format!("{} ({original})", last_words(clause, TERM_CHARS)))
    };
    earlier.split_inclusive([')', '）']).filter_map(mention).take(MAX_TERMS).collect()
}

/// At most `limit` characters of the end of `text`, from the start of a word if its script has spaces.
pub(super) fn last_words(text: &str, limit: usize) -> &str {
    let (dropped, end) = text.split_at(byte_offset(text, chars(text).saturating_sub(limit)));
    match end.split_once(char::is_whitespace) {
        Some((cut, rest)) if dropped.ends_with(|c: char| !c.is_whitespace()) && cut.len() < rest.len() => rest,
        _ => end,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_term_is_given_once_and_only_to_a_part_that_has_it() {
        let earlier = "Luego, el **decaimiento** (weight decay) y la merma (Weight decay). Los cierres (closures), \
                       el par (torque), f(loss), [a](loss) y (1). 这是损失（loss）。";
        let terms = introduced(earlier, "Weight decay adds 1 to the loss of a closure.");
        assert_eq!(terms, ["el **decaimiento** (weight decay)", "Los cierres (closures)", "这是损失 (loss)"]);
    }

    #[test]
    fn the_list_is_bounded() {
        let earlier: String = (0..99).map(|at| format!("{} (term {at}) ", "é".repeat(500))).collect();
        let terms = introduced(&earlier, &earlier);
        assert!(terms.len() == MAX_TERMS && terms.iter().all(|term| chars(term) < 2 * TERM_CHARS));
    }

    #[test]
    fn no_word_is_cut() {
        assert_eq!(
            [16, 12, 10].map(|limit| last_words("alpha beta gamma", limit)),
            ["alpha beta gamma", "beta gamma", "beta gamma"]
        );
    }
}
