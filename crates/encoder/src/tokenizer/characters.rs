//! What normalisation does to each character. The table is data, made at build time for the model's settings, so
//! browsers download no Unicode tables as code and cannot disagree with the indexer.

/// How a normalised character bears on the words around it.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Word,
    Alone,
    Space,
}

/// What happens to a character. The values are the letters that the stored table uses.
#[derive(Clone, Copy, PartialEq)]
#[repr(u8)]
pub enum Class {
    /// Kept, as part of a word.
    Word = b'w',
    /// Kept, as a word of its own: punctuation and Chinese characters.
    Alone = b'a',
    /// Ends a word.
    Space = b's',
    /// Left out: control characters, and accents if the model strips them.
    Dropped = b'd',
    /// Swapped for its entry among the replacements, if it has one: capitals and accented letters.
    Replaced = b'r',
    /// A Hangul syllable that splits into letters, by a formula that saves 11,172 replacements.
    Syllable = b'h',
}

impl Class {
    const ALL: [Self; 6] = [Self::Word, Self::Alone, Self::Space, Self::Dropped, Self::Replaced, Self::Syllable];
}

/// The class of every character, and the replacements.
pub struct Characters {
    /// The first character of each run of one class, ascending.
    runs: Vec<(char, Class)>,
    /// A character and one of those that replace it, ascending by the former.
    replacements: Vec<(char, char)>,
    ascii: [Class; 128],
}

impl Characters {
    /// Reads two strings of character pairs: a run's start and its class letter, and a character and its replacement.
    /// A longer replacement takes several pairs.
    pub fn new(runs: &str, replacements: &str) -> Option<Self> {
        let mut table = Self { runs: Vec::new(), replacements: pairs(replacements), ascii: [Class::Word; 128] };
        for (start, letter) in pairs(runs) {
            table.runs.push((start, Class::ALL.into_iter().find(|&class| char::from(class as u8) == letter)?));
        }
        for byte in 0..128 {
            table.ascii[usize::from(byte)] = table.search(char::from(byte));
        }
        Some(table)
    }

    /// What [`Self::new`] was given.
    #[cfg(feature = "build")]
    pub fn to_strings(&self) -> [String; 2] {
        [
            self.runs.iter().flat_map(|&(start, class)| [start, char::from(class as u8)]).collect(),
            self.replacements.iter().flat_map(|&(from, to)| [from, to]).collect(),
        ]
    }

    /// Calls `emit` with each character that `character` becomes.
    pub fn normalize(&self, character: char, emit: &mut dyn FnMut(char, Role)) {
        let role = |class| match class {
            Class::Alone => Role::Alone,
            Class::Space => Role::Space,
            _ => Role::Word,
        };
        match self.class(character) {
            Class::Dropped => {}
            Class::Replaced => {
                let first = self.replacements.partition_point(|&(from, _)| from < character);
                // No character has more than four; the limit bounds what a damaged table can cost.
                for &(_, to) in self.replacements[first..].iter().take(4).take_while(|&&(from, _)| from == character) {
                    emit(to, role(self.class(to)));
                }
            }
            Class::Syllable => {
                let index = u32::from(character).saturating_sub(0xAC00);
                let letters = [0x1100 + index / 588, 0x1161 + index % 588 / 28, 0x11A7 + index % 28];
                for &letter in &letters[..if index.is_multiple_of(28) { 2 } else { 3 }] {
                    emit(char::from_u32(letter).unwrap_or(character), Role::Word);
                }
            }
            class => emit(character, role(class)),
        }
    }

    fn class(&self, character: char) -> Class {
        self.ascii.get(character as usize).copied().unwrap_or_else(|| self.search(character))
    }

    fn search(&self, character: char) -> Class {
        let started = self.runs.partition_point(|&(start, _)| start <= character);
        self.runs[..started].last().map_or(Class::Word, |&(_, class)| class)
    }
}

fn pairs(text: &str) -> Vec<(char, char)> {
    let (mut characters, mut pairs) = (text.chars(), Vec::new());
    while let (Some(first), Some(second)) = (characters.next(), characters.next()) {
        pairs.push((first, second));
    }
    pairs
}
