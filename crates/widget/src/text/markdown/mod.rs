//! Turns untrusted Markdown into a tree of harmless elements: HTML stays text, and images become their description.
//!
//! It reads what models and passages use: CommonMark less raw HTML and reference links, with tables, strikethrough
//! and TeX. pulldown-cmark would add some 55 kB of gzip to each reader's download, so it serves as the tests' oracle.
//! Every piece that is parsed is a slice of the source, which is how a highlight finds its place.

mod blocks;
mod inline;
mod leaves;
#[cfg(test)]
mod tests;

use std::ops::Range;

use super::markers::{self, Marker};
use super::streaming;
use super::tree::{Element, Node};

/// Deeper nesting stays text, so that no input can exhaust the stack.
const MAX_DEPTH: usize = 24;

/// Looks up a label by its key.
pub type Labels<'a> = &'a dyn Fn(&str) -> String;

/// An answer and what may be made of it.
pub struct Answer<'a> {
    pub text: &'a str,
    /// The `[n]` that become badges, in order.
    pub markers: &'a [Marker],
    /// Whether more text is on its way.
    pub streaming: bool,
    /// Whether the text is quoted from the book, where `*` and `_` stand for themselves.
    pub quoted: bool,
    /// Gives the address to link to, or `None` to leave a link as text.
    pub link: &'a dyn Fn(&str) -> Option<String>,
}

/// Renders an answer.
pub fn answer(answer: &Answer, labels: Labels) -> Vec<Node> {
    let mut source = markers::tokenize(answer.text, answer.markers);
    if !answer.quoted {
        source = streaming::dollar_maths(&source);
    }
    if answer.streaming {
        source = streaming::settle(&source);
    }
    render(&source, answer, 0..0, labels)
}

/// Renders text from the book, with the bytes `marked` highlighted.
pub fn passage(text: &str, marked: Range<usize>, labels: Labels) -> Vec<Node> {
    render(text, &Answer { text, markers: &[], streaming: false, quoted: true, link: &|_| None }, marked, labels)
}

fn render(source: &str, answer: &Answer, marked: Range<usize>, labels: Labels) -> Vec<Node> {
    let mut root = Element::new("div", "");
    Renderer { source, answer, marked, labels }.blocks(&mut root, &source.lines().collect::<Vec<_>>(), 0);
    root.children
}

struct Renderer<'a> {
    source: &'a str,
    answer: &'a Answer<'a>,
    marked: Range<usize>,
    labels: Labels<'a>,
}

impl Renderer<'_> {
    /// Where a slice of the source starts.
    fn offset(&self, slice: &str) -> usize {
        slice.as_ptr().addr() - self.source.as_ptr().addr()
    }
}
