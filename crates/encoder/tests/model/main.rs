//! The build side and the query encoder together, on all-MiniLM-L6-v2 and on a tiny random model.

#![cfg(not(target_arch = "wasm32"))]

mod damage;
mod files;
mod query;
mod reference;
mod support;
