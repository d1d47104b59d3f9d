//! Reads the book around what a search found, or at a location that a question or a model names.

mod location;
mod neighbours;
mod outline;
mod page;
mod procedure;
mod reading;
mod surroundings;
mod topics;

use askbook_protocol::Passage;
pub(crate) use location::{Located, Whereabouts, locate};
pub(crate) use neighbours::neighbours;
pub use outline::entries_under;
pub(crate) use outline::{boilerplate, named_sections, outline_text};
pub(crate) use page::{Page, name_in_full, name_of, read_page};
pub(crate) use procedure::procedure;
pub(crate) use reading::read_entry;
pub use reading::{find_entry, read, read_at};
pub(crate) use surroundings::{section_around, surround};
pub use topics::topics;

/// The names of the sections that a passage has text of.
fn sections_of(passage: &Passage) -> impl Iterator<Item = &str> {
    [passage.section.as_str()].into_iter().chain(passage.inner_headings.iter().map(|heading| heading.title.as_str()))
}

/// Whether `next` goes on with the section in which `passage` ends.
fn continues(passage: &Passage, next: &Passage) -> bool {
    passage.document_id == next.document_id && sections_of(passage).last() == Some(&next.section)
}
