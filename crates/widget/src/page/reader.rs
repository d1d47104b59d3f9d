//! Reads a range of the page as the indexer reads the book: each formula once, as TeX, and code with its lines.

use askbook_protocol::markup::{self, Grid, Inline, Slot, is_tick_or_cross, spelled, tick_mark, with_fractions};
use askbook_text::export;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlInputElement, Node, Range, Text};

use super::markup::{BLOCKS, FORMULA, HEADING_LINK, LINES, NOT_BOOK_TEXT, NOTE_MARK};
use super::selection::offsets_in;
use crate::browser::dom;

/// What parts the cells of a row in a [`Form::Piece`]. A cell's own text may hold a bar.
pub const CELL_END: &str = "\u{1f}";

/// How much is said of what the text is.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// Only formulas are marked.
    Words,
    /// To be joined to the ranges beside it. Inline code gets a backtick at each of its ends that the range crosses.
    Piece,
    /// It stands alone, with all code in backticks or fences.
    Whole,
}

/// The text of a range.
pub fn read(range: &Range, form: Form) -> String {
    let mut reader = RangeReader { range, form, in_code: false, out: String::new() };
    if let Ok(common) = range.common_ancestor_container() {
        // A row's merged cells may start in the rows above it.
        let rows = if common.node_name() == "TR" { common.parent_element() } else { None };
        let code = dom::closest(&common, "pre").or_else(|| dom::closest(&common, "code"));
        reader.node(&code.or(rows).map_or(common, Node::from));
    }
    with_fractions(&reader.out)
}

/// The text of all of `element`. Any range of its page will do as `spare`.
pub fn read_whole(element: &Element, spare: &Range, form: Form) -> String {
    let inside = spare.clone_range();
    _ = inside.select_node_contents(element);
    read(&inside, form)
}

/// Code on lines of its own, in the language of the block `pre`.
pub fn fenced(pre: &Element, code: &str) -> String {
    export::fenced(&language_of(pre), code.trim_end_matches('\n'))
}

/// Asks the rules that the indexer shares what `element` means.
fn meaning<T>(element: &Element, ask: fn(&markup::Element) -> T) -> T {
    let name = element.local_name();
    let own_title = |key: &str| (key == "title").then(|| dom::find(element, ":scope>title"))??.text_content();
    ask(&markup::Element { name: &name, attribute: &|key| element.get_attribute(key).or_else(|| own_title(key)) })
}

struct RangeReader<'r> {
    range: &'r Range,
    form: Form,
    in_code: bool,
    out: String,
}

impl RangeReader<'_> {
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
        if dom::matches(element, "[hidden],details:not([open])>:not(summary)") {
            return;
        }
        let start = self.out.len();
        match meaning(element, |it| it.span()) {
            Some(Inline::Hidden | Inline::Struck) => {}
            Some(Inline::Picture(label)) => self.label(&label),
            None => self.content(element),
            Some(span) => {
                self.content(element);
                // Ending a line may have trimmed what stood before.
                let content = self.out.split_off(start.min(self.out.len()));
                match span {
                    Inline::Labelled(label) if !content.contains(char::is_alphanumeric) => self.label(&label),
                    Inline::Decorative if !is_tick_or_cross(&content) => {}
                    Inline::Labelled(_) | Inline::Decorative => self.out += &content,
                    Inline::Superscript if dom::find(element, "a[href]").is_some() => {}
                    _ if content.trim().is_empty() => {}
                    _ => self.out += &spelled(&span, &self.out, content.trim()),
                }
            }
        }
    }

    /// Adds what stands for a picture, as a word of its own.
    fn label(&mut self, label: &str) {
        if !label.is_empty() {
            let gap = if self.out.ends_with([' ', '\n']) { "" } else { " " };
            self.out.extend([gap, label.trim(), " "]);
        }
    }

    fn content(&mut self, element: &Element) {
        let is = |selector: &str| dom::matches(element, selector);
        let has_words = || element.text_content().is_some_and(|text| text.contains(char::is_alphanumeric));
        if is(NOT_BOOK_TEXT) || is(NOTE_MARK) || (is(HEADING_LINK) && !has_words()) {
            return;
        } else if meaning(element, |it| it.tick()).is_some() {
            return self.label(tick_mark(element.unchecked_ref::<HtmlInputElement>().checked()));
        } else if is("thead,tbody,tfoot") {
            return self.rows(element);
        } else if is(FORMULA) {
            return self.formula(element);
        } else if is("br") {
            return self.out.push('\n');
        } else if is("code:not(:has(pre))") && !self.in_code && self.form != Form::Words {
            return self.inline_code(element);
        }
        let is_whole = self.form == Form::Whole;
        let breaks = if is(BLOCKS) { 2 - usize::from(self.in_code) } else { usize::from(is(LINES)) };
        let opens_code = !self.in_code && is("pre");
        self.end_line(if opens_code && !is_whole { 0 } else { breaks });
        let start = self.out.len();
        if self.in_code
            && is_whole
            && let Some(mark) = meaning(element, |it| it.diff_mark())
        {
            self.out.extend([mark, ' ']);
        }
        self.in_code |= opens_code;
        dom::children(element).for_each(|child| self.node(&child));
        self.in_code &= !opens_code;
        if opens_code && is_whole {
            let code = self.out.split_off(start);
            self.out += &fenced(element, &code);
        }
        // A block that the range ends in is not over.
        if is_whole || !self.range.end_container().is_ok_and(|end| element.contains(Some(&end))) {
            self.end_line(breaks);
        }
    }

    fn inline_code(&mut self, element: &Element) {
        let all = element.text_content().unwrap_or_default();
        let ticks = "`".repeat(export::longest_backticks(&all) + 1);
        let gap = if ticks.len() > 1 { " " } else { "" };
        let start = self.out.len();
        dom::children(element).for_each(|child| self.node(&child));
        let code = self.out.split_off(start.min(self.out.len()));
        let is_empty = if self.form == Form::Whole { code.trim().is_empty() } else { all.trim().is_empty() };
        let has_end = |boundary: Result<Node, _>| {
            !is_empty && (self.form == Form::Whole || !boundary.is_ok_and(|it| element.contains(Some(&it))))
        };
        let opening = if has_end(self.range.start_container()) { [&ticks, gap] } else { [""; 2] };
        let closing = if has_end(self.range.end_container()) { [gap, &ticks] } else { [""; 2] };
        self.out.extend(opening.into_iter().chain([&*code]).chain(closing));
    }

    /// Writes the selected cells, and each merged cell in all the slots that it covers.
    fn rows(&mut self, group: &Element) {
        let range = self.range;
        let is_selected = |element: &Element| range.intersects_node(element).unwrap_or_default();
        let mut grid = Grid::empty();
        for row in dom::find_all(group, ":scope>tr") {
            let cells = dom::find_all(&row, ":scope>td,:scope>th").into_iter();
            let slots = grid.next_row(cells.map(|cell| (cell.clone(), meaning(&cell, |it| it.cell()))));
            if !is_selected(&row) {
                continue;
            }
            let mut separator = "";
            for slot in &slots {
                if matches!(slot, Slot::Own(cell) if !is_selected(cell)) {
                    continue;
                }
                self.out += std::mem::replace(&mut separator, if self.form == Form::Piece { CELL_END } else { " | " });
                match slot {
                    Slot::Own(cell) => self.element(cell),
                    Slot::Repeated(cell) if self.form == Form::Words => {
                        self.out += read_whole(cell, range, Form::Words).trim()
                    }
                    Slot::Repeated(cell) => self.out += read_whole(cell, range, Form::Piece).trim(),
                    Slot::Empty => {}
                }
            }
            self.end_line(1);
        }
    }

    fn formula(&mut self, element: &Element) {
        let tex = tex_of(element);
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

/// A formula's TeX or, if the page has not kept that, its text.
pub fn tex_of(formula: &Element) -> String {
    let maths = dom::find(formula, "math").unwrap_or_else(|| formula.clone());
    dom::find(formula, "annotation[encoding='application/x-tex']")
        .and_then(|annotation| annotation.text_content())
        .or_else(|| ["alttext", "data-latex"].iter().find_map(|name| maths.get_attribute(name)))
        .or_else(|| dom::closest(formula, ".maths")?.get_attribute("data-tex"))
        .or_else(|| maths.text_content())
        .unwrap_or_default()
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
