//! The JavaScript that the widget calls: Askbook's public API, in the protocol's types, and the element's glue.

pub mod book;
pub mod bridge;
pub mod sessions;
pub mod values;
