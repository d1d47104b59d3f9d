//! Lands on a cited passage: finds it in the page, opens what hides it, scrolls to it and highlights it.
//!
//! CSS custom highlights leave the page's DOM alone, so its framework never meets a node that it did not make.

use std::cell::{Cell, RefCell};
use std::ops::Range as Bytes;

use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{Element, Event, MutationObserver, Node, Range, Text, Url};

use super::{CHROME, FORMULA, content_selector, each_child, is_on_widget};
use crate::state::App;
use crate::text::is_word_char;
use crate::text::locate::{fold, locate};
use crate::{dom, js};

/// How long the right page may take to draw the passage before the reader is told that it is not there.
const PATIENCE_MS: i32 = 4000;
/// Routers scroll to the anchor, and tabs and details take a moment to open. So the scroll is made again after this.
const SETTLE_MS: i32 = 350;

/// A passage to land on.
#[derive(Clone)]
pub struct Landing {
    pub url: String,
    pub passage: String,
    /// The bytes of the supporting sentence.
    pub support: Bytes<usize>,
}

impl Landing {
    /// As a plain object, to be kept across a page load.
    pub fn to_js(&self) -> JsValue {
        let [start, end] = [self.support.start, self.support.end].map(|offset| (offset as u32).into());
        js::object(&[("url", (&self.url).into()), ("passage", (&self.passage).into()), ("start", start), ("end", end)])
    }

    /// Reads what `to_js` wrote.
    pub fn from_js(object: &JsValue) -> Option<Self> {
        let support = js::count(object, "start")..js::count(object, "end");
        Some(Self { url: js::get(object, "url").as_string()?, passage: js::string(object, "passage"), support })
    }
}

/// The landing under way, or on show.
#[derive(Default)]
pub struct Watch {
    landing: RefCell<Option<Landing>>,
    observer: RefCell<Option<MutationObserver>>,
    /// The highlighted passage and sentence, and the length of their text when they were found.
    shown: RefCell<Option<(Range, Range, u32)>>,
    has_scrolled: Cell<bool>,
    is_planned: Cell<bool>,
    patience: Cell<i32>,
    second_scroll: Cell<i32>,
}

/// Whether a link leads to the page on screen, however the server spells it.
pub fn is_here(url: &Url) -> bool {
    let page = |url: &Url| {
        let path = url.pathname();
        url.origin() + path.trim_end_matches(".html").trim_end_matches("/index").trim_end_matches('/')
    };
    let here = dom::here();
    page(url) == page(&here) && (url.search().is_empty() || url.search() == here.search())
}

/// Lands on a passage as soon as the page shows it, and highlights it anew whenever the page redraws it.
pub fn begin(app: App, landing: Landing) {
    clear(app);
    let watch = &app.landing;
    watch.landing.replace(Some(landing));
    let on_change = js::callback(move |_, _| plan(app));
    if let Ok(observer) = MutationObserver::new(on_change.unchecked_ref()) {
        let changes = js::object(&["childList", "subtree", "characterData"].map(|kind| (kind, true.into())));
        _ = observer.observe_with_options(&dom::html(), changes.unchecked_ref());
        watch.observer.replace(Some(observer));
    }
    plan(app);
}

/// Removes the highlight, and stops watching.
pub fn clear(app: App) {
    let watch = &app.landing;
    watch.landing.take();
    watch.shown.take();
    watch.has_scrolled.set(false);
    js::cancel(watch.patience.take());
    if let Some(observer) = watch.observer.take() {
        observer.disconnect();
    }
    app.bridge.highlight("askbook-passage", None);
    app.bridge.highlight("askbook-sentence", None);
}

/// A reader who has started to use the page is not pulled back to the passage.
pub fn on_input(app: App, event: &Event) {
    if !is_on_widget(app, event) {
        js::cancel(app.landing.second_scroll.take());
    }
}

fn plan(app: App) {
    if !app.landing.is_planned.replace(true) {
        js::after(50, move || {
            app.landing.is_planned.set(false);
            attempt(app);
        });
    }
}

fn attempt(app: App) {
    let watch = &app.landing;
    let Some(landing) = watch.landing.borrow().clone() else { return };
    let Some(url) = dom::safe_url(&landing.url).filter(is_here) else {
        // Either the router has yet to arrive, or the reader has moved on.
        return if watch.has_scrolled.get() {
            clear(app)
        };
    };
    let length = |passage: &Range, sentence: &Range| passage.to_string().length() + sentence.to_string().length();
    if watch.shown.borrow().as_ref().is_some_and(|(passage, sentence, was)| length(passage, sentence) == *was) {
        return;
    }
    let Some((passage, sentence)) = find(app, &landing, &url) else {
        if watch.patience.get() == 0 {
            watch.patience.set(js::after(PATIENCE_MS, move || {
                if !app.landing.has_scrolled.get() {
                    app.tell(app.label("passageNotFound"), false);
                }
            }));
        }
        return;
    };
    app.bridge.highlight("askbook-passage", Some(&passage));
    app.bridge.highlight("askbook-sentence", sentence.as_ref());
    let target = sentence.unwrap_or_else(|| passage.clone());
    if !watch.has_scrolled.replace(true) {
        reveal(&target);
        scroll_to(&target);
        watch.second_scroll.set(js::after(SETTLE_MS, move || {
            if let Some((_, target, _)) = app.landing.shown.borrow().clone() {
                reveal(&target);
                scroll_to(&target);
            }
        }));
    }
    let found_length = length(&passage, &target);
    watch.shown.replace(Some((passage, target, found_length)));
}

/// The page's letters and digits, and the text nodes that they came from.
#[derive(Default)]
struct PageText {
    folded: String,
    /// Each node, with the offset in `folded` at which it starts.
    nodes: Vec<(usize, Text)>,
    anchor_id: String,
    anchor: usize,
}

impl PageText {
    fn read(&mut self, node: &Node) {
        if let Some(text) = node.dyn_ref::<Text>() {
            let folded = fold(&text.data());
            if !folded.is_empty() {
                self.nodes.push((self.folded.len(), text.clone()));
                self.folded += &folded;
            }
        } else if let Some(element) = node.dyn_ref::<Element>() {
            if !self.anchor_id.is_empty() && element.id() == self.anchor_id {
                self.anchor = self.folded.len();
            }
            if !dom::matches(element, CHROME) && !dom::matches(element, FORMULA) {
                each_child(node, &mut |child| self.read(child));
            }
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
    fn point(&self, byte: usize) -> Option<(&Text, u32, u32)> {
        let (mut reached, node) = self.nodes.iter().rfind(|(start, _)| *start <= byte).map(|(at, node)| (*at, node))?;
        let data = node.data();
        let (at, found) = data.char_indices().filter(|&(_, c)| is_word_char(c)).find(|(_, c)| {
            reached += c.len_utf8();
            reached > byte
        })?;
        let rest = data[at + found.len_utf8()..].trim_start_matches(|c: char| !is_word_char(c) && !c.is_whitespace());
        let units = |text: &str| text.encode_utf16().count() as u32;
        Some((node, units(&data[..at]), units(&data[..data.len() - rest.len()])))
    }
}

fn find(app: App, landing: &Landing, url: &Url) -> Option<(Range, Option<Range>)> {
    let anchor_id = js_sys::decode_uri_component(url.hash().trim_start_matches('#')).map(String::from);
    let mut page = PageText { anchor_id: anchor_id.unwrap_or_default(), ..PageText::default() };
    let content = content_selector(app);
    for root in dom::find_all(&document(), &content) {
        if root.parent_node().is_none_or(|parent| dom::closest(&parent, &content).is_none()) {
            page.read(&root);
        }
    }
    let place = locate(&page.folded, &landing.passage, landing.support.clone(), page.anchor)?;
    Some((page.range(place.passage)?, place.sentence.and_then(|sentence| page.range(sentence))))
}

/// Opens each closed `<details>` and hidden tab around the ends of a range.
fn reveal(range: &Range) {
    for end in [range.end_container(), range.start_container()] {
        let ancestors =
            std::iter::successors(end.ok().and_then(|node| dom::element_of(&node)), |at| at.parent_element());
        for element in ancestors.collect::<Vec<_>>().iter().rev() {
            if dom::matches(element, "details:not([open])") {
                // A framework that animates the element listens for the click, and ignores the attribute.
                dom::find(element, "summary").inspect(dom::click);
                dom::set_attribute(element, "open", Some(""));
            } else if dom::matches(element, "[role=tabpanel],.tabbed-block,.sd-tab-content") && is_hidden(element) {
                tab_of(element).inspect(dom::click);
            }
        }
    }
}

fn is_hidden(element: &Element) -> bool {
    element.get_client_rects().length() == 0
}

/// The control that shows a tab's panel: the one that ARIA names, else the one in the same position.
fn tab_of(panel: &Element) -> Option<Element> {
    let named = panel.get_attribute("aria-labelledby").and_then(|id| document().get_element_by_id(&id));
    let controlling = || dom::find(&document(), &format!("[role=tab][aria-controls=\"{}\"]", panel.id()));
    let by_position = || {
        let siblings = dom::find_all(
            panel.parent_element()?.as_ref(),
            ":scope>:is([role=tabpanel],.tabbed-block,.sd-tab-content)",
        );
        let position = siblings.iter().position(|sibling| sibling == panel)?;
        let tabs = ":scope>[role=tablist] [role=tab],:scope>input[type=radio]";
        let mut groups = std::iter::successors(panel.parent_element(), |at| at.parent_element()).take(3);
        groups.find_map(|group| dom::find_all(&group, tabs).into_iter().nth(position))
    };
    named.or_else(controlling).or_else(by_position)
}

fn scroll_to(range: &Range) {
    let Some(element) = range.start_container().ok().and_then(|node| dom::element_of(&node)) else { return };
    let options = js::object(&[("block", "center".into()), ("behavior", "instant".into())]);
    element.scroll_into_view_with_scroll_into_view_options(options.unchecked_ref());
    // A long code block is one element, and its middle may be far from the sentence.
    let (top, height) = (range.get_bounding_client_rect().top(), dom::viewport().1);
    if !(height * 0.1..height * 0.75).contains(&top) {
        js::set(&options, "top", &(top - height / 3.0).into());
        window().scroll_by_with_scroll_to_options(options.unchecked_ref());
    }
}
