//! Snowball's stemmers: those that are built in, and the one that a program may lend in place of the others.

use std::cell::Cell;

use rust_stemmers::{Algorithm, Stemmer};

/// Takes a word and the book's language.
type Stem = fn(&str, &str) -> String;

thread_local!(static LENT: Cell<Option<Stem>> = const { Cell::new(None) });

/// Supplies the stem of a word, given the book's language, where [`needs_stemmer`](crate::needs_stemmer) holds and
/// the `stemmers` feature is off.
#[cfg(feature = "browser")]
pub fn lend_stemmer(stem: fn(&str, &str) -> String) {
    LENT.set(Some(stem));
}

pub(super) fn has_every_stemmer() -> bool {
    cfg!(feature = "stemmers") || LENT.get().is_some()
}

pub(super) fn stem(word: &str, language: &str, algorithm: Algorithm) -> String {
    // Naming the algorithm lets the linker drop the others.
    if algorithm == Algorithm::English {
        return Stemmer::create(Algorithm::English).stem(word).into_owned();
    }
    match LENT.get() {
        Some(stem) => stem(word, language),
        None if cfg!(feature = "stemmers") => Stemmer::create(algorithm).stem(word).into_owned(),
        None => word.to_owned(),
    }
}
