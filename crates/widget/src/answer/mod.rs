//! What the reader is shown of a turn. These functions know nothing of the browser, so their tests run natively.

pub mod chapter;
pub mod citation;
pub mod outcome;
pub mod remedy;
pub mod render;
pub mod rewriting;
pub mod sources;
