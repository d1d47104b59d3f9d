//! Writes the text of HTML elements, leaving out the controls and navigation around it.

use std::collections::{BTreeSet, VecDeque};

use askbook_protocol::markup::{Inline, SECTION_OPT_OUT};
use askbook_protocol::{ScopeKind, one_line};
use scraper::{ElementRef, Node};

use super::anchor::anchor;
use super::boilerplate::{is_boilerplate, is_site_chrome};
use super::code;
use super::formula::formula;
use super::names::is_block;
use super::parse::ParsedHtml;
use super::scopes::{Tabs, aside_title};
use super::select::{selector, with_element};
use super::style_sheets::{LoadSheets, StyleSheets};
use crate::read::decode::normalize;
use crate::read::figures;
use crate::read::writer::{ContentWriter, Region};

/// Writes the text of `roots`, in order, and gives the warnings.
pub fn convert<'a>(
    page: &'a ParsedHtml,
    roots: &[ElementRef<'a>],
    load: LoadSheets,
    writer: &mut ContentWriter,
) -> Vec<String> {
    let mut converter = Converter {
        page,
        writer,
        warnings: page.warnings.clone(),
        is_whole_body: roots.first().is_some_and(|root| root.value().name() == "body"),
        style_sheets: StyleSheets::of(&page.document, load),
        opened_by_click: BTreeSet::new(),
        tabs: Tabs::default(),
        code_titles: VecDeque::new(),
    };
    for root in roots {
        converter.element(*root);
        converter.code_titles.drain(..).for_each(|title| converter.writer.label(&title));
    }
    converter.warnings.dedup();
    converter.warnings
}

struct Converter<'a, 'w> {
    page: &'a ParsedHtml,
    writer: &'w mut ContentWriter,
    warnings: Vec<String>,
    /// No element marks the main content, so the site's header and sidebar are among the text.
    is_whole_body: bool,
    style_sheets: StyleSheets,
    /// The ids that the buttons so far control.
    opened_by_click: BTreeSet<&'a str>,
    tabs: Tabs<'a>,
    /// The titles of the code blocks that come next.
    code_titles: VecDeque<String>,
}

impl<'a> Converter<'a, '_> {
    fn children(&mut self, element: ElementRef<'a>) {
        self.children_but(element, None);
    }

    fn children_but(&mut self, element: ElementRef<'a>, skipped: Option<ElementRef<'a>>) {
        for child in element.children() {
            match (child.value(), ElementRef::wrap(child)) {
                // Entities can spell what decoding has already cleared from the file.
                (Node::Text(text), _) => self.writer.text(&normalize(text)),
                (_, Some(child)) if Some(child) != skipped => self.element(child),
                _ => {}
            }
        }
    }

    fn block(&mut self, element: ElementRef<'a>) {
        self.writer.end_block();
        self.children(element);
        self.writer.end_block();
    }

    fn span(&mut self, element: ElementRef<'a>) -> Option<Inline> {
        self.opened_by_click.extend(element.attr("aria-controls"));
        let span =
            if self.style_sheets.hides(element) { Some(Inline::Hidden) } else { with_element(element, |it| it.span()) };
        let is_folded = element.attr("id").is_some_and(|id| self.opened_by_click.contains(id));
        span.filter(|span| *span != Inline::Hidden || !is_folded || with_element(element, |it| it.opts_out()))
    }

    fn element(&mut self, element: ElementRef<'a>) {
        let span = self.span(element);
        let formula = formula(element);
        if formula.is_none() && (is_boilerplate(element) || (self.is_whole_body && is_site_chrome(element))) {
            return;
        }
        if span != Some(Inline::Hidden) && formula.is_none() && with_element(element, |it| it.is_figure()) {
            let url = figures::source(|key| element.attr(key).map(Into::into));
            let text = |key: &str| normalize(&with_element(element, |it| (it.attribute)(key)).unwrap_or_default());
            self.writer.image(&url.unwrap_or_default(), &text("alt"), &text("title"));
        }
        // Themes opt their own labels out of search, which is no news to the author.
        let is_undisplayed = span == Some(Inline::Hidden) && !with_element(element, |it| it.opts_out());
        if is_undisplayed && element.text().any(|text| text.contains(char::is_alphanumeric)) {
            self.writer.note_hidden_text();
        }
        span.iter().for_each(|span| self.writer.start_span(span));
        if let Some(formula) = formula {
            self.writer.math(&formula.tex, formula.display);
        } else if code::is_title(element) {
            self.code_titles.push_back(code::text(element));
        } else if let Some(unpaired) = self.tabs.read(element) {
            for tab in unpaired {
                self.writer.start_region(Region::Scope(ScopeKind::Tab));
                self.block(tab);
                self.writer.end_label();
                self.writer.end_region();
            }
        } else if let Some(tab) = self.tabs.of_panel(element) {
            self.scope(ScopeKind::Tab, tab, element);
        } else if let Some(title) = aside_title(element) {
            self.scope(ScopeKind::Aside, title, element);
        } else {
            self.content(element);
        }
        span.iter().for_each(|span| self.writer.end_span(span));
        self.collect_warnings(element);
    }

    fn scope(&mut self, kind: ScopeKind, label: ElementRef<'a>, body: ElementRef<'a>) {
        self.writer.start_region(Region::Scope(kind));
        // A title that `aria-label` repeats is hidden from screen readers, but the page shows it.
        if kind == ScopeKind::Tab || label.attr("aria-hidden").is_some() {
            self.block(label)
        } else {
            self.element(label)
        }
        self.writer.end_label();
        self.children_but(body, Some(label));
        self.writer.end_region();
    }

    /// Writes the words of a drawing. One that has none is a picture with a label.
    fn drawing(&mut self, svg: ElementRef) {
        let words = |part: ElementRef| one_line(&normalize(&part.text().collect::<Vec<_>>().join(" ")));
        let is_drawn = |part: &ElementRef| selector!("text, foreignObject").matches(part);
        let parts: Vec<_> =
            svg.select(selector!(":is(title, desc, text, foreignObject):not(text *, foreignObject *)")).collect();
        if parts.iter().any(is_drawn) {
            let is_hidden = |part: ElementRef| with_element(part, |it| it.span()) == Some(Inline::Hidden);
            let is_shown = |part: &ElementRef| {
                let outer = part.ancestors().filter_map(ElementRef::wrap).take_while(|outer| *outer != svg);
                !outer.chain([*part]).any(is_hidden)
            };
            let labels: Vec<_> =
                parts.into_iter().filter(is_shown).map(words).filter(|words| !words.is_empty()).collect();
            self.writer.text(&format!(" {} ", labels.join(" · ")));
        }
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
                let items = || element.child_elements().filter(|child| child.value().name() == "li").count();
                self.writer.start_list((name == "ol").then(|| with_element(element, |it| it.numbering(items))));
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
                    "li" => self.writer.start_item(with_element(element, |it| it.integer("value"))),
                    "tr" => self.writer.start_row(),
                    _ => self.writer.start_cell(with_element(element, |it| it.cell())),
                }
                self.block(element);
            }
            "br" => self.writer.text(" "),
            "input" => with_element(element, |it| it.tick()).into_iter().for_each(|tick| self.writer.checkbox(tick)),
            "a" if element.attr("href").is_some() => {
                self.writer.link();
                self.writer.start_link(element.attr("href").unwrap_or_default());
                self.children(element);
                self.writer.end_link();
            }
            "svg" => self.drawing(element),
            _ if selector!("figure, div.figure, .imageblock").matches(&element) => {
                self.writer.start_figure();
                self.children(element);
                self.writer.end_figure();
            }
            _ if selector!("figcaption, .figure > .caption, .imageblock > .title").matches(&element) => {
                self.writer.start_caption();
                self.children(element);
                self.writer.end_caption();
            }
            // These are blocks by their style alone.
            _ if selector!("a + span.description, button[class*=accordion], button[aria-controls]")
                .matches(&element) =>
            {
                self.block(element)
            }
            name if is_block(name) || with_element(element, |it| it.is_styled_as_block()) => self.block(element),
            _ => self.children(element),
        }
    }

    fn code_block(&mut self, element: ElementRef) {
        let (language, title) = (code::language(element), self.code_titles.pop_front().unwrap_or_default());
        self.writer.code_block(language, &title, &code::text(element));
    }

    /// Notes the writer's warnings as those of `element`.
    fn collect_warnings(&mut self, element: ElementRef) {
        let warnings = self.writer.take_warnings().into_iter();
        self.warnings.extend(warnings.map(|warning| format!("line {}: {warning}", self.page.line_of(element))));
    }
}
