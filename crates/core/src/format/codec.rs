//! Payloads are sequences of bincode's standard integers and byte strings. No other module knows of bincode.
//!
//! Strings are borrowed from the payload and lists grow item by item, so a false length cannot make us allocate.

use askbook_protocol::Metadata;
use bincode::config::{Configuration, Limit, LittleEndian, Varint, standard};
use bincode::{BorrowDecode, Encode};

/// The most that any file may hold once unpacked.
pub(crate) const LARGEST_PAYLOAD: usize = 1 << 30;
const CONFIG: Configuration<LittleEndian, Varint, Limit<LARGEST_PAYLOAD>> = standard().with_limit();

#[derive(Default)]
pub(crate) struct ByteWriter(pub Vec<u8>);

impl ByteWriter {
    fn put(&mut self, value: impl Encode) -> &mut Self {
        // Writing to memory cannot fail.
        let _ = bincode::encode_into_std_write(value, &mut self.0, CONFIG);
        self
    }

    pub(crate) fn number(&mut self, value: impl Into<u64>) -> &mut Self {
        self.put(value.into())
    }

    pub(crate) fn count(&mut self, value: usize) -> &mut Self {
        self.number(value as u64)
    }

    pub(crate) fn bytes(&mut self, value: &[u8]) -> &mut Self {
        self.put(value)
    }

    pub(crate) fn text(&mut self, value: &str) -> &mut Self {
        self.bytes(value.as_bytes())
    }

    pub(crate) fn labels(&mut self, tags: &[String], metadata: &Metadata) -> &mut Self {
        self.count(tags.len());
        for tag in tags {
            self.text(tag);
        }
        self.count(metadata.len());
        for (key, value) in metadata {
            self.text(key).text(value);
        }
        self
    }

    /// Writes one of a sorted list of words as the length that it shares with the one before, and the rest.
    pub(crate) fn next_word(&mut self, previous: &str, word: &str) -> &mut Self {
        let shared = previous.chars().zip(word.chars()).take_while(|(a, b)| a == b).map(|(c, _)| c.len_utf8()).sum();
        self.count(shared).text(&word[shared..])
    }
}

/// Every method gives `None` for bytes that are not what it expects.
pub(crate) struct ByteReader<'a>(pub &'a [u8]);

impl<'a> ByteReader<'a> {
    fn take<T: BorrowDecode<'a, ()>>(&mut self) -> Option<T> {
        let (value, length) = bincode::borrow_decode_from_slice(self.0, CONFIG).ok()?;
        self.0 = &self.0[length..];
        Some(value)
    }

    pub(crate) fn number<T: TryFrom<u64>>(&mut self) -> Option<T> {
        self.take::<u64>()?.try_into().ok()
    }

    pub(crate) fn bytes(&mut self) -> Option<&'a [u8]> {
        let length = self.number()?;
        self.0.split_off(..length)
    }

    pub(crate) fn text(&mut self) -> Option<String> {
        str::from_utf8(self.bytes()?).ok().map(str::to_owned)
    }

    /// Reads a count, then that many items. Each item must use up at least one byte.
    pub(crate) fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = Vec::new();
        for _ in 0..self.number::<usize>()? {
            items.push(item(self)?);
        }
        Some(items)
    }

    pub(crate) fn labels(&mut self) -> Option<(Vec<String>, Metadata)> {
        let tags = self.list(Self::text)?;
        let metadata = self.list(|reader| Some((reader.text()?, reader.text()?)))?;
        Some((tags, metadata.into_iter().collect()))
    }

    /// Replaces `word` with the next of a sorted list. No term is over 256 bytes; more would let few bytes fill memory.
    pub(crate) fn next_word(&mut self, word: &mut String) -> Option<()> {
        let shared = usize::from(self.number::<u16>().filter(|&shared| shared <= 256)?);
        word.is_char_boundary(shared).then(|| word.truncate(shared))?;
        word.push_str(str::from_utf8(self.bytes()?).ok()?);
        Some(())
    }
}
