//! The indexer crate.
