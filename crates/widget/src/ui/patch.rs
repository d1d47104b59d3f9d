//! Puts a tree of rendered Markdown into the DOM.
//!
//! An answer changes many times a second, nearly always at its end. Each new tree is compared with the last and only
//! the difference touches the DOM, so nothing flickers, and the focus and the reader's selection stay where they are.

use askbook_text::tree::{Element, Node};
use leptos::prelude::document;
use wasm_bindgen::JsCast;

use crate::browser::dom;

/// Draws the formula in an element's `data-tex`.
type RenderMaths<'a> = &'a dyn Fn(&web_sys::Element);

/// Changes the children of `parent` from `old` to `new`.
pub fn patch(parent: &web_sys::Node, old: &[Node], new: &[Node], render_maths: RenderMaths) {
    // A translator or another extension may have changed the nodes, and then all are drawn anew.
    let children = parent.child_nodes();
    let old = if children.length() as usize == old.len() { old } else { &[] };
    if old.is_empty() {
        parent.set_text_content(None);
    }
    for (index, node) in new.iter().enumerate().filter(|&(index, node)| old.get(index) != Some(node)) {
        match (children.item(index as u32), old.get(index), node) {
            (Some(child), Some(Node::Text(_)), Node::Text(text)) => child.set_text_content(Some(text)),
            (Some(child), Some(Node::Element(was)), Node::Element(now)) if is_patchable(was, now) => {
                set_attributes(child.unchecked_ref(), &was.attributes, now);
                patch(&child, &was.children, &now.children, render_maths);
            }
            (Some(child), ..) => _ = create(node, render_maths).map(|node| parent.replace_child(&node, &child)),
            (None, ..) => _ = create(node, render_maths).map(|node| parent.append_child(&node)),
        }
    }
    for _ in new.len()..old.len() {
        _ = parent.last_child().map(|child| parent.remove_child(&child));
    }
}

/// A formula's children belong to the maths renderer, so one that changes is replaced.
fn is_patchable(was: &Element, now: &Element) -> bool {
    was.tag == now.tag && was.get("data-tex").is_none() && now.get("data-tex").is_none()
}

fn set_attributes(target: &web_sys::Element, old: &[(&'static str, String)], element: &Element) {
    if old != element.attributes {
        for (name, _) in old.iter().chain(&element.attributes) {
            dom::set_attribute(target, name, element.get(name));
        }
    }
}

fn create(node: &Node, render_maths: RenderMaths) -> Option<web_sys::Node> {
    let element = match node {
        Node::Text(text) => return Some(document().create_text_node(text).into()),
        Node::Element(element) => element,
    };
    let created = document().create_element(element.tag).ok()?;
    set_attributes(&created, &[], element);
    for child in &element.children {
        _ = created.append_child(&create(child, render_maths)?);
    }
    if element.get("data-tex").is_some() {
        render_maths(&created);
    }
    Some(created.into())
}
