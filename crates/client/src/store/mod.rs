//! Where conversations are kept: in the engine's stores, or in the browser's.

#[cfg(target_arch = "wasm32")]
mod indexed_db;

pub use askbook_engine::store::{Change, FallbackStore, MemoryStore, Pending, Plan, Row, Store, Table};
#[cfg(target_arch = "wasm32")]
pub use indexed_db::IndexedDbStore;
