//! Where conversations are kept: in the engine's stores, or in the browser's.

pub use askbook_engine::store::{Change, FallbackStore, MemoryStore, Pending, Plan, Row, Store, Table};

#[cfg(target_arch = "wasm32")]
pub use crate::browser::IndexedDbStore;
