//! From a question to a stored, cited answer. The browser and the `askbook` command both ask through [`Pipeline`].
//!
//! The crate knows no JavaScript, files or network. Its callers supply a [`Retriever`], a [`Model`], a [`Clock`], and
//! a [`store::Store`] for the [`history`].

#![warn(missing_docs)]
#![allow(async_fn_in_trait, reason = "no caller moves these futures between threads")]

mod ask;
mod encoder;
mod gather;
pub mod history;
mod hits;
mod meaning;
mod ports;
mod prompt;
pub mod question;
mod search;
pub mod store;

pub use ask::{OwnPlanner, Pipeline, Planning, Settings, plan_rewrite, prefetch};
pub use encoder::{Encoder, LocalModel, ServiceAccess};
pub use gather::{entries_under, find_entry, read, read_at, topics};
pub use hits::{external_result, merge, sanitize_hit};
pub use meaning::is_follow_up;
pub use ports::{Clock, Model, Pages, Pending, RemoteModel, Retriever, Searcher, on_one_edition};
pub use prompt::prompt_alone;
pub use search::search;
