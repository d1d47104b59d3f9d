//! Everything between retrieved passages and a finished, cited answer.
//!
//! With a model, [`build_prompt`] numbers the passages and [`generate`] streams the answer. Without one, [`quote`]
//! answers in the book's own words. [`RemoteEmbeddings`] and [`SignIn`] talk to the same kind of service.
//!
//! The crate does no I/O and has no clock: callers lend it both through [`Transport`].

#![warn(missing_docs)]

mod answer;
mod ask;
mod choices;
mod citations;
mod embeddings;
mod language;
mod llm;
mod prompt;
pub mod qdrant;
mod quote;
mod service;
mod sign_in;
mod stock;
#[cfg(test)]
mod testing;
mod text;
mod tools;

pub use answer::{Answer, AnswerWriter, Ending, Event};
pub use ask::{Ask, BookContext, Extent, Purpose, Selection, Source, Wanted};
pub use choices::with_choices;
pub use citations::{find_claims, remove_citations};
pub use embeddings::{Embedded, RemoteEmbeddings};
pub use language::Language;
pub use llm::{check_endpoint, generate, is_local_server};
pub use prompt::rewrite::{Restorer, Rewriting};
pub use prompt::{Prompt, QuizStep, build_prompt, build_quiz_prompt, check_prompt_options, completes};
pub use quote::{dedication, quote};
pub use service::{Address, Fault, HttpRequest, HttpResponse, Transport, likely_causes};
pub use sign_in::{OPENROUTER_ENDPOINT, SignIn};
pub use text::sample_evenly;
pub use tools::{Decision, ToolCall, Tools, sanitize_queries};
