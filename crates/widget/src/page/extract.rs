//! Reads a range of the page as the book's author wrote it: each formula once, as TeX, and code with its lines.

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, Node, Range, Text, Url};

use super::markup::{FORMULA, NOT_BOOK_TEXT};
use super::selection::offsets_in;
use crate::browser::{address, dom};
use crate::quote::Quote;
use crate::text::sentence;

const BLOCKS: &str = "p,div,h1,h2,h3,h4,h5,h6,ul,ol,dl,table,blockquote,pre,section,article,figure,details,header";
const LINES: &str = "li,tr,dt,dd,summary,figcaption";
/// The fewest characters that the library accepts as a selection.
const MIN_CHARS: usize = 10;

/// The quote for a range of the page, if it holds any text.
pub fn quote(range: &Range) -> Option<Quote> {
    let range = range.clone_range();
    let (start, end) = (range.start_container().ok()?, range.end_container().ok()?);
    if let Some(formula) = whole_formula(&start) {
        range.set_start_before(&formula).ok()?;
    }
    if let Some(formula) = whole_formula(&end) {
        range.set_end_after(&formula).ok()?;
    }
    let selected = read(&range, false);
    let words = selected.trim();
    if words.is_empty() {
        return None;
    }
    let mut quote = place_of(&range)?;
    quote.text = read(&range, true).trim().to_owned();

    let is_formula = words.starts_with('$') && words.ends_with('$');
    let is_short = if is_formula { words.chars().count() < MIN_CHARS } else { sentence::is_word_or_two(words) };
    if let Some(wider) = widened(&range, &selected).filter(|wider| is_short && wider.len() > words.len()) {
        quote.text = wider;
        if !is_formula {
            quote.focus = words.to_owned();
        }
    }
    if quote.text.chars().count() < MIN_CHARS {
        let heading =
            if quote.section == quote.text || quote.section.is_empty() { &quote.title } else { &quote.section };
        quote.text = format!("{heading}: {}", quote.text);
    }
    Some(quote)
}

/// The element in which a range's sentence lies.
pub fn block_of(node: &Node) -> Option<Element> {
    dom::closest(node, "pre").or_else(|| dom::closest(node, &format!("{BLOCKS},{LINES},td,th,body")))
}

fn whole_formula(node: &Node) -> Option<Element> {
    let formula = dom::closest(node, FORMULA)?;
    formula.parent_node().and_then(|parent| whole_formula(&parent)).or(Some(formula))
}

fn widened(range: &Range, selected: &str) -> Option<String> {
    let block = block_of(&range.common_ancestor_container().ok()?)?;
    let (before, after) = (range.clone_range(), range.clone_range());
    before.collapse_with_to_start(true);
    before.set_start(&block, 0).ok()?;
    after.collapse_with_to_start(false);
    after.set_end(&block, block.child_nodes().length()).ok()?;
    let widen = if dom::matches(&block, "pre") { sentence::widen_to_line } else { sentence::widen };
    Some(widen(&read(&before, false), selected, &read(&after, false)))
}

/// An empty quote that names the page and the heading above the range.
fn place_of(range: &Range) -> Option<Quote> {
    let words_of = |heading: &Element| {
        let inside = range.clone_range();
        _ = inside.select_node_contents(heading);
        read(&inside, false).trim().to_owned()
    };
    let headings = dom::find_all_in_page("h1,h2,h3,h4");
    let above = headings.iter().rfind(|heading| range.compare_point(heading, 0).is_ok_and(|side| side <= 0));
    let url = Url::new(&address::here()).ok()?;
    url.set_hash(&above.map(Element::id).unwrap_or_default());
    let title =
        headings.iter().find(|heading| dom::matches(heading, "h1")).map_or_else(|| document().title(), words_of);
    let link = format!("{}{}{}", url.pathname(), url.search(), url.hash());
    Some(Quote { url: link, title, section: above.map(words_of).unwrap_or_default(), ..Quote::default() })
}

/// The text of a range. With `fenced`, code blocks get Markdown fences.
fn read(range: &Range, fenced: bool) -> String {
    let mut reader = Reader { range, fenced, in_code: false, out: String::new() };
    if let Ok(common) = range.common_ancestor_container() {
        reader.node(&dom::closest(&common, "pre").map_or(common, Node::from));
    }
    reader.out
}

struct Reader<'r> {
    range: &'r Range,
    fenced: bool,
    in_code: bool,
    out: String,
}

impl Reader<'_> {
    fn node(&mut self, node: &Node) {
        if !self.range.intersects_node(node).unwrap_or_default() {
            return;
        }
        if let Some(text) = node.dyn_ref::<Text>() {
            self.text(text);
        } else if let Some(element) = node.dyn_ref::<Element>() {
            self.element(element);
        }
    }

    fn text(&mut self, node: &Text) {
        let (start, end) = offsets_in(self.range, node);
        let text = node.substring_data(start, end - start).unwrap_or_default();
        if self.in_code {
            // Prism fills an empty line with a line feed, and then ends it with `<br>` like any other.
            let is_filler = text == "\n" && dom::closest(node, ".token-line").is_some();
            self.out.push_str(if is_filler { "" } else { &text });
            return;
        }
        for c in text.chars().filter(|&c| c != '\u{200b}') {
            if !c.is_ascii_whitespace() {
                self.out.push(c);
            } else if !self.out.ends_with([' ', '\n']) {
                self.out.push(' ');
            }
        }
    }

    fn element(&mut self, element: &Element) {
        let is = |selector: &str| dom::matches(element, selector);
        if is(NOT_BOOK_TEXT) || is("[hidden],[aria-hidden=true],details:not([open])>:not(summary)") {
            return;
        } else if is(FORMULA) {
            return self.formula(element);
        } else if is("br") {
            return self.out.push('\n');
        }
        let breaks = if is(BLOCKS) { 2 - usize::from(self.in_code) } else { usize::from(is(LINES)) };
        let opens_code = !self.in_code && is("pre");
        self.end_line(if opens_code && !self.fenced { 0 } else { breaks });
        if is("td+td,th+td,th+th") && !self.out.is_empty() {
            self.out.push_str(" | ");
        }
        if opens_code && self.fenced {
            self.out += &format!("```{}\n", language_of(element));
        }
        self.in_code |= opens_code;
        dom::children(element).for_each(|child| self.node(&child));
        self.in_code &= !opens_code;
        if opens_code && self.fenced {
            self.end_line(1);
            self.out.push_str("```");
        }
        // A block that the range ends in is not over.
        if self.fenced || !self.range.end_container().is_ok_and(|end| element.contains(Some(&end))) {
            self.end_line(breaks);
        }
    }

    fn formula(&mut self, element: &Element) {
        let maths = dom::find(element, "math").unwrap_or_else(|| element.clone());
        let tex = dom::find(element, "annotation[encoding='application/x-tex']")
            .and_then(|annotation| annotation.text_content())
            .or_else(|| ["alttext", "data-latex"].iter().find_map(|name| maths.get_attribute(name)))
            .or_else(|| maths.text_content())
            .unwrap_or_default();
        if dom::matches(element, ".katex-display,[display=block],[display=true]") {
            self.end_line(2);
            self.out += &format!("$$\n{}\n$$\n\n", tex.trim());
        } else {
            self.out += &format!("${}$", tex.trim());
        }
    }

    /// Makes the text end in at least `count` line feeds.
    fn end_line(&mut self, count: usize) {
        if count > 0 && !self.out.is_empty() {
            let present = self.out.bytes().rev().take_while(|&b| b == b'\n').count();
            if !self.in_code && present == 0 {
                self.out.truncate(self.out.trim_end_matches(' ').len());
            }
            self.out.push_str(&"\n\n"[..count.saturating_sub(present)]);
        }
    }
}

fn language_of(code: &Element) -> String {
    let named = "[class*=language-]";
    let classes = dom::find(code, named).or_else(|| dom::closest(code, named)).map(|element| element.class_name());
    classes
        .unwrap_or_default()
        .split(' ')
        .find_map(|class| class.strip_prefix("language-"))
        .unwrap_or_default()
        .to_owned()
}
