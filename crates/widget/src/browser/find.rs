//! Finds searched words in an element's text, and scrolls to them.

use std::cmp::Reverse;
use std::iter::successors;

use js_sys::JsString;
use leptos::prelude::document;
use wasm_bindgen::JsCast;
use web_sys::{Element, Node, Range, Text};

use super::dom;

/// Where `scope` shows all of `search` in a row, or else its longest word. Case and accents do not count.
pub fn words(scope: &Element, search: &str) -> Option<Range> {
    let mut text = Folded::default();
    text.read(scope);
    let search: String = search.chars().map(fold).collect();
    let mut wanted: Vec<&str> = search.split_whitespace().chain([search.trim()]).collect();
    wanted.extend(wanted.clone().into_iter().map(|word| word.trim_matches(|c: char| !c.is_alphanumeric())));
    wanted.retain(|word| !word.is_empty());
    wanted.sort_by_key(|word| Reverse(word.len()));
    let matches = wanted.into_iter().flat_map(|word| text.letters.match_indices(word));
    matches.filter_map(|(at, word)| text.range(at, word.len())).find(|it| it.get_bounding_client_rect().width() > 1.0)
}

/// Scrolls each box around `range` that hides it, out to `last`.
pub fn scroll_to(range: &Range, last: &Element) {
    let first = range.start_container().ok().and_then(|node| dom::element_of(&node));
    for element in successors(first, |at| if at == last { None } else { at.parent_element() }) {
        let (found, frame) = (range.get_bounding_client_rect(), element.get_bounding_client_rect());
        if found.top() < frame.top() || found.bottom() > frame.bottom() {
            element.set_scroll_top(element.scroll_top() + (found.top() - frame.top() - frame.height() / 3.0) as i32);
        }
        if found.left() < frame.left() || found.right() > frame.right() {
            element.set_scroll_left(element.scroll_left() + (found.left() - frame.left() - frame.width() / 3.0) as i32);
        }
    }
}

fn fold(letter: char) -> String {
    if letter.is_ascii() {
        return letter.to_ascii_lowercase().into();
    }
    let is_accent = |c: &char| matches!(c, '\u{300}'..='\u{36f}' | '\u{64b}'..='\u{65f}');
    let parts = String::from(JsString::from(letter).normalize("NFKD").to_lower_case());
    parts.chars().filter(|c| !is_accent(c)).collect()
}

/// An element's text as it is compared, and where that came from.
#[derive(Default)]
struct Folded {
    letters: String,
    nodes: Vec<Node>,
    /// For each byte of `letters`: its node, and the offsets before and after its character there.
    places: Vec<(usize, u32, u32)>,
}

impl Folded {
    fn read(&mut self, node: &Node) {
        let Some(text) = node.dyn_ref::<Text>() else { return dom::children(node).for_each(|child| self.read(&child)) };
        let mut start = 0;
        for letter in text.data().chars() {
            let end = start + letter.len_utf16() as u32;
            self.letters += &fold(letter);
            self.places.resize(self.letters.len(), (self.nodes.len(), start, end));
            start = end;
        }
        self.nodes.push(node.clone());
    }

    fn range(&self, at: usize, length: usize) -> Option<Range> {
        let ((first, start, _), (last, _, end)) = (self.places[at], self.places[at + length - 1]);
        let range = document().create_range().ok()?;
        range.set_start(&self.nodes[first], start).and(range.set_end(&self.nodes[last], end)).ok()?;
        Some(range)
    }
}
