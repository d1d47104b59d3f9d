//! Askbook in the reader's browser, and in Node: it loads an index, answers questions and keeps conversations.
//!
//! [`history`], [`store`] and [`question`] are plain Rust, and are tested natively. The rest talks to JavaScript and
//! is built only for wasm, where `www/src/client` drives it.

#![warn(missing_docs)]

pub use askbook_engine::{history, question};
pub mod store;

/// Decides which links are safe to hand to a page.
pub mod link {
    pub use askbook_protocol::safe_link;
}

/// Makes hits fit to hand out.
pub mod sources {
    pub use askbook_engine::tidy;
}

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

#[cfg(target_arch = "wasm32")]
use askbook_core::to_json;
