//! Turns text into unit vectors with a BERT-family sentence model.
//!
//! One tokenizer and one forward pass serve two encoders:
//!
//! - `PassageEncoder` (feature `build`) embeds a book at build time, with 7-bit weights.
//! - [`QueryEncoder`] embeds questions in the browser, from 4-bit parts that `Model::query_parts` writes.
//!
//! Every kernel gives the same bits, so equal input gives an equal index on any machine. The crate does no
//! I/O: callers hand it bytes.

#![warn(missing_docs, clippy::undocumented_unsafe_blocks)]

#[cfg(feature = "build")]
mod build;
mod bytes;
mod matrix;
mod network;
mod ops;
mod parts;
mod query;
mod simd;
mod tokenizer;

#[cfg(feature = "build")]
pub use build::{MODEL_FILES, Model, ModelError, ModelFile, Part, PassageEncoder, is_english_only};
#[cfg(feature = "build")]
pub use parts::BOOK_PART;
pub use query::{DamagedPart, QueryEncoder};
