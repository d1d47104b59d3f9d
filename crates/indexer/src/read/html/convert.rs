//! Writes the text of HTML elements, leaving out the controls and navigation around it.

use scraper::{ElementRef, Node};

use super::formula::formula;
use super::selector;
use crate::read::code::without_noise;
use crate::read::content::Content;
use crate::read::decode::normalize;
use crate::read::writer::Writer;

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
const INLINES: &[&str] =
    &["a", "abbr", "b", "br", "code", "em", "i", "kbd", "mark", "s", "small", "span", "strong", "sub", "sup", "u"];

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
pub fn convert(roots: &[ElementRef]) -> Content {
    let is_whole_body = roots.first().is_some_and(|root| root.value().name() == "body");
    let mut converter =
        Converter { writer: Writer::default(), is_whole_body, tab_labels: Vec::new(), unpaired_tab_lists: 0 };
    for root in roots {
        converter.element(*root);
        converter.writer.flush();
    }
    let (text, headings) = converter.writer.finish();
    Content { text, headings, faults: Vec::new() }
}

struct Converter<'a> {
    writer: Writer,
    /// No element marks the main content, so the site's header and sidebar are among the text.
    is_whole_body: bool,
    /// Panels that are still to come, each with its tab.
    tab_labels: Vec<(ElementRef<'a>, ElementRef<'a>)>,
    unpaired_tab_lists: usize,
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
        if let Some(formula) = formula(element) {
            return self.writer.math(&formula.tex, formula.display);
        }
        if is_furniture(element) || (self.is_whole_body && is_site_frame(element)) || self.tab_list(element) {
            return;
        }
        if let Some(at) = self.tab_labels.iter().position(|(panel, _)| *panel == element) {
            let (_, tab) = self.tab_labels.remove(at);
            self.block(tab);
        }
        match element.value().name() {
            name @ ("h1" | "h2" | "h3" | "h4" | "h5" | "h6") => {
                self.writer.start_heading(name.as_bytes()[1] - b'0');
                self.children(element);
                self.writer.end_heading(anchor(element).unwrap_or_default());
            }
            // Sphinx gives each function and class an anchor, and no heading.
            "dt" if selector!(".sig[id]").matches(&element) => {
                let id = element.attr("id").unwrap_or_default();
                self.writer.start_heading(6);
                self.children(element);
                self.writer.end_heading(id);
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
            name @ ("li" | "tr" | "td" | "th") => {
                match name {
                    "li" => self.writer.start_item(),
                    "tr" => self.writer.start_row(),
                    _ => self.writer.start_cell(),
                }
                self.block(element);
            }
            "br" => self.writer.text(" "),
            "img" => self.writer.text(&format!(" {} ", element.attr("alt").unwrap_or_default())),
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
        let outer = element.ancestors().take(7).filter_map(ElementRef::wrap);
        let mut classes =
            element.child_elements().take(2).chain([element]).chain(outer).flat_map(|near| near.value().classes());
        let language = classes.find_map(|class| {
            class
                .strip_prefix("language-")
                .or(class.strip_prefix("highlight-"))
                .or((class == "mermaid").then_some(class))
        });
        let language =
            language.filter(|name| !matches!(*name, "default" | "none") && !name.contains('`')).unwrap_or_default();
        let mut code = String::new();
        push_code(element, &mut code);
        self.writer.code_block(language, &without_noise(language, &normalize(&code)));
    }
}

/// Highlighters end lines with `<br>` or wrap each in a `<div>`.
fn push_code(element: ElementRef, code: &mut String) {
    for child in element.children() {
        match (child.value(), ElementRef::wrap(child)) {
            (Node::Text(text), _) => code.push_str(text),
            (_, Some(child)) if !is_furniture(child) => {
                push_code(child, code);
                let name = child.value().name();
                if name == "br" || (name == "div" && !code.ends_with('\n')) {
                    code.push('\n');
                }
            }
            _ => {}
        }
    }
}

/// Controls, navigation and decoration. What is merely hidden, such as a closed tab, is text.
fn is_furniture(element: ElementRef) -> bool {
    let known = selector!(
        "script, style, noscript, template, svg, nav, button, select, textarea, iframe, dialog, [role=navigation], \
         [role=search], [data-pagefind-ignore], [data-askbook-ignore], [aria-hidden=true]:not([role=tabpanel]), .sr-only, \
         .visually-hidden, .headerlink, .hash-link, .linenos, .lineno, .boring, .viewcode-link, .toctree-wrapper, .toc, \
         .breadcrumbs, .theme-doc-toc-mobile, .theme-doc-footer, .md-content__button, .md-source-file, .md-feedback, \
         .MathJax_Preview, .MathJax, .MathJax_Display, .footnote-backref, [data-footnote-backref], [data-footnote-ref], \
         .footnote-reference, .footnote-ref, .footnote > .label, .footnote-definition a[href^='#fr-']"
    );
    let is_permalink = || {
        selector!("a[href^='#']").matches(&element) && !element.text().any(|text| text.contains(char::is_alphanumeric))
    };
    let is_in_heading = || {
        element
            .parent()
            .and_then(ElementRef::wrap)
            .is_some_and(|parent| selector!("h1, h2, h3, h4, h5, h6").matches(&parent))
    };
    // An accordion keeps its title in a button.
    let is_title =
        || element.value().name() == "button" && (element.attr("aria-controls").is_some() || is_in_heading());
    (known.matches(&element) && !is_title()) || (is_in_heading() && is_permalink())
}

fn is_site_frame(element: ElementRef) -> bool {
    let frame = selector!(
        "body > footer, body > * > footer, body > aside, body > * > aside, [role=banner], [role=contentinfo], .sidebar, \
         #sidebar, .navbar, .footer, #footer"
    );
    // A header that holds the page's title stays, less its navigation.
    frame.matches(&element)
        || (selector!("body > header").matches(&element) && element.select(selector!("h1")).next().is_none())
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
