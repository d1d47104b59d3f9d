//! Writes the text of HTML elements, leaving out the controls and navigation around it.

use std::collections::VecDeque;

use askbook_protocol::markup::SECTION_OPT_OUT;
use scraper::{ElementRef, Node};

use super::boilerplate::{is_boilerplate, is_site_chrome};
use super::code;
use super::formula::formula;
use super::parse::ParsedHtml;
use super::select::{selector, with_element};
use crate::read::code::strip_display_lines;
use crate::read::content::Content;
use crate::read::decode::normalize;
use crate::read::writer::ContentWriter;

const BLOCKS: &[&str] = &[
    "address",
    "article",
    "aside",
    "blockquote",
    "caption",
    "center",
    "dd",
    "details",
    "div",
    "dl",
    "dt",
    "fieldset",
    "figcaption",
    "figure",
    "footer",
    "form",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
    "header",
    "hgroup",
    "hr",
    "label",
    "legend",
    "li",
    "main",
    "nav",
    "ol",
    "p",
    "pre",
    "section",
    "summary",
    "table",
    "tbody",
    "td",
    "tfoot",
    "th",
    "thead",
    "tr",
    "ul",
];
const INLINES: &[&str] = &[
    "a", "abbr", "b", "br", "code", "del", "em", "i", "input", "ins", "kbd", "mark", "rp", "rt", "ruby", "s", "small",
    "span", "strike", "strong", "sub", "sup", "u",
];

/// Each list of tabs whose panels cannot be found may cost a scan of the whole page.
const MAX_UNPAIRED_TAB_LISTS: usize = 64;

/// Whether the HTML element `name` starts a new paragraph.
pub fn is_block(name: &str) -> bool {
    BLOCKS.contains(&name)
}

/// Whether the HTML element `name` is part of a sentence wherever it stands.
pub fn is_inline(name: &str) -> bool {
    INLINES.contains(&name)
}

/// The text of `roots`, in order.
pub fn convert<'a>(page: &'a ParsedHtml, roots: &[ElementRef<'a>]) -> Content {
    let mut converter = Converter {
        page,
        writer: ContentWriter::default(),
        warnings: page.warnings.clone(),
        is_whole_body: roots.first().is_some_and(|root| root.value().name() == "body"),
        tab_labels: Vec::new(),
        unpaired_tab_lists: 0,
        code_titles: VecDeque::new(),
    };
    for root in roots {
        converter.element(*root);
        converter.code_titles.drain(..).for_each(|title| converter.writer.label(&title));
        converter.writer.flush();
    }
    let (text, headings) = converter.writer.finish();
    Content { text, headings, warnings: converter.warnings, ..Content::default() }
}

struct Converter<'a> {
    page: &'a ParsedHtml,
    writer: ContentWriter,
    warnings: Vec<String>,
    /// No element marks the main content, so the site's header and sidebar are among the text.
    is_whole_body: bool,
    /// Panels that are still to come, each with its tab.
    tab_labels: Vec<(ElementRef<'a>, ElementRef<'a>)>,
    unpaired_tab_lists: usize,
    /// The titles of the code blocks that come next.
    code_titles: VecDeque<String>,
}

impl<'a> Converter<'a> {
    fn children(&mut self, element: ElementRef<'a>) {
        for child in element.children() {
            match (child.value(), ElementRef::wrap(child)) {
                // Entities can spell what decoding has already cleared from the file.
                (Node::Text(text), _) => self.writer.text(&normalize(text)),
                (_, Some(child)) => self.element(child),
                _ => {}
            }
        }
    }

    fn block(&mut self, element: ElementRef<'a>) {
        self.writer.end_block();
        self.children(element);
        self.writer.end_block();
    }

    fn element(&mut self, element: ElementRef<'a>) {
        let span = with_element(element, |it| it.span());
        let formula = formula(element);
        if formula.is_none() && (is_boilerplate(element) || (self.is_whole_body && is_site_chrome(element))) {
            return;
        }
        span.iter().for_each(|span| self.writer.start_span(span));
        if let Some(at) = self.tab_labels.iter().position(|(panel, _)| *panel == element) {
            let (_, tab) = self.tab_labels.remove(at);
            self.block(tab);
        }
        match formula {
            Some(formula) => self.writer.math(&formula.tex, formula.display),
            None if code::is_title(element) => self.code_titles.push_back(code::text(element)),
            None if self.tab_list(element) => {}
            None => self.content(element),
        }
        span.iter().for_each(|span| self.writer.end_span(span));
        self.collect_warnings(element);
    }

    fn content(&mut self, element: ElementRef<'a>) {
        match element.value().name() {
            name @ ("h1" | "h2" | "h3" | "h4" | "h5" | "h6") => {
                self.writer.start_heading(name.as_bytes()[1] - b'0');
                if element.attr(SECTION_OPT_OUT).is_some() {
                    self.writer.exclude();
                }
                self.children(element);
                self.writer.end_heading(anchor(element).unwrap_or_default());
            }
            // Sphinx gives each function and class an anchor, and no heading.
            "dt" if selector!(".sig[id]").matches(&element) => {
                let id = element.attr("id").unwrap_or_default();
                self.writer.start_heading(6);
                self.children(element);
                self.writer.end_heading(id);
                // A long signature is no mistake of the author's.
                self.writer.take_warnings();
            }
            "pre" => self.code_block(element),
            "div" if selector!(".mermaid").matches(&element) => self.code_block(element),
            "code" | "kbd" | "samp" | "tt" => {
                self.writer.start_code();
                self.children(element);
                self.writer.end_code();
            }
            name @ ("ul" | "ol") => {
                let first = element.attr("start").and_then(|start| start.parse().ok()).unwrap_or(1);
                self.writer.start_list((name == "ol").then_some(first));
                self.children(element);
                self.writer.end_list();
            }
            "table" => {
                self.writer.flush();
                self.children(element);
                self.writer.flush();
            }
            name @ ("thead" | "tbody" | "tfoot") => {
                self.writer.start_row_group(name == "thead");
                self.block(element);
            }
            name @ ("li" | "tr" | "td" | "th") => {
                match name {
                    "li" => self.writer.start_item(),
                    "tr" => self.writer.start_row(),
                    _ => self.writer.start_cell(with_element(element, |it| it.cell())),
                }
                self.block(element);
            }
            "br" => self.writer.text(" "),
            "input" => with_element(element, |it| it.tick()).into_iter().for_each(|tick| self.writer.checkbox(tick)),
            "a" if element.attr("href").is_some() => {
                self.writer.link();
                self.children(element);
            }
            "svg" => {}
            name if is_block(name) => self.block(element),
            _ => self.children(element),
        }
    }

    /// If `element` lists the tabs of a group, saves each label for its panel.
    fn tab_list(&mut self, element: ElementRef<'a>) -> bool {
        if !selector!("[role=tablist], .tabbed-labels").matches(&element) {
            return false;
        }
        let tabs: Vec<_> = element.select(selector!("[role=tab], label")).collect();
        let panel = selector!("[role=tabpanel], .tabbed-block");
        let levels = if self.unpaired_tab_lists < MAX_UNPAIRED_TAB_LISTS { 2 } else { 0 };
        for group in element.ancestors().take(levels).filter_map(ElementRef::wrap) {
            let is_own = |found: &ElementRef| {
                !found
                    .ancestors()
                    .filter_map(ElementRef::wrap)
                    .take_while(|outer| *outer != group)
                    .any(|outer| panel.matches(&outer))
            };
            let panels: Vec<_> = group.select(panel).filter(is_own).take(tabs.len() + 1).collect();
            if panels.len() == tabs.len() && !tabs.is_empty() {
                self.tab_labels.extend(panels.into_iter().zip(tabs));
                return true;
            }
        }
        self.unpaired_tab_lists += 1;
        tabs.iter().for_each(|tab| self.block(*tab));
        !tabs.is_empty()
    }

    fn code_block(&mut self, element: ElementRef) {
        let (language, title) = (code::language(element), self.code_titles.pop_front().unwrap_or_default());
        self.writer.code_block(language, &title, &strip_display_lines(language, &code::text(element)));
    }

    /// Notes the writer's warnings as those of `element`.
    fn collect_warnings(&mut self, element: ElementRef) {
        let warnings = self.writer.take_warnings().into_iter();
        self.warnings.extend(warnings.map(|warning| format!("line {}: {warning}", self.page.line_of(element))));
    }
}

/// The id that a link to `heading` can use: its own, one inside it, its section's, or that of a target just before it.
fn anchor(heading: ElementRef<'_>) -> Option<&str> {
    fn id(element: ElementRef<'_>) -> Option<&str> {
        element.attr("id").or(element.attr("name")).filter(|id| !id.is_empty())
    }
    let is_empty = |element: &ElementRef| element.text().all(|text| text.trim().is_empty());
    let mut before = heading.prev_siblings().filter_map(ElementRef::wrap);
    let section = || {
        let parent = heading
            .parent()
            .and_then(ElementRef::wrap)
            .filter(|parent| selector!("section, .section").matches(parent))?;
        heading.prev_siblings().filter_map(ElementRef::wrap).all(|earlier| is_empty(&earlier)).then(|| id(parent))?
    };
    heading.descendent_elements().find_map(id).or_else(section).or_else(|| before.next().filter(is_empty).and_then(id))
}
