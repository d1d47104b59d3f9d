//! Tells when a stop word is the subject, as in "for loop" and "WHERE clause".

use super::tokens::Token;

/// The stop words that programming and query languages have as keywords.
const KEYWORDS: &str = "and any as by do for from having if in into is not on or then this when where with";
/// Nouns that make a name of the keyword before them.
const CONSTRUCTS: &str = "block clause condition expression keyword loop operator pointer statement syntax";

/// Whether `word` is one of the words of `list`, which are parted by spaces.
pub fn is_among(list: &str, word: &str) -> bool {
    // Splitting bytes is several times as fast as splitting text, which sets up a search for each short word.
    list.as_bytes().split(|&byte| byte == b' ').any(|listed| listed.eq_ignore_ascii_case(word.as_bytes()))
}

/// The term for `word` as a subject. It differs from the bare word, which any heading may hold in passing.
pub(super) fn subject_term(word: &str) -> String {
    format!("{word}`")
}

/// Whether the stop word at `at` names something. `is_label` says that the text is a question or a heading.
pub(super) fn is_subject(tokens: &[Token], at: usize, is_label: bool) -> bool {
    let word = tokens[at].text;
    let before = at.checked_sub(1).map_or("", |before| tokens[before].text);
    let after = tokens.get(at + 1).filter(|next| next.gap == " " || next.gap == "-").map_or("", |next| next.text);
    let is_capitals = |word: &str| word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_uppercase());
    // Among other capitals it is only shouted.
    if is_capitals(word) && !is_capitals(before) && !is_capitals(after) {
        return true;
    }
    if !is_among(KEYWORDS, word) {
        return false;
    }
    // In running text, "this keyword" points at another one.
    let points = !is_label && word.eq_ignore_ascii_case("this") && !is_among("a the", before);
    (is_among(CONSTRUCTS, after.trim_end_matches('s')) && !points)
        || [before, after].iter().any(|word| is_among("vs versus", word))
        || (is_label && tokens.len() <= 2)
}
