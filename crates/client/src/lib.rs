//! Askbook in the reader's browser, and in Node: it gives the engine an index, a model, a store and a clock.
//!
//! [`history`], [`store`] and [`question`] are the engine's, and work natively too. The rest talks to JavaScript and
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
mod browser;

/// A smaller download than Rust's own. A program that links this crate keeps its choice, as it has no use for parts.
#[cfg(all(target_arch = "wasm32", feature = "on-demand"))]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();
