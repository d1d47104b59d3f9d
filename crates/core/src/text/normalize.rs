//! Makes the different spellings of one word equal.

use super::script::Script;
use std::borrow::Cow;

/// The JavaScript engine already holds the Unicode tables, which would otherwise be a large part of the download.
/// Unicode never changes the normal form or the case pair of an assigned character, so both sides agree.
#[cfg(target_arch = "wasm32")]
mod unicode {
    use wasm_bindgen::prelude::wasm_bindgen;

    #[wasm_bindgen]
    extern "C" {
        #[wasm_bindgen(js_namespace = ["String", "prototype", "normalize"], js_name = call)]
        fn normalize(text: &str, form: &str) -> String;
        #[wasm_bindgen(js_namespace = ["String", "prototype", "toLowerCase"], js_name = call)]
        pub fn lowercase(text: &str) -> String;
    }

    pub fn nfkc(text: &str) -> String {
        normalize(text, "NFKC")
    }

    pub fn nfd(text: &str) -> String {
        normalize(text, "NFD")
    }
}

#[cfg(not(target_arch = "wasm32"))]
mod unicode {
    use unicode_normalization::UnicodeNormalization;

    pub fn nfkc(text: &str) -> String {
        text.nfkc().collect()
    }

    pub fn nfd(text: &str) -> String {
        text.nfd().collect()
    }

    pub fn lowercase(text: &str) -> String {
        text.to_lowercase()
    }
}

/// As [`str::to_lowercase`].
pub fn lowercase(text: &str) -> String {
    if text.is_ascii() { text.to_ascii_lowercase() } else { unicode::lowercase(text) }
}

/// NFKC, with one letter for each family of Arabic and Urdu variants, ASCII digits, and no invisible characters.
pub(crate) fn normalize(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { text.into() } else { unicode::nfkc(text).chars().filter_map(plain_variant).collect() }
}

/// Normalised and in lower case: the form in which words are compared.
pub(crate) fn fold(text: &str) -> String {
    lower(&normalize(text))
}

pub(crate) fn lower(word: &str) -> String {
    if word.is_ascii() {
        return word.to_ascii_lowercase();
    }
    // Turkish İ becomes an i with a second dot, which nobody types.
    unicode::lowercase(word).replace("i\u{307}", "i")
}

/// Lower case wherever that keeps every offset the same.
pub(crate) fn lower_in_place(text: &str) -> String {
    let mut lower = text.to_ascii_lowercase();
    if !text.is_ascii() {
        for (at, capital) in text.match_indices(|c: char| !c.is_ascii() && c.is_uppercase()) {
            let small = unicode::lowercase(capital);
            if small.len() == capital.len() {
                lower.replace_range(at..at + small.len(), &small);
            }
        }
    }
    lower
}

/// Readers often type Latin and Greek without accents. In other scripts a mark makes another letter.
pub(crate) fn strip_accents(word: String) -> String {
    if word.is_ascii() || !word.chars().all(|c| matches!(Script::of(c), Script::Latin | Script::Greek)) {
        return word;
    }
    let letters = unicode::nfd(&word);
    let mut plain = String::new();
    for c in letters.chars() {
        match c {
            '\u{300}'..='\u{36F}' => {}
            'ß' => plain.push_str("ss"),
            'ı' => plain.push('i'),
            'ł' => plain.push('l'),
            'đ' => plain.push('d'),
            'ς' => plain.push('σ'),
            _ => plain.push(c),
        }
    }
    plain
}

fn plain_variant(c: char) -> Option<char> {
    let digit = |zero: char| char::from_digit(u32::from(c) - u32::from(zero), 10);
    Some(match c {
        // Soft hyphen, joiners and direction marks.
        '\u{AD}' | '\u{200C}'..='\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{2069}' | '\u{FEFF}' => {
            return None;
        }
        // Optional vowel signs of Arabic and Hebrew, the Arabic stretching stroke, and the Devanagari nukta.
        '\u{64B}'..='\u{65F}' | '\u{670}' | '\u{640}' | '\u{5B0}'..='\u{5BD}' | '\u{93C}' => return None,
        'أ' | 'إ' | 'آ' | 'ٱ' => 'ا',
        'ى' | 'ی' | 'ې' => 'ي',
        'ک' | 'ڪ' => 'ك',
        'ة' | 'ہ' | 'ھ' | 'ۃ' | 'ۀ' | 'ۂ' | 'ە' => 'ه',
        'ۓ' => 'ے',
        '\u{901}' => '\u{902}',
        'ё' => 'е',
        'Ё' => 'Е',
        '’' | 'ʼ' => '\'',
        '٠'..='٩' => return digit('٠'),
        '۰'..='۹' => return digit('۰'),
        '०'..='९' => return digit('०'),
        '๐'..='๙' => return digit('๐'),
        _ => c,
    })
}
