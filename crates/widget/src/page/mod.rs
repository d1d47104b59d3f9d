//! The host page: what is selected in it, where a passage stands in it, and its events.

mod extract;
pub mod landing;
pub mod selection;

use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{AbortSignal, Element, Event, EventTarget, Node};

use crate::state::App;
use crate::{dom, js};

/// What holds text that is not the book's: controls, navigation, line numbers and scripts.
const CHROME: &str = "script,style,noscript,template,svg,nav,button,select,textarea,[role=tablist],ask-book,\
    .hash-link,.headerlink,.linenos,.lineno,[contenteditable]:not([contenteditable=false])";

/// The outermost element of a formula, as KaTeX, MathJax and plain MathML draw it.
const FORMULA: &str = ".katex-display,.katex,mjx-container,math";

/// Adds the widget's listeners to the page, until `signal` aborts.
pub fn listen(app: App, signal: &AbortSignal) {
    let options = js::object(&[("signal", signal.into()), ("capture", true.into())]);
    let on = |target: &EventTarget, names: &str, handler: fn(App, &Event)| {
        let listener = js::callback(move |event, _| handler(app, event.unchecked_ref()));
        for name in names.split(' ') {
            _ = target.add_event_listener_with_callback_and_add_event_listener_options(
                name,
                listener.unchecked_ref(),
                options.unchecked_ref(),
            );
        }
    };
    let window = window();
    on(&window, "resize online offline", |app, _| app.lay_out());
    if let Some(viewport) = window.visual_viewport() {
        on(&viewport, "resize scroll", |app, _| app.lay_out());
    }
    on(&window, "keydown keypress keyup", shield_typing);
    on(&window, "selectionchange pointerdown pointerup pointercancel scroll resize", selection::on_event);
    on(&window, "pointerdown wheel keydown", landing::on_input);
}

/// Whether an event that the page hears came from inside the widget.
fn is_on_widget(app: App, event: &Event) -> bool {
    event.target().is_some_and(|target| app.host.is_same_node(target.dyn_ref()))
}

/// Keeps typed characters from the page's hotkeys, even those that listen in the capture phase.
/// The panel stops all other keys as they bubble, once it has seen them itself.
fn shield_typing(app: App, event: &Event) {
    let is_character = js::string(event, "key").chars().count() == 1;
    let is_chord = ["ctrlKey", "metaKey", "altKey"].iter().any(|held| js::get(event, held).is_truthy());
    if is_character && !is_chord && app.find("textarea:focus,input:focus").is_some() {
        event.stop_immediate_propagation();
    }
}

/// Focuses any element, so that the keyboard goes on from there.
pub fn give_focus(element: &Element) {
    dom::focus(element);
    if !dom::matches(element, ":focus") && !element.has_attribute("tabindex") {
        dom::set_attribute(element, "tabindex", Some("-1"));
        dom::focus(element);
    }
}

/// The selector of the page's content.
fn content_selector(app: App) -> String {
    let usual = "main,article,[role=main]";
    let fallback = || if dom::find(&document(), usual).is_some() { usual } else { "body" }.to_owned();
    app.host.get_attribute("content").unwrap_or_else(fallback)
}

/// Calls `visit` on each child of a node.
fn each_child(node: &Node, visit: &mut dyn FnMut(&Node)) {
    let mut next = node.first_child();
    while let Some(child) = next {
        visit(&child);
        next = child.next_sibling();
    }
}
