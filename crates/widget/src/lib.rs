//! The widget crate.
