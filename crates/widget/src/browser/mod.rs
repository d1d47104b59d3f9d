//! Conveniences over the browser's own interfaces. They know nothing of Askbook.

pub mod address;
pub mod dom;
pub mod storage;
pub mod timer;
