//! BERT's tokenizer: text to words, and words to the longest pieces in the vocabulary.

mod characters;
mod vocabulary;

pub use characters::Characters;
#[cfg(feature = "build")]
pub use characters::Class;
use characters::Role;
pub use vocabulary::Vocabulary;

/// A longer word becomes the unknown token.
pub const MAX_WORD_CHARACTERS: usize = 100;

/// Marks a piece that continues a word.
pub const CONTINUATION: &str = "##";

/// Turns text into token ids.
pub struct Tokenizer {
    pub characters: Characters,
    pub vocabulary: Vocabulary,
    pub unknown: u32,
    /// Tokens such as `[MASK]`, which stand for themselves wherever they are written. None is empty.
    pub literals: Vec<u32>,
}

impl Tokenizer {
    /// The ids of `text`, without the opening and closing tokens.
    pub fn encode(&self, text: &str) -> Vec<u32> {
        let literals: Vec<_> = self.literals.iter().map(|&id| (self.vocabulary.token(id), id)).collect();
        let (mut ids, mut word) = (Vec::new(), String::new());
        let mut rest = text.chars();
        loop {
            let ahead = rest.as_str();
            let Some(character) = rest.next() else { break };
            let opens = |token: &str| token.as_bytes()[0] == ahead.as_bytes()[0] && ahead.starts_with(token);
            let literal = literals.iter().filter(|(token, _)| opens(token)).max_by_key(|(token, _)| token.len());
            if let Some(&(token, id)) = literal {
                self.end_word(&mut word, &mut ids);
                ids.push(id);
                rest = ahead[token.len()..].chars();
                continue;
            }
            self.characters.normalize(character, &mut |character, role| {
                if role != Role::Word {
                    self.end_word(&mut word, &mut ids);
                }
                if role != Role::Space {
                    word.push(character);
                }
                if role == Role::Alone {
                    self.end_word(&mut word, &mut ids);
                }
            });
        }
        self.end_word(&mut word, &mut ids);
        ids
    }

    /// Moves `word` into `ids`: as pieces if they cover all of it, or else as the unknown token.
    fn end_word(&self, word: &mut String, ids: &mut Vec<u32>) {
        let before = ids.len();
        if word.chars().nth(MAX_WORD_CHARACTERS).is_some() || self.push_pieces(word, ids).is_none() {
            ids.truncate(before);
            ids.push(self.unknown);
        }
        word.clear();
    }

    fn push_pieces(&self, mut rest: &str, ids: &mut Vec<u32>) -> Option<()> {
        let mut prefix = "";
        while !rest.is_empty() {
            let mut ends = (1..=rest.len().min(self.vocabulary.longest())).rev();
            let (id, end) = ends.find_map(|end| Some((self.vocabulary.find(prefix, rest.get(..end)?)?, end)))?;
            ids.push(id);
            (prefix, rest) = (CONTINUATION, &rest[end..]);
        }
        Some(())
    }
}
