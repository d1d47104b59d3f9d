//! The crate as its callers use it. One binary links faster than several.
#![cfg(not(target_arch = "wasm32"))]

mod blocks;
mod chunking;
mod compatibility;
mod damage;
mod database;
mod finding;
mod freshness;
mod lookup;
mod memory;
mod outline;
mod pieces;
mod searching;
mod support;
