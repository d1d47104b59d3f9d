//! Turns untrusted Markdown into a tree of harmless elements: HTML stays text, and images become their description.

mod inline;
#[cfg(test)]
mod tests;

use std::ops::Range;

use pulldown_cmark::{Alignment, CodeBlockKind, Event, Options, Parser, Tag};

use super::direction::direction;
use super::markers::{self, Marker};
use super::streaming;
use super::tree::{Element, Node};

/// Deeper nesting is flattened, so that no input can exhaust the stack.
const MAX_DEPTH: usize = 24;

/// Looks up a label by its key.
pub type Labels<'a> = &'a dyn Fn(&str) -> String;

/// An answer and what may be made of it.
pub struct Answer<'a> {
    pub text: &'a str,
    /// The `[n]` that become badges, in order.
    pub markers: &'a [Marker],
    /// Whether more text is on its way.
    pub streaming: bool,
    /// Whether the text is quoted from the book, where `*` and `_` stand for themselves.
    pub quoted: bool,
    /// Gives the address to link to, or `None` to leave a link as text.
    pub link: &'a dyn Fn(&str) -> Option<String>,
}

/// Renders an answer.
pub fn answer(answer: &Answer, labels: Labels) -> Vec<Node> {
    let mut source = markers::tokenize(answer.text, answer.markers);
    if !answer.quoted {
        source = streaming::dollar_maths(&source);
    }
    if answer.streaming {
        source = streaming::settle(&source);
    }
    render(&source, answer, 0..0, labels)
}

/// Renders text from the book, with the bytes `marked` highlighted.
pub fn passage(text: &str, marked: Range<usize>, labels: Labels) -> Vec<Node> {
    render(text, &Answer { text, markers: &[], streaming: false, quoted: true, link: &|_| None }, marked, labels)
}

fn render(source: &str, answer: &Answer, marked: Range<usize>, labels: Labels) -> Vec<Node> {
    let root = Element::new("div", "");
    let mut builder =
        Builder { source, answer, marked, labels, current: root, parents: vec![], flattened: 0, columns: vec![] };
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_MATH;
    for (event, at) in Parser::new_ext(source, options).into_offset_iter() {
        builder.event(event, at);
    }
    builder.current.children
}

struct Builder<'a> {
    source: &'a str,
    answer: &'a Answer<'a>,
    marked: Range<usize>,
    labels: Labels<'a>,
    current: Element,
    parents: Vec<Element>,
    /// How many open tags lie past `MAX_DEPTH`.
    flattened: usize,
    columns: Vec<Alignment>,
}

impl Builder<'_> {
    fn event(&mut self, event: Event, at: Range<usize>) {
        match event {
            Event::Start(_) if self.parents.len() >= MAX_DEPTH => self.flattened += 1,
            Event::End(_) if self.flattened > 0 => self.flattened -= 1,
            Event::Start(tag) => {
                let element = self.open(tag, at);
                self.parents.push(std::mem::replace(&mut self.current, element));
            }
            Event::End(_) => {
                let Some(parent) = self.parents.pop() else { return };
                let element = std::mem::replace(&mut self.current, parent);
                self.close(element);
            }
            Event::Text(text) if self.current.tag == "code" => self.code(&text, at),
            Event::InlineHtml(tag) if matches!(&*tag, "<br>" | "<br/>" | "<br />") => self.line_break(),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => self.text(&text, at),
            Event::Code(code) => self.inline_code(&code, at),
            Event::InlineMath(tex) => self.maths(&tex, false, at),
            Event::DisplayMath(tex) => self.maths(&tex, true, at),
            Event::SoftBreak => self.text("\n", at),
            Event::HardBreak => self.line_break(),
            Event::Rule => self.current.push(Element::new("hr", "")),
            Event::FootnoteReference(_) | Event::TaskListMarker(_) => {}
        }
    }

    fn line_break(&mut self) {
        self.current.push(Element::new("br", ""));
    }

    fn open(&mut self, tag: Tag, at: Range<usize>) -> Element {
        let plain = |tag| Element::new(tag, "");
        match tag {
            Tag::Paragraph | Tag::HtmlBlock => plain("p"),
            Tag::Heading { .. } => plain("h3"),
            Tag::BlockQuote(_) => plain("blockquote"),
            Tag::List(None) => plain("ul"),
            Tag::List(Some(start)) => plain("ol").attr("start", &(start as u32).to_string()),
            Tag::Item => plain("li"),
            Tag::CodeBlock(CodeBlockKind::Indented) => plain("code"),
            Tag::CodeBlock(CodeBlockKind::Fenced(info)) => {
                plain("code").attr("data-language", info.split([' ', ',', '{']).next().unwrap_or_default())
            }
            Tag::Table(columns) => {
                self.columns = columns;
                plain("table")
            }
            Tag::TableHead | Tag::TableRow => plain("tr"),
            Tag::TableCell => {
                let is_header = self.parents.last().is_some_and(|table| table.children.is_empty());
                let align = match self.columns.get(self.current.children.len()) {
                    Some(Alignment::Center) => "center",
                    Some(Alignment::Right) => "end",
                    _ => "",
                };
                Element::new(if is_header { "th" } else { "td" }, align)
            }
            Tag::Emphasis | Tag::Strong | Tag::Strikethrough if self.answer.quoted => {
                let width = if matches!(tag, Tag::Emphasis) { 1 } else { 2 };
                let delimiter = self.source.get(at.start..at.start + width).unwrap_or_default();
                plain("span").attr("data-delimiter", delimiter)
            }
            Tag::Emphasis => plain("em"),
            Tag::Strong => plain("strong"),
            Tag::Strikethrough => plain("del"),
            Tag::Link { dest_url, .. } => match (self.answer.link)(&dest_url) {
                Some(url) => plain("a").attr("href", &url).attr("target", "_blank").attr("rel", "noopener noreferrer"),
                None => plain("span"),
            },
            _ => plain("span"),
        }
    }

    fn close(&mut self, mut element: Element) {
        if matches!(element.tag, "p" | "h3" | "blockquote" | "ul" | "ol" | "li" | "table" | "th" | "td") {
            let mut prose = String::new();
            element.prose(&mut prose);
            // An item takes its list's direction, which keeps the bullets on one side.
            if let Some(direction) = direction(&prose).filter(|_| element.tag != "li") {
                element = element.attr("dir", direction);
            }
        }
        let delimiter = element.get("data-delimiter").unwrap_or_default().to_owned();
        let element = match element.tag {
            "table" => self.scrollable("div", "table", "table").child(element),
            "code" => {
                let language = Element::new("span", "").text(element.get("data-language").unwrap_or_default());
                let copy = Element::new("button", "copy").attr("type", "button").text(&(self.labels)("copyCode"));
                let code = self.scrollable("pre", "", "code").attr("dir", "ltr").child(element);
                let bar = Element::new("div", "code-bar").child(language).child(copy);
                Element::new("div", "code").attr("translate", "no").child(bar).child(code)
            }
            _ => element,
        };
        self.current.push_text(&delimiter);
        self.current.push(element);
        self.current.push_text(&delimiter);
    }

    /// A box that may overflow, which the keyboard must be able to reach in order to scroll it.
    fn scrollable(&self, tag: &'static str, class: &str, label: &str) -> Element {
        Element::new(tag, class).attr("tabindex", "0").attr("role", "group").attr("aria-label", &(self.labels)(label))
    }
}
