//! The page around the widget: what is selected in it, where a passage stands in it, and the room for the panel.
//!
//! These functions keep no state.

pub mod extract;
mod markup;
pub mod navbar;
pub mod passage;
mod reader;
pub mod reveal;
pub mod room;
pub mod selection;
mod tabs;
