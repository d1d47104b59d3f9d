//! Finds a stored passage among the page's text nodes.

use std::cmp::Reverse;
use std::ops::Range as Bytes;

use askbook_text::is_word_char;
use askbook_text::locate::{PageText, fold, locate};
use leptos::prelude::document;
use wasm_bindgen::JsCast;
use web_sys::{Element, Node, Range, Text, Url};

use super::extract::row_of;
use super::markup::{FORMULA, NOT_BOOK_TEXT, NOTE_MARK, UNREAD};
use super::reader::tex_of;
use super::tabs::{PANEL, RADIO_LABEL, label_of, tabs_of};
use crate::browser::dom;

/// Spelling out a row takes reading its whole table, so only the likeliest are tried.
const MAX_ROWS: usize = 20;

/// A passage as the page shows it.
#[derive(Clone)]
pub struct PassageRanges {
    pub passage: Vec<Range>,
    /// The supporting sentence, if the page still has it.
    pub sentence: Vec<Range>,
    /// What the reader should see first.
    pub focus: Range,
    length: u32,
}

impl PassageRanges {
    fn new(passage: Vec<Range>, sentence: Vec<Range>, focus: Range) -> Self {
        let found = Self { passage, sentence, focus, length: 0 };
        Self { length: found.measure(), ..found }
    }

    /// Whether the ranges still hold their text. They collapse when the page redraws it.
    pub fn is_intact(&self) -> bool {
        self.measure() == self.length
    }

    /// Whether a closed tab or `<details>` hides it.
    pub fn is_folded_away(&self) -> bool {
        let start = self.focus.start_container().ok();
        let is_closed = |start: Node| dom::closest(&start, "details:not([open])>:not(summary)").is_some();
        self.focus.get_bounding_client_rect().height() == 0.0 || start.is_some_and(is_closed)
    }

    fn measure(&self) -> u32 {
        self.passage.iter().chain([&self.focus]).map(|range| range.to_string().length()).sum()
    }
}

/// What the page has of a passage.
pub struct Found {
    pub ranges: Option<PassageRanges>,
    /// A tab that should hold its sentence, and that is drawn only once it is pressed.
    pub tab_to_press: Option<Element>,
}

/// Looks for `passage`, and its bytes `support`, in the elements that `content` selects.
/// Of equal matches it takes the one under the anchor of `url`.
pub fn find(content: &str, passage: &str, support: Bytes<usize>, url: &Url) -> Found {
    let anchor_id = js_sys::decode_uri_component(url.hash().trim_start_matches('#')).map(String::from);
    let mut page = Page { anchor_id: anchor_id.unwrap_or_default(), ..Page::default() };
    for root in dom::find_all_in_page(content) {
        if root.parent_node().is_none_or(|parent| dom::closest(&parent, content).is_none()) {
            page.read(&root);
        }
    }
    if let Some(row) = page.row_spelled_as(passage) {
        return Found {
            ranges: Some(PassageRanges::new(vec![row.clone()], vec![row.clone()], row)),
            tab_to_press: None,
        };
    }
    let outcome = locate(&page.text, passage, support);
    let all = |stretches: Vec<_>| stretches.into_iter().filter_map(|bytes| page.range(bytes)).collect();
    let ranges = outcome
        .location
        .and_then(|it| Some(PassageRanges::new(all(it.passage), all(it.sentence), page.range(it.focus)?)));
    Found { ranges, tab_to_press: outcome.tab_to_press.and_then(|number| page.tabs.get(number).cloned()) }
}

/// The page's letters and digits, and what they came from.
#[derive(Default)]
struct Page {
    text: PageText,
    /// Each text node and formula, with the byte of `text` at which it starts.
    nodes: Vec<(usize, Node)>,
    /// The controls, as `text` numbers them.
    tabs: Vec<Element>,
    /// Each cell of a table, with its bytes.
    cells: Vec<(Element, Bytes<usize>)>,
    anchor_id: String,
}

impl Page {
    fn read(&mut self, node: &Node) {
        if let Some(text) = node.dyn_ref::<Text>() {
            self.add(node, &text.data());
        } else if let Some(element) = node.dyn_ref::<Element>() {
            let start = self.text.folded.len();
            if !self.anchor_id.is_empty() && element.id() == self.anchor_id {
                self.text.anchor = start;
            }
            if dom::matches(element, FORMULA) {
                self.add(node, &tex_of(element));
            } else if dom::matches(element, PANEL) {
                self.read_panel(element);
            } else if ![NOT_BOOK_TEXT, NOTE_MARK, UNREAD, RADIO_LABEL]
                .iter()
                .any(|skipped| dom::matches(element, skipped))
            {
                self.read_children(node);
                if dom::matches(element, "td,th") {
                    self.cells.push((element.clone(), start..self.text.folded.len()));
                }
            }
        }
    }

    fn read_children(&mut self, node: &Node) {
        dom::children(node).for_each(|child| self.read(&child));
    }

    /// A passage has each tab's label just before its text.
    fn read_panel(&mut self, panel: &Element) {
        let Some((tabs, position)) = tabs_of(panel) else { return self.read_children(panel) };
        if !self.tabs.contains(&tabs[position]) {
            self.text.add_tabs(tabs.iter().map(|tab| label_of(tab).text_content().unwrap_or_default()));
            self.tabs.extend_from_slice(&tabs);
        }
        let number = self.tabs.iter().rposition(|tab| *tab == tabs[position]);
        let is_drawn = panel.text_content().is_some_and(|text| !text.trim().is_empty());
        if let Some(number) = number.filter(|_| is_drawn) {
            let start = self.text.folded.len();
            for part in [&label_of(&tabs[position]), panel] {
                self.text.push_break();
                self.read_children(part);
            }
            self.text.end_tab(number, start);
            self.text.push_break();
        }
    }

    fn add(&mut self, node: &Node, text: &str) {
        let start = self.text.folded.len();
        self.text.push(text);
        if self.text.folded.len() > start {
            self.nodes.push((start, node.clone()));
        }
    }

    /// A selected cell is sent as its row with the name of each column, which is no stretch of the page.
    fn row_spelled_as(&self, passage: &str) -> Option<Range> {
        if passage.contains('\n') {
            return None;
        }
        let folded = fold(passage);
        // A very short selection is sent after its heading.
        let after_heading = fold(passage.split_once(": ").unwrap_or_default().1);
        let mut rows: Vec<_> = self.cells.chunk_by(|a, b| a.0.parent_element() == b.0.parent_element()).collect();
        rows.sort_by_cached_key(|row| {
            let shared = row.iter().filter(|(_, at)| folded.contains(&self.text.folded[at.clone()]));
            (Reverse(shared.map(|(_, at)| at.len()).sum::<usize>()), row[0].1.start < self.text.anchor)
        });
        rows.into_iter().take(MAX_ROWS).find_map(|row| {
            let range = document().create_range().ok()?;
            range.select_node_contents(&row[0].0).ok()?;
            let spelled = fold(&row_of(&range)?);
            range.select_node_contents(&*row[0].0.parent_element()?).ok()?;
            (!spelled.is_empty() && (spelled == folded || spelled == after_heading)).then_some(range)
        })
    }

    /// The range for bytes of `text`, with the punctuation that closes it.
    fn range(&self, bytes: Bytes<usize>) -> Option<Range> {
        let range = document().create_range().ok()?;
        let (node, start, _) = self.point(bytes.start)?;
        range.set_start(node, start).ok()?;
        let (node, _, end) = self.point(bytes.end - 1)?;
        range.set_end(node, end).ok()?;
        Some(range)
    }

    /// The node that holds a byte of `text`, with the offsets before its character and after any signs that follow.
    fn point(&self, byte: usize) -> Option<(&Node, u32, u32)> {
        let &(mut reached, ref node) = self.nodes[..self.nodes.partition_point(|(start, _)| *start <= byte)].last()?;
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
