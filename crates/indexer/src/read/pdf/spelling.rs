//! Spells out the letters of a line. A PDF has no words, so gaps become spaces.

use askbook_protocol::markup::{Inline, spelled};

use super::letters::{Letter, Script, UNKNOWN, WORD_GAP};

/// TeX's older fonts draw an accent apart from its letter.
const ACCENTS: [(&str, char); 7] = [
    ("´", '\u{301}'),
    ("`", '\u{300}'),
    ("¨", '\u{308}'),
    ("ˆ", '\u{302}'),
    ("˜", '\u{303}'),
    ("¸", '\u{327}'),
    ("ˇ", '\u{30c}'),
];

/// `gap_between` measures the room between two letters that follow each other.
pub fn spell(letters: &[&Letter], gap_between: impl Fn(&Letter, &Letter) -> f64) -> String {
    let (mut text, mut last) = (String::new(), None::<&Letter>);
    for (at, stretch) in letters.chunk_by(|a, b| a.script == b.script).enumerate() {
        let mut part = String::new();
        for letter in stretch {
            let gap = last.map_or(0.0, |last| gap_between(last, letter));
            // The lower half of a fraction starts under the upper one.
            let is_stacked = gap < -0.3 && last.is_some_and(|last| last.script.is_some()) && letter.script.is_none();
            if gap > WORD_GAP || is_stacked || letter.is_field || last.is_some_and(|last| last.is_field) {
                part.push(' ');
            }
            let accent = ACCENTS.iter().find(|(accent, _)| gap < -0.2 && part.ends_with(accent));
            if accent.is_some() {
                part.pop();
            }
            part += &letter.text;
            part.extend(accent.map(|&(_, mark)| mark));
            // A mark that is drawn over its letter has no width.
            if letter.width > 0.0 || last.is_none() {
                last = Some(letter);
            }
        }
        match stretch[0].script {
            Some(script) if !part.trim().is_empty() => push_script(&mut text, &part, script),
            // A note's number is no part of its first word.
            _ if at == 1 && letters[0].script == Some(Script::Raised) && part.starts_with(char::is_alphanumeric) => {
                text.extend([" ", &part]);
            }
            _ => text += &part,
        }
    }
    // A soft hyphen that is drawn inside a line is a hyphen.
    let (body, end) = text.split_at(text.trim_end().trim_end_matches('\u{ad}').len());
    let text = body.replace('\u{ad}', "-") + end;
    // An unknown glyph that is no part of a word is an ornament, or a piece of a formula.
    let word = |word: &str| if is_damaged(word) { word.to_owned() } else { word.replace(UNKNOWN, "") };
    if text.contains(UNKNOWN) { text.split(' ').map(word).collect::<Vec<_>>().join(" ") } else { text }
}

fn push_script(text: &mut String, part: &str, script: Script) {
    if part.starts_with(' ') && !text.is_empty() {
        text.push(' ');
    }
    let span = if script == Script::Raised { Inline::Superscript } else { Inline::Subscript };
    *text += &spelled(&span, text, part.trim());
    if part.ends_with(' ') {
        text.push(' ');
    }
}

/// Whether a word lacks a letter, or has the letters of an Indian script in the order in which they are drawn.
pub fn is_damaged(word: &str) -> bool {
    let is_vowel_sign = |c| matches!(c, '\u{900}'..='\u{dff}') && unicode_normalization::char::is_combining_mark(c);
    let is_word = || word.chars().filter(|c| c.is_alphanumeric()).count() > 1 && !word.contains(['^', '_', '=']);
    (word.contains(UNKNOWN) && is_word()) || word.starts_with(is_vowel_sign)
}
