//! The words of a text, for telling whether two texts say the same, whatever their markup.

use std::collections::BTreeSet;

use askbook_core::{is_unspaced, lowercase};

/// The distinct words of some texts.
pub struct Words(BTreeSet<String>);

impl Words {
    pub fn of<'a>(texts: impl IntoIterator<Item = &'a str>) -> Self {
        Self(texts.into_iter().flat_map(words).collect())
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// How many of these words `other` lacks.
    pub fn count_missing_from(&self, other: &Self) -> usize {
        self.0.difference(&other.0).count()
    }
}

/// In order, and in lower case. In a script without spaces, each two neighbouring characters count as a word.
pub fn words(text: &str) -> Vec<String> {
    let characters: Vec<char> = lowercase(text).chars().collect();
    let mut words = Vec::new();
    for run in characters.chunk_by(|&a, &b| class(a) == class(b)) {
        match class(run[0]) {
            CharClass::Spaced => words.push(String::from_iter(run)),
            CharClass::Unspaced => words.extend(run.windows(run.len().min(2)).map(String::from_iter)),
            CharClass::Gap => {}
        }
    }
    words
}

#[derive(PartialEq)]
enum CharClass {
    Spaced,
    Unspaced,
    Gap,
}

fn class(character: char) -> CharClass {
    match character {
        _ if !character.is_alphanumeric() => CharClass::Gap,
        _ if is_unspaced(character) => CharClass::Unspaced,
        _ => CharClass::Spaced,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(text: &str, expected: &[&str]) {
        assert_eq!(Vec::from_iter(Words::of([text]).0), expected);
    }

    #[test]
    fn case_markup_and_repetition_make_no_word() {
        check("| **Rye** | `rye` | 2 kg |", &["2", "kg", "rye"]);
        check("- - -", &[]);
    }

    #[test]
    fn unspaced_text_is_cut_into_pairs() {
        check("用ROS节点。机器人", &["ros", "器人", "机器", "用", "节点"]);
    }
}
