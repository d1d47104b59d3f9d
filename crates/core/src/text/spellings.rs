//! Other forms of one word: with its accents, with its umlauts spelt out, in the other kana, or without its particle.

use super::normalize::strip_accents;

const SPELT_OUT: [(&str, &str); 6] = [("ä", "ae"), ("ö", "oe"), ("ü", "ue"), ("æ", "ae"), ("ø", "oe"), ("å", "aa")];
/// Hebrew writes "and", "that", a preposition and "the" against the next word, in this order.
const HEBREW_PREFIXES: [&str; 5] = ["ו", "כ", "ש", "בכלמ", "ה"];
/// These two begin many words of their own, so they are taken only off longer ones.
const DOUBTFUL_HEBREW_PREFIXES: [char; 2] = ['מ', 'ש'];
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

/// `word` with two letters for each ligature, if it has any.
pub(super) fn without_ligatures(word: &str) -> Option<String> {
    word.contains(['œ', 'æ']).then(|| word.replace('œ', "oe").replace('æ', "ae"))
}

/// A Hebrew word without its points, and then without each further prefix that it may have.
pub(super) fn bare_hebrew(word: &str) -> Vec<String> {
    if !word.starts_with(|c| matches!(c, 'א'..='ת')) {
        return Vec::new();
    }
    let unpointed = word.replace(|c| matches!(c, '\u{591}'..='\u{5C7}'), "");
    let mut forms = Vec::from_iter((unpointed != word).then(|| unpointed.clone()));
    let mut rest = unpointed.as_str();
    for letters in HEBREW_PREFIXES {
        let shortest = if rest.starts_with(DOUBTFUL_HEBREW_PREFIXES) { 3 } else { 2 };
        if let Some(after) = rest.strip_prefix(|c| letters.contains(c)).filter(|it| it.chars().count() >= shortest) {
            forms.push(after.into());
            rest = after;
        }
    }
    forms
}

/// `text` with hiragana for its katakana, if it has any.
pub(super) fn in_hiragana(text: &str) -> Option<String> {
    let is_katakana = |c| matches!(c, 'ァ'..='ヶ');
    let shifted = |c: char| char::from_u32(u32::from(c) - u32::from('ァ') + u32::from('ぁ')).unwrap_or(c);
    text.contains(is_katakana).then(|| text.chars().map(|c| if is_katakana(c) { shifted(c) } else { c }).collect())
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
