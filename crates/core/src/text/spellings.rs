//! Other forms of one word: with its accents, with its umlauts spelt out, or without its particle.

use super::normalize::strip_accents;

const SPELT_OUT: [(&str, &str); 6] = [("ä", "ae"), ("ö", "oe"), ("ü", "ue"), ("æ", "ae"), ("ø", "oe"), ("å", "aa")];
/// The syllables of which Korean's particles, its plural and its copula are made.
const PARTICLE_SYLLABLES: &str = "이가은는을를의에서도로으와과만게까지부터보다처럼나란들입니인";

/// The start of `word` that holds its stem and all of its accents, if it has any. Stems have none.
pub(super) fn accented<'a>(word: &'a str, stem: &str) -> Option<&'a str> {
    let last = word.rfind(|c: char| !c.is_ascii())?;
    if strip_accents(word.to_owned()) == word {
        return None;
    }
    let ends = word.char_indices().skip(stem.chars().count());
    Some(&word[..ends.map(|(at, _)| at).find(|&at| at > last).unwrap_or(word.len())])
}

/// `word` as it is typed on a keyboard without its letters, in the languages that have such a custom.
pub(super) fn spelt_out(word: &str, language: &str) -> Option<String> {
    // English books have it in names.
    (!word.is_ascii() && matches!(language, "da" | "de" | "en" | "no" | "sv"))
        .then(|| SPELT_OUT.iter().fold(word.to_owned(), |word, (letter, pair)| word.replace(letter, pair)))
        .filter(|spelt| spelt != word)
}

/// The reverse of [`spelt_out`], for German.
pub(crate) fn with_umlauts(word: &str) -> String {
    SPELT_OUT[..3].iter().fold(word.to_owned(), |word, (letter, pair)| word.replace(pair, letter))
}

/// The first syllable of a Korean word, if only particles follow. Pairs of syllables find longer nouns already.
pub(super) fn short_korean_noun(word: &str) -> Option<&str> {
    let (noun, rest) = word.split_at(word.chars().next()?.len_utf8());
    (!rest.is_empty() && rest.chars().all(|c| PARTICLE_SYLLABLES.contains(c))).then_some(noun)
}
