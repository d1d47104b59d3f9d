//! The widget's state, and every action on it.
//!
//! A store is a `Copy` struct of signals with small methods, for one concern. Components and other stores take it
//! from the context. `app.rs` provides them in the order in which they depend on each other.
//! Those that a first answer does not need, such as `History` and `Settings`, are made by the screens that use them.

pub mod answering;
pub mod asking;
pub mod chat;
pub mod citations;
pub mod current_book;
pub mod dialog;
pub mod draft;
pub mod focus;
pub mod handover;
pub mod history;
pub mod labels;
pub mod landing;
pub mod layout;
pub mod model;
pub mod navigation;
pub mod notices;
pub mod prefetch;
pub mod profile;
pub mod reading;
mod refresher;
pub mod screens;
pub mod scroll;
pub mod settings;
pub mod site;
mod stream;
pub mod study;
pub mod temporary;
mod thread;
mod transcript;
pub mod turns;
