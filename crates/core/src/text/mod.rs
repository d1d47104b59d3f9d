//! Turns text in any script into sentences and search terms.

mod analyzer;
mod code_terms;
mod joins;
mod language;
mod normalize;
mod phrases;
mod script;
mod snowball;
mod spellings;
mod stem;
mod stop_words;
mod symbols;
mod tokens;
mod variants;
mod word_lists;

pub use analyzer::Analyzer;
pub(crate) use analyzer::{Term, TermKind, TextContext, TextKind};
pub use language::{detect_language, is_in_other_language, primary_language};
pub use normalize::lowercase;
pub(crate) use normalize::{fold, lower_in_place, normalize};
pub(crate) use phrases::{TitleTerms, is_between_words, unaccented_words};
pub use phrases::{plain_words, unaccented};
pub(crate) use script::is_mark;
pub use script::is_unspaced;
#[cfg(feature = "browser")]
pub use snowball::lend_stemmer;
pub(crate) use spellings::with_umlauts;
pub use stem::needs_stemmer;
pub(crate) use stem::require_stemmer;
pub use stop_words::is_among;
