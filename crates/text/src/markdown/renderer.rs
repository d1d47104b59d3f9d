//! What every level of the parser works from.

use std::ops::Range;

use crate::markers::Marker;

/// Deeper nesting stays text, so that no input can exhaust the stack.
pub const MAX_DEPTH: usize = 24;

/// Looks up a label by its key.
pub type LabelLookup<'a> = &'a dyn Fn(&str) -> String;

/// Gives the address to link to, or `None` to leave a link as text.
pub type LinkCheck<'a> = &'a dyn Fn(&str) -> Option<String>;

/// An answer and what may be made of it.
pub struct Answer<'a> {
    pub text: &'a str,
    /// The `[n]` that become badges, in order.
    pub markers: &'a [Marker],
    /// Whether more text is on its way.
    pub streaming: bool,
    /// Whether the text is quoted from the book, where `*` and `_` stand for themselves.
    pub quoted: bool,
    pub link: LinkCheck<'a>,
}

/// One rendering. `blocks`, `inline` and `leaves` each add their level of the syntax.
pub struct Renderer<'a> {
    pub source: &'a str,
    pub answer: &'a Answer<'a>,
    pub marked: Range<usize>,
    pub labels: LabelLookup<'a>,
}

impl Renderer<'_> {
    /// Where a slice of the source starts.
    pub fn offset(&self, slice: &str) -> usize {
        slice.as_ptr().addr() - self.source.as_ptr().addr()
    }
}
