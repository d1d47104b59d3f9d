//! How a passage is named and labelled.

use std::cell::OnceCell;
use std::sync::Arc;

use askbook_protocol::Metadata;

/// Keys that a passage's metadata holds, set to `"true"`, when it has such a block.
pub(crate) const BLOCK_KEYS: [&str; 3] = ["hasCode", "hasTable", "hasMath"];

/// One bit for each of [`BLOCK_KEYS`] that `metadata` sets.
pub(crate) fn block_flags(metadata: &Metadata) -> u8 {
    let is_set = |key: &str| metadata.get(key).is_some_and(|value| value == "true");
    BLOCK_KEYS.into_iter().enumerate().map(|(bit, key)| u8::from(is_set(key)) << bit).sum()
}

/// The keys that `flags` stand for.
pub(crate) fn block_keys(flags: u8) -> impl Iterator<Item = &'static str> {
    BLOCK_KEYS.into_iter().enumerate().filter(move |(bit, _)| flags >> bit & 1 == 1).map(|(_, key)| key)
}

/// A document's tags and metadata. Its passages share them, or long ones would cost their length for each passage.
#[derive(Debug)]
pub(crate) struct SharedLabels {
    pub tags: Arc<Vec<String>>,
    pub metadata: Metadata,
    by_flags: [OnceCell<Arc<Metadata>>; 1 << BLOCK_KEYS.len()],
}

impl SharedLabels {
    pub(crate) fn new(tags: Vec<String>, metadata: Metadata) -> Self {
        Self { tags: tags.into(), metadata, by_flags: Default::default() }
    }

    /// The metadata of a passage with these [`block_flags`].
    pub(crate) fn metadata_with(&self, flags: u8) -> Arc<Metadata> {
        let shared = self.by_flags[usize::from(flags) % self.by_flags.len()].get_or_init(|| {
            let mut metadata = self.metadata.clone();
            for key in block_keys(flags) {
                metadata.insert(key.to_owned(), "true".to_owned());
            }
            metadata.into()
        });
        shared.clone()
    }
}

/// The padding makes ids sort in reading order.
pub(crate) fn passage_id(document_id: &str, index: u32) -> String {
    format!("{document_id}:{index:04}")
}

pub(crate) fn split_passage_id(id: &str) -> Option<(&str, u32)> {
    let (document_id, index) = id.rsplit_once(':')?;
    Some((document_id, index.parse().ok()?))
}
