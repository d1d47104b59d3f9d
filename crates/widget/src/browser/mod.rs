//! Conveniences over the browser's own interfaces. They know nothing of Askbook.

pub mod address;
pub mod cookie;
pub mod dom;
pub mod find;
pub mod persistence;
pub mod storage;
pub mod timer;
