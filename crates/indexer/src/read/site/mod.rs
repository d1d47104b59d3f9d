//! What the plugin leaves to the indexer to decide about a site, before its pages are read.

mod include;
mod translation;

pub use include::{Additions, resolve_includes};
pub use translation::is_translated;
