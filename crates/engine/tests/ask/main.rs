//! The ask pipeline, on a scripted retriever, model and clock.
#![cfg(not(target_arch = "wasm32"))]

mod asking;
mod regenerating;
mod streaming;
mod support;
