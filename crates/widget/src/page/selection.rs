//! Watches the page's selection, and puts "Ask about this" beside it.

use std::cell::{Cell, RefCell};

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Event, Node, Range, Text};

use super::{CHROME, FORMULA, content_selector, extract, is_on_widget};
use crate::state::App;
use crate::{dom, js};

/// How long a selection must rest before the button follows it.
const SETTLE_MS: i32 = 120;
const BUTTON: &str = ".ask-selection";

/// The selection that the button offers to ask about.
#[derive(Default)]
pub struct Watch {
    /// A copy, since a tap on the button clears the real selection before the click arrives.
    range: RefCell<Option<Range>>,
    /// While a mouse button or a finger is down, the button neither appears nor goes.
    pressed: Cell<bool>,
    by_touch: Cell<bool>,
    timer: Cell<i32>,
}

/// Follows a pointer, scroll or selection event of the page.
pub fn on_event(app: App, event: &Event) {
    let watch = &app.selection;
    match event.type_().as_str() {
        "scroll" | "resize" => return place_button(app),
        "pointerdown" => {
            let by_touch = js::string(event, "pointerType") != "mouse";
            watch.by_touch.set(by_touch);
            // A long press and a right click hand over to the system, and may never report their end.
            watch.pressed.set(js::count(event, "button") == 0 && (!by_touch || is_on_widget(app, event)));
            return;
        }
        "pointerup" | "pointercancel" => watch.pressed.set(false),
        _ => {}
    }
    js::cancel(watch.timer.replace(js::after(SETTLE_MS, move || update(app))));
}

/// Shows or hides the button for the selection as it is now.
pub fn update(app: App) {
    if !app.selection.pressed.get() && app.find(&format!("{BUTTON}:focus")).is_none() {
        app.selection.range.replace(current(app));
        place_button(app);
    }
}

/// Hides the button until the selection changes.
pub fn dismiss(app: App) -> Option<Range> {
    let range = app.selection.range.take();
    place_button(app);
    range
}

/// Opens the chat with a range of the page attached.
pub fn ask_about(app: App, range: &Range) {
    let quote = extract::quote(range);
    dismiss(app);
    if let Ok(Some(selection)) = document().get_selection() {
        _ = selection.remove_all_ranges();
    }
    app.open(range.start_container().ok().and_then(|start| extract::block_of(&start)));
    if let Some(quote) = quote {
        app.attach(quote);
    }
}

/// The selection, cut down to the text of the page's content.
/// A triple click on the last paragraph, for one, runs on into the footer.
pub fn current(app: App) -> Option<Range> {
    let selection = document().get_selection().ok()??;
    let range = (selection.range_count() > 0).then(|| selection.get_range_at(0))?.ok()?.clone_range();
    let common = dom::element_of(&range.common_ancestor_container().ok()?).filter(|_| !range.collapsed())?;
    let content = content_selector(app);
    let first = edge_text(&common, &range, &content, false)?;
    let last = edge_text(&common, &range, &content, true)?;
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
        let is_content = || dom::closest(node, content).is_some() && dom::closest(node, CHROME).is_none();
        return (has_words && is_content() && dom::closest(node, "[hidden]").is_none()).then(|| text.clone());
    }
    let step = if last { Node::previous_sibling } else { Node::next_sibling };
    let children = std::iter::successors(if last { node.last_child() } else { node.first_child() }, step);
    children.into_iter().find_map(|child| edge_text(&child, range, content, last))
}

/// The part of a text node that lies in a range which touches it, in UTF-16 units.
pub fn offsets_in(range: &Range, text: &Text) -> (u32, u32) {
    let is = |container: Result<Node, _>| container.is_ok_and(|node| text.is_same_node(Some(&node)));
    let start = if is(range.start_container()) { range.start_offset().unwrap_or_default() } else { 0 };
    let end = if is(range.end_container()) { range.end_offset().unwrap_or_default() } else { text.length() };
    (start, end.max(start))
}

fn place_button(app: App) {
    let Some(button) = app.find(BUTTON) else { return };
    let (width, height) = dom::viewport();
    let range = app.selection.range.borrow().clone();
    let whole = range.as_ref().map(Range::get_bounding_client_rect);
    let whole = whole.filter(|whole| whole.height() > 0.0 && whole.bottom() > 0.0 && whole.top() < height);
    dom::set_attribute(&button, "hidden", whole.is_none().then_some(""));
    let (Some(range), Some(whole)) = (range, whole) else { return };

    let formula = range.end_container().ok().and_then(|end| dom::closest(&end, FORMULA));
    let last_line = range.get_client_rects().and_then(|lines| lines.item(lines.length().checked_sub(1)?));
    let end = formula.map(|formula| formula.get_bounding_client_rect()).or(last_line).unwrap_or_else(|| whole.clone());
    let size = button.get_bounding_client_rect();
    // On touch screens the system's menu stands above the selection and its handles hang just below.
    let by_touch = app.selection.by_touch.get() || dom::media("(pointer: coarse)");
    let below = whole.bottom().max(end.bottom()) + if by_touch { 32.0 } else { 8.0 };
    let (lowest, above) = (height - size.height() - 8.0, whole.top() - size.height() - 8.0);
    let top = if below > lowest && above > 0.0 && !by_touch { above } else { below.min(lowest) };
    let left = (end.left() + end.right() - size.width()) / 2.0;
    dom::set_pixels(&button, "top", top);
    dom::set_pixels(&button, "left", left.min(width - size.width() - 8.0).max(8.0));
}
