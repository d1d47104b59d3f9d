//! Turns a book into an Askbook index, and holds the `askbook` command.
//!
//! All I/O goes through a [`Host`], so the native command and the npm package's wasm run the same code and write the
//! same bytes.
//!
//! ```no_run
//! use askbook::{Encoder, IndexOptions, Input, LinkStyle, Native, Tree};
//!
//! let input = Input::Tree(Tree { root: "docs".into(), base_url: "/docs/".into(), links: LinkStyle::Route });
//! let options = IndexOptions { input, out: "public/askbook".into(), encoder: Encoder::None, ..Default::default() };
//! let report = pollster::block_on(askbook::index(&Native, &options, &mut |_| {}))?;
//! println!("{} passages", report.passages);
//! # Ok::<(), askbook_protocol::Problem>(())
//! ```

#![warn(missing_docs)]

mod build;
mod cache;
mod cli;
mod embed;
mod host;
mod http;
mod init;
mod insights;
#[cfg(target_arch = "wasm32")]
mod job;
mod llms;
mod local_model;
mod lock;
mod model;
mod open;
mod options;
mod output;
mod paths;
mod qdrant;
mod read;
mod score;
mod searcher;
mod signature;
mod site_url;
mod tools;
mod trust;
mod utc;

pub use build::index;
pub use cli::run;
#[cfg(not(target_arch = "wasm32"))]
pub use host::native::Native;
pub use host::{EmbeddingJob, Entry, Files, Host, Request, Response};
pub use options::{Encoder, IndexOptions, Input, LinkStyle, Tree};
pub use tools::Tools;
