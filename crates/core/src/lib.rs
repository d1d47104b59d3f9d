//! Cuts documents into passages, writes them as an index of static files, and finds the passages that answer a
//! question. The crate takes bytes and text and returns values: files, network and clock belong to its callers.
//!
//! ```
//! use askbook_core::{Index, MemoryFiles, MemoryIndex, NoEmbedder};
//! use askbook_protocol::{ChunkOptions, Document, RankingOptions};
//!
//! let mut index = MemoryIndex::new(None, ChunkOptions::default())?;
//! index.upsert(Document::new("lidar", "A lidar measures distance by timing pulses of light."), Vec::new())?;
//! index.upsert(Document::new("imu", "An inertial unit measures acceleration and rotation."), Vec::new())?;
//!
//! let book = pollster::block_on(Index::open(MemoryFiles(index.files()?)))?;
//! let (queries, options) = (["How is distance measured?".into()], RankingOptions::default());
//! let result = pollster::block_on(book.search(&queries, &options, None::<&NoEmbedder>))?;
//! assert_eq!(result.hits[0].passage.document_id, "lidar");
//! # Ok::<(), askbook_protocol::IndexError>(())
//! ```

#![warn(missing_docs)]
// Indexes are read on one thread, so their futures need not be `Send`.
#![allow(async_fn_in_trait)]

mod blocks;
mod bm25;
mod builder;
mod chunk;
mod chunked;
mod database;
mod filter;
mod format;
mod freshness;
mod index;
mod join;
mod json;
mod memory;
mod outline;
mod passage;
mod search;
mod slug;
mod text;
mod titles;

pub use blocks::{block_ranges, blocks_of, bullet_length, scan_blocks};
pub use builder::{BuildOptions, Embeddings, EncoderPart, build_index};
pub use chunk::chunk;
pub use chunked::ChunkedDocument;
pub use database::{Database, Export, QueryResults, QueryVector, StoredPassage, TermWeights, VectorQuery};
pub use filter::matches_filter;
pub use format::container::{IndexFile, check_file, content_hash, is_index_file_name};
pub use format::manifest::{EncoderInfo, FileEntry, MANIFEST_NAME, Manifest, PartEntry, RemoteEncoder};
pub use format::vectors::QuantizedVector;
pub use freshness::figure_urls;
pub use index::{FileRole, FileSource, Index, ReadError};
pub use join::try_join_all;
pub use json::{parse_json, to_json};
pub use memory::{MemoryFiles, MemoryIndex};
pub use outline::{split_number, trail_of};
pub use search::{Embedder, NoEmbedder, WeightedQuery};
pub use slug::Slugger;
#[cfg(feature = "browser")]
pub use text::lend_stemmer;
pub use text::{
    Analyzer, detect_language, is_among, is_in_other_language, is_unspaced, lowercase, needs_stemmer, plain_words,
    primary_language, unaccented,
};
