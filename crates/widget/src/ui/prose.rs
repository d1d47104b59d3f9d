//! Puts rendered Markdown on screen.
//!
//! An answer changes many times a second, nearly always at its end. Each new tree is compared with the last and only
//! the difference touches the DOM, so nothing flickers, and the focus and the reader's selection stay where they are.

use std::sync::Arc;

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::Event;

use super::el::{El, el, watch};
use super::passage::{hide_preview, show_preview};
use crate::api::Turn;
use crate::dom;
use crate::state::{App, Citation, Entry};
use crate::text::markdown::{self, Answer};
use crate::text::markers::{self, Marker};
use crate::text::tree::{Element, Node};

/// The text of an answer, with its badges.
pub fn answer(app: App, entry: Arc<Entry>) -> El {
    let source = entry.clone();
    let citation = move |event: &Event| {
        let badge = dom::target(event, ".badge")?;
        let number = |name| badge.get_attribute(name)?.parse::<u32>().ok();
        Citation::new(&entry.turn.get(), number("data-source")?, Some(number("data-claim")? as usize), badge.clone())
    };
    let (hovered, focused) = (citation.clone(), citation.clone());
    prose(app, Box::new(move || render(app, &source.turn.get(), &source.text.get(), source.is_live())))
        .on("click", move |event| _ = citation(&event).map(|citation| app.open_passage(citation)))
        .on("pointerover", move |event| {
            if let Some(citation) = hovered(&event).filter(|_| crate::js::string(&event, "pointerType") != "touch") {
                show_preview(app, citation);
            }
        })
        .on("focusin", move |event| {
            if let Some(citation) = focused(&event).filter(|cited| dom::matches(&cited.origin, ":focus-visible")) {
                show_preview(app, citation);
            }
        })
        .on("pointerout", move |_| hide_preview(app))
        .on("focusout", move |_| hide_preview(app))
}

/// Text from the book, with some of its bytes marked.
pub fn book_text(app: App, text: String, marked: std::ops::Range<usize>) -> El {
    prose(app, Box::new(move || markdown::passage(&text, marked.clone(), &|key| app.label(key))))
}

/// A piece of an answer, without badges or links.
pub fn answer_text(app: App, text: String) -> El {
    let render = move || {
        let answer = Answer { text: &text, markers: &[], streaming: false, quoted: false, link: &|_| None };
        markdown::answer(&answer, &|key| app.label(key))
    };
    prose(app, Box::new(render))
}

fn prose(app: App, render: Box<dyn Fn() -> Vec<Node>>) -> El {
    let render: std::rc::Rc<dyn Fn() -> Vec<Node>> = render.into();
    let keep_current = move |root: web_sys::Element| {
        let (render, mut shown) = (render.clone(), Vec::new());
        watch(move || {
            let next = render();
            patch(app, &root, &shown, &next);
            shown = next;
        });
    };
    el("div.prose").with(keep_current).on("click", move |event| {
        let code = dom::target(&event, ".code").and_then(|frame| dom::find(&frame, "pre")?.text_content());
        if let (Some(button), Some(code)) = (dom::target(&event, ".copy"), code) {
            app.copy(code.trim_end_matches('\n').to_owned(), button);
        }
    })
}

fn render(app: App, turn: &Turn, text: &str, streaming: bool) -> Vec<Node> {
    let kind = turn.kind();
    if kind == "not_covered" && !streaming {
        return Vec::new();
    }
    let references = turn.references();
    let marker = |at, number: u32, weak| {
        let reference = references.iter().find(|reference| reference.number() == number)?;
        let name = app.fill("badge", &[("number", &number.to_string()), ("title", &app.name_of(reference).0)]);
        Some(Marker { at, number, name, weak })
    };
    let markers: Vec<Marker> = match streaming {
        true => markers::provisional(text).into_iter().filter_map(|(at, number)| marker(at, number, false)).collect(),
        false => turn.claims().iter().filter_map(|c| marker(c.marker().bytes(text), c.number(), c.weak())).collect(),
    };
    // A model may invent an address, or be told by a poisoned page to write one. Only the sources' own become links.
    let link = |address: &str| {
        let url = dom::safe_url(address)?.href();
        let is_known = references.iter().any(|source| {
            dom::safe_url(&source.url()).is_some_and(|known| known.href() == url)
                || mentions(&source.full_text(), address)
        });
        is_known.then_some(url)
    };
    let quoted = kind == "quotations" && !streaming;
    markdown::answer(&Answer { text, markers: &markers, streaming, quoted, link: &link }, &|key| app.label(key))
}

/// Whether `text` spells out exactly this web address.
fn mentions(text: &str, address: &str) -> bool {
    let mut words = text.split([' ', '\n', '(', ')', '<', '>', '`', '"']);
    address.starts_with("http") && words.any(|word| word.trim_end_matches(['.', ',', ';']) == address)
}

/// Changes the children of `parent` from `old` to `new`.
fn patch(app: App, parent: &web_sys::Node, old: &[Node], new: &[Node]) {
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
                patch(app, &child, &was.children, &now.children);
            }
            (Some(child), ..) => _ = parent.replace_child(&create(app, node), &child),
            (None, ..) => _ = parent.append_child(&create(app, node)),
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

fn create(app: App, node: &Node) -> web_sys::Node {
    match node {
        Node::Text(text) => document().create_text_node(text).into(),
        Node::Element(element) => {
            let created = dom::create(element.tag);
            set_attributes(&created, &[], element);
            for child in &element.children {
                _ = created.append_child(&create(app, child));
            }
            if element.get("data-tex").is_some() {
                app.bridge.render_maths(&created);
            }
            created.into()
        }
    }
}
