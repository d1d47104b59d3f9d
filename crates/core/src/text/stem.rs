//! Reduces the forms of a word to one stem.

use super::normalize::strip_accents;
use super::script::Script;
use super::snowball;
use askbook_protocol::IndexError;
use rust_stemmers::Algorithm;

/// Where no stemmer exists, words that start alike for this long count as one word.
const TRUNCATED_CHARS: usize = 6;
const FRAGMENT_CHARS: usize = 5;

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
        (Script::Cyrillic, "ru") => Some(Algorithm::Russian),
        (Script::Greek, "el") => Some(Algorithm::Greek),
        (Script::Tamil, "ta") => Some(Algorithm::Tamil),
        (Script::Arabic, "ar") => Some(Algorithm::Arabic),
        (Script::Arabic, _) => return strip_ending(word, URDU_ENDINGS),
        (Script::Devanagari, _) => return strip_ending(word, HINDI_ENDINGS),
        _ => None,
    };
    strip_accents(match algorithm {
        Some(algorithm) => snowball::stem(word, language, algorithm),
        None => word.chars().take(TRUNCATED_CHARS).collect(),
    })
}

/// Whether a book in `language` uses a Snowball stemmer other than English, which a browser must fetch first.
pub fn needs_stemmer(language: &str) -> bool {
    matches!(language, "ar" | "el" | "ru" | "ta")
        || latin_algorithm(language).is_some_and(|it| it != Algorithm::English)
}

/// Refuses a language whose stemmer this program lacks: its terms would silently differ from the index's.
pub(crate) fn require_stemmer(language: &str) -> Result<(), IndexError> {
    if needs_stemmer(language) && !snowball::has_every_stemmer() {
        let message = format!("The stemmer for \"{language}\" is missing. Turn on askbook-core's `stemmers` feature.");
        return Err(IndexError::invalid(message));
    }
    Ok(())
}

/// Pieces of `stem` that find the relatives which a stemmer misses. English has few, and an encoder to find them.
pub(crate) fn fragments(stem: &str, language: &str) -> Vec<String> {
    if (stem.is_ascii() && borrows_english(language)) || stem.bytes().any(|byte| byte.is_ascii_digit()) {
        return Vec::new();
    }
    // Arabic changes a word at both ends and inside. Other languages mostly add to its end.
    if language == "ar" {
        let letters: Vec<char> = ['_'].into_iter().chain(stem.chars()).chain(['_']).collect();
        return letters.windows(3).map(|three| three.iter().chain(&['*']).collect()).collect();
    }
    let start = stem.char_indices().nth(FRAGMENT_CHARS - 1).map(|(at, c)| &stem[..at + c.len_utf8()]);
    start.map(|start| format!("{start}*")).into_iter().collect()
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
