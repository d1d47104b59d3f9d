//! All that needs JavaScript. A request enters at `bindings`, and `dispatch` passes it on.

mod application;
mod bindings;
mod book;
mod clock;
mod dispatch;
mod embeddings;
mod fetch;
mod indexed_db;
mod js;
mod loader;
mod memory_index;
mod model;
mod planner;
mod retriever;
mod sign_in;
mod status;
mod tabs;
mod text_tools;

pub use indexed_db::IndexedDbStore;
