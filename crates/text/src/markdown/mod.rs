//! Turns untrusted Markdown into a tree of harmless elements: HTML stays text, and images become their description.
//!
//! It reads what models and passages use: CommonMark less raw HTML and reference links, with tables, strikethrough
//! and TeX. pulldown-cmark would add some 55 kB of gzip to each reader's download, so it serves as the tests' oracle.
//! Every piece that is parsed is a slice of the source, which is how a highlight finds its place.

mod badges;
mod blocks;
mod inline;
mod leaves;
mod renderer;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub use renderer::{Answer, LabelLookup, LinkCheck};

use super::tree::{Element, Node};
use super::{markers, streaming};
use renderer::Renderer;

/// Renders an answer.
pub fn answer(answer: &Answer, labels: LabelLookup) -> Vec<Node> {
    written(answer, false, labels)
}

/// Renders a part of a chapter: as an answer, but with headings from `h3` to `h6`.
pub fn chapter(answer: &Answer, labels: LabelLookup) -> Vec<Node> {
    written(answer, true, labels)
}

fn written(answer: &Answer, keeps_levels: bool, labels: LabelLookup) -> Vec<Node> {
    let mut source = streaming::dollar_maths(&markers::tokenize(answer.text, answer.markers));
    if answer.streaming {
        source = streaming::settle(&source);
    }
    let mut root = Element::new("div", "");
    let renderer = Renderer { keeps_levels, ..Renderer::new(&source, answer, 0..0, labels) };
    renderer.blocks(&mut root, &source.lines().collect::<Vec<_>>(), 0);
    badges::attach(&mut root);
    root.children
}

/// Renders text from the book, with the bytes `marked` highlighted.
pub fn passage(text: &str, marked: Range<usize>, labels: LabelLookup) -> Vec<Node> {
    let mut root = Element::new("div", "");
    Renderer::new(text, &quoted(text), marked, labels).blocks(&mut root, &text.lines().collect::<Vec<_>>(), 0);
    root.children
}

/// Renders text as a page showed it. Only its code and formulas are markup, so a line may start with `-` or `>`.
pub fn verbatim(text: &str, marked: Range<usize>, labels: LabelLookup) -> Vec<Node> {
    Renderer::new(text, &quoted(text), marked, labels).code_and_paragraphs(&text.lines().collect::<Vec<_>>())
}

fn quoted(text: &str) -> Answer<'_> {
    Answer { text, markers: &[], streaming: false, quoted: true, link: &|_| None }
}
