//! The build side: reads a Hugging Face model, embeds passages, and writes the browser's parts.

mod calibrate;
mod config;
mod files;
mod model;
mod passage;
pub mod quantize;
mod query_parts;
mod tensors;
mod unicode;
mod wordpiece;

pub use files::{MODEL_FILES, ModelError, ModelFile};
pub use model::Model;
pub use passage::PassageEncoder;
pub use query_parts::Part;
pub use wordpiece::is_english_only;
