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
#[derive(Clone)]
pub struct Renderer<'a> {
    pub source: &'a str,
    pub answer: &'a Answer<'a>,
    pub marked: Range<usize>,
    pub labels: LabelLookup<'a>,
    /// How many block quotes are open, each of which starts every line with a `>`.
    pub quotes: usize,
    /// In a table, every bar is escaped.
    pub is_in_table: bool,
    /// Whether headings differ by level, which only a long text needs.
    pub keeps_levels: bool,
}

impl<'a> Renderer<'a> {
    pub fn new(source: &'a str, answer: &'a Answer<'a>, marked: Range<usize>, labels: LabelLookup<'a>) -> Self {
        Self { source, answer, marked, labels, quotes: 0, is_in_table: false, keeps_levels: false }
    }

    /// A further line of a block, less what belongs to the quotes or the list around it.
    pub fn without_margin<'t>(&self, line: &'t str) -> &'t str {
        let unindent = |line: &'t str| line.trim_start_matches([' ', '\t']);
        (0..self.quotes).fold(unindent(line), |line, _| unindent(line.strip_prefix('>').unwrap_or(line)))
    }

    /// Where a slice of the source starts.
    pub fn offset(&self, slice: &str) -> usize {
        slice.as_ptr().addr() - self.source.as_ptr().addr()
    }
}
