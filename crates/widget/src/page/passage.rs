//! Finds a stored passage among the page's text nodes.

use std::ops::Range as Bytes;

use askbook_text::is_word_char;
use askbook_text::locate::{fold, locate};
use leptos::prelude::document;
use wasm_bindgen::JsCast;
use web_sys::{Element, Node, Range, Text, Url};

use super::markup::{FORMULA, NOT_BOOK_TEXT, NOTE_MARK, UNREAD};
use super::reader::tex_of;
use crate::browser::dom;

/// A passage as the page shows it.
#[derive(Clone)]
pub struct PassageRanges {
    pub passage: Range,
    /// The supporting sentence, if the page still has it.
    pub sentence: Option<Range>,
    length: u32,
}

impl PassageRanges {
    /// What the reader should see first.
    pub fn target(&self) -> &Range {
        self.sentence.as_ref().unwrap_or(&self.passage)
    }

    /// Whether the ranges still hold their text. They collapse when the page redraws it.
    pub fn is_intact(&self) -> bool {
        self.measure() == self.length
    }

    /// Whether a closed tab or `<details>` hides it.
    pub fn is_folded_away(&self) -> bool {
        let start = self.target().start_container().ok();
        let is_closed = |start: Node| dom::closest(&start, "details:not([open])>:not(summary)").is_some();
        self.target().get_bounding_client_rect().height() == 0.0 || start.is_some_and(is_closed)
    }

    fn measure(&self) -> u32 {
        self.passage.to_string().length() + self.target().to_string().length()
    }
}

/// Looks for `passage`, and its bytes `support`, in the elements that `content` selects.
/// Of equal matches it takes the one under the anchor of `url`.
pub fn find(content: &str, passage: &str, support: Bytes<usize>, url: &Url) -> Option<PassageRanges> {
    let anchor_id = js_sys::decode_uri_component(url.hash().trim_start_matches('#')).map(String::from);
    let mut page = PageText { anchor_id: anchor_id.unwrap_or_default(), ..PageText::default() };
    for root in dom::find_all_in_page(content) {
        if root.parent_node().is_none_or(|parent| dom::closest(&parent, content).is_none()) {
            page.read(&root);
        }
    }
    let place = locate(&page.folded, passage, support, page.anchor)?;
    let sentence = place.sentence.and_then(|sentence| page.range(sentence));
    let found = PassageRanges { passage: page.range(place.passage)?, sentence, length: 0 };
    Some(PassageRanges { length: found.measure(), ..found })
}

/// The page's letters and digits, and the text nodes and formulas that they came from.
#[derive(Default)]
struct PageText {
    folded: String,
    /// Each node, with the offset in `folded` at which it starts.
    nodes: Vec<(usize, Node)>,
    anchor_id: String,
    anchor: usize,
}

impl PageText {
    fn read(&mut self, node: &Node) {
        if let Some(text) = node.dyn_ref::<Text>() {
            self.add(node, &text.data());
        } else if let Some(element) = node.dyn_ref::<Element>() {
            if !self.anchor_id.is_empty() && element.id() == self.anchor_id {
                self.anchor = self.folded.len();
            }
            if dom::matches(element, FORMULA) {
                self.add(node, &tex_of(element));
            } else if ![NOT_BOOK_TEXT, NOTE_MARK, UNREAD].iter().any(|skipped| dom::matches(element, skipped)) {
                dom::children(node).for_each(|child| self.read(&child));
            }
        }
    }

    fn add(&mut self, node: &Node, text: &str) {
        let folded = fold(text);
        if !folded.is_empty() {
            self.nodes.push((self.folded.len(), node.clone()));
            self.folded += &folded;
        }
    }

    /// The range for bytes of `folded`, with the punctuation that closes it.
    fn range(&self, bytes: Bytes<usize>) -> Option<Range> {
        let range = document().create_range().ok()?;
        let (node, start, _) = self.point(bytes.start)?;
        range.set_start(node, start).ok()?;
        let (node, _, end) = self.point(bytes.end - 1)?;
        range.set_end(node, end).ok()?;
        Some(range)
    }

    /// The node that holds a byte of `folded`, with the offsets before its character and after any signs that follow.
    fn point(&self, byte: usize) -> Option<(&Node, u32, u32)> {
        let (mut reached, node) = self.nodes.iter().rfind(|(start, _)| *start <= byte).map(|(at, node)| (*at, node))?;
        // A formula is taken whole.
        let Some(text) = node.dyn_ref::<Text>() else { return Some((node, 0, node.child_nodes().length())) };
        let data = text.data();
        let (at, found) = data.char_indices().filter(|&(_, c)| is_word_char(c)).find(|(_, c)| {
            reached += c.len_utf8();
            reached > byte
        })?;
        let rest = data[at + found.len_utf8()..].trim_start_matches(|c: char| !is_word_char(c) && !c.is_whitespace());
        let units = |text: &str| text.encode_utf16().count() as u32;
        Some((node, units(&data[..at]), units(&data[..data.len() - rest.len()])))
    }
}
