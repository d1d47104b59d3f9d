//! The encoder crate.
