//! Askbook in the reader's browser, and in Node: it loads an index, answers questions and keeps conversations.
//!
//! [`history`], [`store`] and [`question`] are plain Rust, and are tested natively. The rest talks to JavaScript and
//! is built only for wasm, where `www/src/client` drives it.

#![warn(missing_docs)]

pub mod history;
pub mod link;
pub mod question;
pub mod sources;
pub mod store;
mod text;

#[cfg(target_arch = "wasm32")]
mod book;
#[cfg(target_arch = "wasm32")]
mod engine;
#[cfg(target_arch = "wasm32")]
mod extras;
#[cfg(target_arch = "wasm32")]
mod host;
#[cfg(target_arch = "wasm32")]
mod js;
#[cfg(target_arch = "wasm32")]
mod llm;
#[cfg(target_arch = "wasm32")]
mod loader;
#[cfg(target_arch = "wasm32")]
mod status;
#[cfg(target_arch = "wasm32")]
mod tabs;

use askbook_core::to_json;
