//! History's behaviour, on a store in memory.
#![cfg(not(target_arch = "wasm32"))]

mod recent;
mod resilience;
mod sessions;
mod support;
mod transfer;
