//! Askbook in the reader's browser, and in Node: it gives the engine an index, a model, a store and a clock.
//!
//! `www/src/client` drives it. A request enters at `bindings`, and `dispatch` passes it on.

#![cfg(target_arch = "wasm32")]
// A request's future holds the whole pipeline, and the compiler works out its size by recursion.
#![recursion_limit = "256"]

mod application;
mod bindings;
mod book;
mod clock;
mod dispatch;
mod embedder;
mod extras;
mod freshness;
mod indexed_db;
mod loader;
mod memory_index;
mod model;
mod planner;
mod policy;
mod qdrant;
mod retriever;
mod sign_in;
mod status;
mod tabs;
mod transport;
