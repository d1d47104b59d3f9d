//! A book's index as a site serves it: downloaded file by file, checked, cached, and replaced after a deploy.
//!
//! The search box's wasm and the client's both link it, and share what they download through Cache Storage.

#![cfg(target_arch = "wasm32")]
#![warn(missing_docs)]

mod cache;
mod download;
mod files;
pub mod js;
mod served;
pub mod time;
mod traffic;

pub use files::{Folder, IndexFiles};
pub use served::{SEARCH_MAX_AGE_MS, ServedIndex, Unreachable};
pub use traffic::{Permit, Traffic};
