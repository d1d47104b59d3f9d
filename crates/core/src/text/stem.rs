//! Reduces the forms of a word to one stem.

use super::normalize::strip_accents;
use super::script::Script;
use rust_stemmers::{Algorithm, Stemmer};

/// Where no stemmer exists, words that start alike for this long count as one word.
const TRUNCATED_CHARS: usize = 6;

/// Endings of number, case and gender, longest first.
const HINDI_ENDINGS: &str = "ियों ियां ाओं ाएं ाये ओं एं ों ें ां ता ती ते ना नी ने कर ा ि ी ु ू े ो";
const URDU_ENDINGS: &str = "يوں ياں وں يں ات ے ي ه ا";

/// The stem of a lower-case word in a book in `language`.
pub(crate) fn stem(word: &str, language: &str) -> String {
    let Some(script) = word.chars().next().map(Script::of) else {
        return String::new();
    };
    if word.chars().any(|c| c.is_ascii_digit()) {
        return word.to_owned();
    }
    let algorithm = match (script, language) {
        (Script::Latin, _) => latin_algorithm(language),
        (Script::Cyrillic, "ru" | "en") => Some(Algorithm::Russian),
        (Script::Greek, _) => Some(Algorithm::Greek),
        (Script::Tamil, _) => Some(Algorithm::Tamil),
        (Script::Arabic, "ar") => Some(Algorithm::Arabic),
        (Script::Arabic, _) => return strip_ending(word, URDU_ENDINGS),
        (Script::Devanagari, _) => return strip_ending(word, HINDI_ENDINGS),
        _ => None,
    };
    strip_accents(match algorithm {
        Some(algorithm) => Stemmer::create(algorithm).stem(word).into_owned(),
        None => word.chars().take(TRUNCATED_CHARS).collect(),
    })
}

/// Whether Latin words in a book in `language` are taken for English.
pub(crate) fn borrows_english(language: &str) -> bool {
    "en ar bg bn el fa he hi ja ko ru ta th uk ur zh".split(' ').any(|code| code == language)
}

fn latin_algorithm(language: &str) -> Option<Algorithm> {
    Some(match language {
        "da" => Algorithm::Danish,
        "de" => Algorithm::German,
        "es" => Algorithm::Spanish,
        "fi" => Algorithm::Finnish,
        "fr" => Algorithm::French,
        "hu" => Algorithm::Hungarian,
        "it" => Algorithm::Italian,
        "nl" => Algorithm::Dutch,
        "no" => Algorithm::Norwegian,
        "pt" => Algorithm::Portuguese,
        "ro" => Algorithm::Romanian,
        "sv" => Algorithm::Swedish,
        "tr" => Algorithm::Turkish,
        _ if borrows_english(language) => Algorithm::English,
        _ => return None,
    })
}

fn strip_ending(word: &str, endings: &str) -> String {
    let mut stems = endings.split(' ').filter_map(|ending| word.strip_suffix(ending));
    stems.find(|stem| stem.chars().count() >= 2).unwrap_or(word).to_owned()
}
