//! The lexicon: the book's words as they are spelt, for correcting, completing and finding compounds. It is fetched on
//! first need.

use super::codec::{ByteReader, ByteWriter};

/// Only the commonest words of a very large book are kept, so that the file stays near 200 kB.
const MAX_WORDS: usize = 60_000;

#[derive(Debug)]
pub(crate) struct LexiconEntry {
    pub word: String,
    /// The base-2 logarithm of how often the book uses it.
    pub log_frequency: u8,
    /// Its length in characters, and [`letter_set`]. They rule out most words without a comparison.
    pub length: usize,
    pub letters: u32,
}

/// One bit for each letter that the word has. Alphabets longer than 32 share bits.
pub(crate) fn letter_set(word: &str) -> u32 {
    word.chars().fold(0, |set, c| set | 1 << (u32::from(c) % 32))
}

/// The words that start with `prefix`, which is in lower case.
pub(crate) fn starting_with<'a>(lexicon: &'a [LexiconEntry], prefix: &str) -> &'a [LexiconEntry] {
    let rest = &lexicon[lexicon.partition_point(|entry| entry.word.as_str() < prefix)..];
    &rest[..rest.partition_point(|entry| entry.word.starts_with(prefix))]
}

/// From sorted words and their counts.
pub(crate) fn write(words: &[(&str, u32)]) -> Vec<u8> {
    let mut least = 1;
    while words.iter().filter(|&&(_, count)| count >= least).count() > MAX_WORDS {
        least += least.div_ceil(4);
    }
    let kept: Vec<_> = words.iter().filter(|&&(_, count)| count >= least).collect();
    let mut writer = ByteWriter::default();
    writer.count(kept.len());
    let mut previous = "";
    for &(word, count) in kept {
        writer.next_word(previous, word).number(count.ilog2());
        previous = word;
    }
    writer.0
}

pub(crate) fn read(payload: &[u8]) -> Option<Vec<LexiconEntry>> {
    let mut word = String::new();
    ByteReader(payload).list(|reader| {
        reader.next_word(&mut word)?;
        let (length, letters) = (word.chars().count(), letter_set(&word));
        Some(LexiconEntry { word: word.clone(), log_frequency: reader.number()?, length, letters })
    })
}
