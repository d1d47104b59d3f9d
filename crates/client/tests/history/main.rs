//! History's behaviour, on a store in memory, by the paths at which this crate offers it.
#![cfg(not(target_arch = "wasm32"))]

mod recent;
mod resilience;
mod sessions;
mod support;
mod transfer;
