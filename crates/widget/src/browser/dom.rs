//! Elements and events. Calls that can fail only on a mistyped constant give no result.

use std::iter::successors;
use std::time::Duration;

use leptos::prelude::{document, set_timeout, window};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, Element, Event, FocusOptions, HtmlElement, KeyboardEvent, Node, NodeList, Url};

/// How long a download may take to start.
const DOWNLOAD_LIFE: Duration = Duration::from_secs(60);

/// Sets an attribute, or removes it.
pub fn set_attribute(element: &Element, name: &str, value: Option<&str>) {
    _ = match value {
        Some(value) => element.set_attribute(name, value),
        None => element.remove_attribute(name),
    };
}

/// Sets a CSS length through the object model, which a strict CSP allows where it forbids `style` attributes.
pub fn set_pixels(element: &Element, property: &str, pixels: f64) {
    _ = element.unchecked_ref::<HtmlElement>().style().set_property(property, &format!("{}px", pixels as i32));
}

/// Undoes [`set_pixels`].
pub fn remove_style(element: &Element, property: &str) {
    _ = element.unchecked_ref::<HtmlElement>().style().remove_property(property);
}

/// The node if it is an element, else its parent.
pub fn element_of(node: &Node) -> Option<Element> {
    node.dyn_ref::<Element>().cloned().or_else(|| node.parent_element())
}

/// A node's children, in order.
pub fn children(node: &Node) -> impl Iterator<Item = Node> + use<> {
    successors(node.first_child(), Node::next_sibling)
}

/// The nearest element at or above `node` that matches.
pub fn closest(node: &Node, selector: &str) -> Option<Element> {
    element_of(node)?.closest(selector).ok()?
}

/// Whether the element matches.
pub fn matches(element: &Element, selector: &str) -> bool {
    element.matches(selector).unwrap_or_default()
}

/// The first match inside an element.
pub fn find(scope: &Element, selector: &str) -> Option<Element> {
    scope.query_selector(selector).ok()?
}

/// Every match inside an element.
pub fn find_all(scope: &Element, selector: &str) -> Vec<Element> {
    scope.query_selector_all(selector).map(elements).unwrap_or_default()
}

/// Every match in the page.
pub fn find_all_in_page(selector: &str) -> Vec<Element> {
    document().query_selector_all(selector).map(elements).unwrap_or_default()
}

fn elements(list: NodeList) -> Vec<Element> {
    (0..list.length()).filter_map(|index| Some(list.item(index)?.unchecked_into())).collect()
}

/// The nearest element at or above the event's target that matches.
pub fn target(event: &Event, selector: &str) -> Option<Element> {
    closest(event.target()?.dyn_ref()?, selector)
}

/// The key that was pressed, or nothing while an input method is composing a word.
pub fn key(event: &Event) -> String {
    // Autofill sends key events that have no key.
    let Some(event) = event.dyn_ref::<KeyboardEvent>() else { return String::new() };
    // Safari ends the composition before it sends the confirming Enter, which only the code 229 gives away.
    if event.is_composing() || event.key_code() == 229 { String::new() } else { event.key() }
}

/// Whether a `pageshow` event is for a page that returns from the back-forward cache.
pub fn is_restored(event: &Event) -> bool {
    js_sys::Reflect::get(event, &"persisted".into()).is_ok_and(|it| it.is_truthy())
}

/// Moves the focus without scrolling.
pub fn focus(element: &Element) {
    let options = FocusOptions::new();
    options.set_prevent_scroll(true);
    _ = element.unchecked_ref::<HtmlElement>().focus_with_options(&options);
}

/// Focuses even an element that is no control, so that the keyboard goes on from there.
pub fn force_focus(element: &Element) {
    focus(element);
    if !matches(element, ":focus") && !element.has_attribute("tabindex") {
        set_attribute(element, "tabindex", Some("-1"));
        focus(element);
    }
}

/// Clicks an element.
pub fn click(element: &Element) {
    element.unchecked_ref::<HtmlElement>().click();
}

/// Whether a media query holds.
pub fn media(query: &str) -> bool {
    window().match_media(query).ok().flatten().is_some_and(|list| list.matches())
}

/// Whether the reader points with a finger.
pub fn is_touch_screen() -> bool {
    media("(pointer: coarse)")
}

/// The viewport's width, less any scroll bar.
pub fn viewport_width() -> i32 {
    document().document_element().map_or(0, |html| html.client_width())
}

/// The viewport's height.
pub fn viewport_height() -> f64 {
    window().inner_height().ok().and_then(|height| height.as_f64()).unwrap_or_default()
}

/// Saves text as a file.
pub fn download(name: &str, text: &JsValue) -> Result<(), JsValue> {
    let url = Url::create_object_url_with_blob(&Blob::new_with_str_sequence(&js_sys::Array::of1(text))?)?;
    let link = document().create_element("a")?;
    link.set_attribute("href", &url)?;
    link.set_attribute("download", name)?;
    click(&link);
    set_timeout(move || _ = Url::revoke_object_url(&url), DOWNLOAD_LIFE);
    Ok(())
}
