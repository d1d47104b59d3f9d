//! Works out what BERT's normaliser does to every character, for the tokenizer's table.

use std::ops::RangeInclusive;

use unicode_categories::UnicodeCategories;
use unicode_normalization::char::decompose_canonical;

use crate::tokenizer::{Characters, Class};

/// The blocks that the reference tokenizer counts as Chinese characters.
const CHINESE: [RangeInclusive<char>; 7] = [
    '\u{3400}'..='\u{4DBF}',
    '\u{4E00}'..='\u{9FFF}',
    '\u{F900}'..='\u{FAFF}',
    '\u{20000}'..='\u{2A6DF}',
    '\u{2A700}'..='\u{2B81F}',
    '\u{2B920}'..='\u{2CEAF}',
    '\u{2F800}'..='\u{2FA1F}',
];

const HANGUL_SYLLABLES: RangeInclusive<char> = '\u{AC00}'..='\u{D7A3}';

/// Long stretches in which every character is treated like the first. Skipping them saves nine tenths of the work.
const UNIFORM: [RangeInclusive<char>; 9] = [
    '\u{3400}'..='\u{4DBF}',
    '\u{4E00}'..='\u{9FFF}',
    HANGUL_SYLLABLES,
    '\u{E000}'..='\u{F8FF}',
    '\u{20000}'..='\u{2A6DF}',
    '\u{2CEB0}'..='\u{2F7FF}',
    '\u{2FA20}'..='\u{DFFFF}',
    '\u{F0000}'..='\u{FFFFD}',
    '\u{100000}'..='\u{10FFFD}',
];

/// A model's normaliser settings.
#[derive(Clone, Copy)]
pub struct Normalizer {
    pub clean: bool,
    pub split_chinese: bool,
    pub strip_accents: bool,
    pub lowercase: bool,
}

impl Normalizer {
    pub fn table(self) -> Characters {
        let (mut runs, mut replacements, mut output) = (String::new(), String::new(), Vec::new());
        let mut previous = None;
        let mut characters = '\0'..=char::MAX;
        while let Some(character) = characters.next() {
            let class = self.classify(character, &mut output);
            if previous.replace(class) != Some(class) {
                runs.extend([character, char::from(class as u8)]);
            }
            if class == Class::Replaced {
                replacements.extend(output.iter().flat_map(|&to| [character, to]));
            }
            if let Some(stretch) = UNIFORM.iter().find(|stretch| *stretch.start() == character) {
                characters = *stretch.end()..=char::MAX;
                characters.next();
            }
        }
        Characters::new(&runs, &replacements).expect("every class has a letter")
    }

    /// Leaves the replacement in `output` if the class is [`Class::Replaced`].
    fn classify(self, character: char, output: &mut Vec<char>) -> Class {
        let is_control = character.is_other() && !matches!(character, '\t' | '\n' | '\r');
        if self.clean && (is_control || character == char::REPLACEMENT_CHARACTER) {
            return Class::Dropped;
        }
        if character.is_whitespace() {
            return Class::Space;
        }
        if self.strip_accents && HANGUL_SYLLABLES.contains(&character) {
            return Class::Syllable;
        }
        output.clear();
        let mut push = |part: char| if self.lowercase { output.extend(part.to_lowercase()) } else { output.push(part) };
        if self.strip_accents {
            decompose_canonical(character, |part| {
                if !part.is_mark_nonspacing() {
                    push(part);
                }
            });
        } else {
            push(character);
        }
        match output[..] {
            [] => Class::Dropped,
            [same] if same == character && self.stands_alone(character) => Class::Alone,
            [same] if same == character => Class::Word,
            _ => Class::Replaced,
        }
    }

    fn stands_alone(self, character: char) -> bool {
        character.is_ascii_punctuation()
            || character.is_punctuation()
            || self.split_chinese && CHINESE.iter().any(|block| block.contains(&character))
    }
}
