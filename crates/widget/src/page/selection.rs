//! What the reader has selected in the page, and where it stands on screen.

use std::iter::successors;

use js_sys::{Array, Object, Reflect};
use leptos::prelude::document;
use wasm_bindgen::prelude::*;
use web_sys::{DomRect, Node, Range, Selection, ShadowRoot, Text};

use super::markup::{CHAPTER_TEXT, FORMULA, NOT_BOOK_TEXT};
use crate::browser::dom;

#[wasm_bindgen]
extern "C" {
    /// What has the methods that see into a shadow root. Each throws in a browser that lacks it.
    type Piercing;
    #[wasm_bindgen(method, catch, js_name = getComposedRanges)]
    fn composed_ranges(this: &Piercing, roots: &JsValue) -> Result<Array, JsValue>;
    #[wasm_bindgen(method, catch, js_name = getSelection)]
    fn selection(this: &Piercing) -> Result<Option<Selection>, JsValue>;
}

/// The selection, as far as it lies in the chapter that is on show in `root`.
pub fn in_chapter(root: &ShadowRoot) -> Option<Range> {
    let page = document().get_selection().ok()??;
    let options = Object::new();
    Reflect::set(&options, &"shadowRoots".into(), &Array::of1(root)).ok()?;
    // Safari 17 takes the root itself. Older Chrome has a selection for each root, and older Firefox hides nothing.
    let composed = [&options, root.as_ref()]
        .into_iter()
        .find_map(|it: &Object| page.unchecked_ref::<Piercing>().composed_ranges(it).ok());
    let ends: Range = match composed {
        Some(ranges) => ranges.iter().next()?.unchecked_into(),
        None => root.unchecked_ref::<Piercing>().selection().ok().flatten().unwrap_or(page).get_range_at(0).ok()?,
    };
    // A composed range has only its ends.
    let range = Range::new().ok()?;
    range.set_start(&ends.start_container().ok()?, ends.start_offset().ok()?).ok()?;
    range.set_end(&ends.end_container().ok()?, ends.end_offset().ok()?).ok()?;
    is_in_panel(&range).then(|| clamp(range, CHAPTER_TEXT))?
}

/// Whether a range lies in the panel, and not in the page.
pub fn is_in_panel(range: &Range) -> bool {
    range.start_container().is_ok_and(|start| dom::closest(&start, "dialog[part=panel]").is_some())
}

/// The selection, as far as it lies in the text that `content` selects.
pub fn current(content: &str) -> Option<Range> {
    let selection = document().get_selection().ok()??;
    let range = (selection.range_count() > 0).then(|| selection.get_range_at(0))?.ok()?;
    clamp(range.clone_range(), content)
}

/// The text in which the reader last clicked, or began to select.
pub fn caret() -> Option<Text> {
    document().get_selection().ok()??.anchor_node()?.dyn_into().ok()
}

/// Cuts a range down to the text that `content` selects. A triple click on the last paragraph runs on into the footer.
pub fn clamp(range: Range, content: &str) -> Option<Range> {
    if range.collapsed() {
        return None;
    }
    let common = dom::element_of(&range.common_ancestor_container().ok()?)?;
    let first = edge_text(&common, &range, content, false)?;
    let last = edge_text(&common, &range, content, true)?;
    let (start, end) = (offsets_in(&range, &first).0, offsets_in(&range, &last).1);
    range.set_start(&first, start).ok()?;
    range.set_end(&last, end).ok()?;
    Some(range)
}

/// The first or last text under `node` that is selected, visible and part of the content.
fn edge_text(node: &Node, range: &Range, content: &str, last: bool) -> Option<Text> {
    if !range.intersects_node(node).unwrap_or_default() {
        return None;
    }
    if let Some(text) = node.dyn_ref::<Text>() {
        let (start, end) = offsets_in(range, text);
        let has_words = !text.substring_data(start, end - start).ok()?.trim().is_empty();
        let is_content = || dom::closest(node, content).is_some() && dom::closest(node, NOT_BOOK_TEXT).is_none();
        return (has_words && is_content() && dom::closest(node, "[hidden]").is_none()).then(|| text.clone());
    }
    let step = if last { Node::previous_sibling } else { Node::next_sibling };
    let mut children = successors(if last { node.last_child() } else { node.first_child() }, step);
    children.find_map(|child| edge_text(&child, range, content, last))
}

/// The part of a text node that lies in a range which touches it, in UTF-16 units.
pub fn offsets_in(range: &Range, text: &Text) -> (u32, u32) {
    let is = |container: Result<Node, _>| container.is_ok_and(|node| text.is_same_node(Some(&node)));
    let start = if is(range.start_container()) { range.start_offset().unwrap_or_default() } else { 0 };
    let end = if is(range.end_container()) { range.end_offset().unwrap_or_default() } else { text.length() };
    (start, end.max(start))
}

/// The box in which a range ends: its last line, or the whole of a formula.
pub fn end_box(range: &Range) -> Option<DomRect> {
    let formula = range.end_container().ok().and_then(|end| dom::closest(&end, FORMULA));
    let last_line = || range.get_client_rects().and_then(|lines| lines.item(lines.length().checked_sub(1)?));
    formula.map(|formula| formula.get_bounding_client_rect()).or_else(last_line)
}

/// Deselects everything.
pub fn clear() {
    if let Ok(Some(selection)) = document().get_selection() {
        _ = selection.remove_all_ranges();
    }
}
