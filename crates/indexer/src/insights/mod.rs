//! What readers ask, worked out from their reports.

mod book;
mod collect;
mod eval_file;
mod outcome;
mod page;
mod summary;
mod timeline;
mod topics;

pub use book::Book;
pub use collect::Collected;
pub use eval_file::eval_questions;
pub use page::page;
pub use summary::Insights;
