//! Keeps conversations.

#![warn(missing_docs)]

pub mod history;
mod hits;
pub mod question;
pub mod store;

pub use hits::tidy;
