//! Small conveniences over the DOM. Calls that can fail only on a mistyped constant give no result.

use leptos::prelude::{document, window};
use wasm_bindgen::prelude::*;
use web_sys::{Element, Event, FocusOptions, HtmlElement, KeyboardEvent, Node, Url};

use crate::js;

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

/// The node if it is an element, else its parent.
pub fn element_of(node: &Node) -> Option<Element> {
    node.dyn_ref::<Element>().cloned().or_else(|| node.parent_element())
}

/// The nearest element at or above `node` that matches.
pub fn closest(node: &Node, selector: &str) -> Option<Element> {
    element_of(node)?.closest(selector).ok()?
}

/// Whether the element matches.
pub fn matches(element: &Element, selector: &str) -> bool {
    element.matches(selector).unwrap_or_default()
}

/// The first match inside an element, a document or a shadow root.
pub fn find(scope: &Node, selector: &str) -> Option<Element> {
    scope.unchecked_ref::<Element>().query_selector(selector).ok()?
}

/// Every match inside an element, a document or a shadow root.
pub fn find_all(scope: &Node, selector: &str) -> Vec<Element> {
    let Ok(list) = scope.unchecked_ref::<Element>().query_selector_all(selector) else { return Vec::new() };
    (0..list.length()).filter_map(|index| Some(list.item(index)?.unchecked_into())).collect()
}

/// The nearest element at or above the event's target that matches.
pub fn target(event: &Event, selector: &str) -> Option<Element> {
    closest(event.target()?.dyn_ref()?, selector)
}

/// The value of the form field that fired the event.
pub fn value(event: &Event) -> String {
    js::string(&js::get(event, "target"), "value")
}

/// The key of a key event, or nothing while an input method is composing a word.
pub fn key(event: &Event) -> String {
    let key: &KeyboardEvent = event.unchecked_ref();
    // Safari ends the composition before it sends the confirming Enter, which only the code 229 gives away.
    if key.is_composing() || key.key_code() == 229 { String::new() } else { js::string(event, "key") }
}

/// Moves the focus without scrolling.
pub fn focus(element: &Element) {
    let options: FocusOptions = js::object(&[("preventScroll", true.into())]).unchecked_into();
    _ = element.unchecked_ref::<HtmlElement>().focus_with_options(&options);
}

/// Clicks an element.
pub fn click(element: &Element) {
    element.unchecked_ref::<HtmlElement>().click();
}

/// Whether a media query holds.
pub fn media(query: &str) -> bool {
    window().match_media(query).ok().flatten().is_some_and(|list| list.matches())
}

/// The page's `<html>`.
pub fn html() -> Element {
    document().document_element().unwrap_throw()
}

/// The viewport's width, less any scroll bar, and its height.
pub fn viewport() -> (f64, f64) {
    (html().client_width().into(), js::count(&window(), "innerHeight") as f64)
}

/// The page's address.
pub fn here() -> Url {
    Url::new(&window().location().href().unwrap_throw()).unwrap_throw()
}

/// Resolves a link. Only web addresses pass, since links come from books, models and imported files.
pub fn safe_url(link: &str) -> Option<Url> {
    let url = Url::new_with_base(link, &here().href()).ok().filter(|_| !link.is_empty())?;
    matches!(url.protocol().as_str(), "http:" | "https:").then_some(url)
}

/// Removes a query parameter from the address bar, and returns its value.
pub fn take_parameter(name: &str) -> Option<String> {
    let url = here();
    let value = url.search_params().get(name)?;
    url.search_params().delete(name);
    let history = window().history().ok()?;
    _ = history.replace_state_with_url(&history.state().unwrap_or_default(), "", Some(&url.href()));
    Some(value)
}

/// A new HTML element.
pub fn create(tag: &str) -> Element {
    document().create_element(tag).unwrap_throw()
}

/// Saves text as a file.
pub fn download(name: &str, text: &JsValue) -> Result<(), JsValue> {
    let blob = web_sys::Blob::new_with_str_sequence(&js_sys::Array::of1(text))?;
    let url = Url::create_object_url_with_blob(&blob)?;
    let link = create("a");
    set_attribute(&link, "href", Some(&url));
    set_attribute(&link, "download", Some(name));
    click(&link);
    js::after(60_000, move || _ = Url::revoke_object_url(&url));
    Ok(())
}
