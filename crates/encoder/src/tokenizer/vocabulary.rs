//! Finds tokens by their text. Loading makes one pass over the list and allocates nothing for each token.

/// The most tokens that a vocabulary may have.
const MAX_TOKENS: usize = 1 << 20;
const EMPTY_SLOT: u32 = u32::MAX;

/// A list of tokens, in which a token's id is its place.
pub struct Vocabulary {
    /// Each token, then a line feed.
    lines: String,
    /// Where each line starts, then where the last one ends.
    starts: Vec<u32>,
    /// An open-addressed hash table of ids, at most half full.
    slots: Vec<u32>,
    longest: usize,
}

impl Vocabulary {
    /// Reads one token from each line. Of two equal tokens, the later counts. `None` if there are too many.
    pub fn new(lines: String) -> Option<Self> {
        let mut starts = vec![0];
        for (offset, _) in lines.bytes().enumerate().filter(|&(_, byte)| byte == b'\n') {
            if starts.len() > MAX_TOKENS {
                return None;
            }
            starts.push(offset as u32 + 1);
        }
        let slots = vec![EMPTY_SLOT; (2 * starts.len()).next_power_of_two()];
        let mut vocabulary = Self { lines, starts, slots, longest: 0 };
        for id in 0..vocabulary.len() as u32 {
            let token = vocabulary.token(id);
            let (slot, length) = (vocabulary.slot("", token), token.len());
            vocabulary.slots[slot] = id;
            vocabulary.longest = vocabulary.longest.max(length);
        }
        Some(vocabulary)
    }

    /// What [`Self::new`] was given.
    #[cfg(feature = "build")]
    pub fn lines(&self) -> &str {
        &self.lines
    }

    /// How many tokens there are.
    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// The length in bytes of the longest token.
    pub fn longest(&self) -> usize {
        self.longest
    }

    /// The text of a token. `id` must be less than [`Self::len`].
    pub fn token(&self, id: u32) -> &str {
        &self.lines[self.starts[id as usize] as usize..self.starts[id as usize + 1] as usize - 1]
    }

    /// The id of the token that is `prefix` followed by `piece`.
    pub fn find(&self, prefix: &str, piece: &str) -> Option<u32> {
        Some(self.slots[self.slot(prefix, piece)]).filter(|&id| id != EMPTY_SLOT)
    }

    /// The slot that holds this token, or the empty one where it belongs.
    fn slot(&self, prefix: &str, piece: &str) -> usize {
        let fnv = |hash: u32, byte: u8| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
        let mut slot = prefix.bytes().chain(piece.bytes()).fold(0x811c_9dc5, fnv) as usize;
        loop {
            slot &= self.slots.len() - 1;
            let id = self.slots[slot];
            if id == EMPTY_SLOT || self.token(id).strip_prefix(prefix) == Some(piece) {
                return slot;
            }
            slot += 1;
        }
    }
}
