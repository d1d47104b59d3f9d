//! The files of an index. Each module holds one file's layout, writer and reader; `docs/index-format.md` lists them.

mod blocks;
pub(crate) mod catalog;
pub(crate) mod codec;
pub(crate) mod container;
pub(crate) mod lexicon;
pub(crate) mod manifest;
pub(crate) mod outline;
pub(crate) mod pieces;
pub(crate) mod postings;
pub(crate) mod snapshot;
pub(crate) mod texts;
pub(crate) mod vectors;

/// Covers the layout of every file and the terms that the analyzer makes.
pub(crate) const FORMAT_VERSION: u32 = 3;
/// Stamped on the files whose layout has never changed, so that one name never stands for two contents.
pub(crate) const FIRST_VERSION: u32 = 1;
/// Stamped on those that format 2 was the last to change.
pub(crate) const SECOND_VERSION: u32 = 2;

/// The size, before compression, at which a shard of text or of postings is closed.
///
/// A question fetches a shard for each of its terms and each of its hits, so small ones answer sooner. But hosts limit
/// the number of files, so a very large book gets larger ones.
pub(crate) fn shard_bytes(passage_count: usize) -> usize {
    if passage_count <= 20_000 { 8_000 } else { 20_000 }
}
