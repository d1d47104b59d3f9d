//! The leaves of rendered Markdown: text with its badges and highlight, code and maths.

use std::ops::Range;

use super::renderer::Renderer;
use crate::tree::Element;
use crate::{markers, run, syntax};

fn marked(text: &str) -> Element {
    Element::new("mark", "").text(text)
}

impl Renderer<'_> {
    pub(super) fn text(&self, parent: &mut Element, mut text: &str) {
        let markers = self.answer.markers;
        while let Some((before, index, after)) = markers::next_token(text, markers) {
            let marker = &markers[index];
            let badge = Element::new("button", if marker.weak { "badge weak" } else { "badge" })
                .attr("type", "button")
                .attr("part", "badge")
                .attr("aria-label", &marker.name)
                .attr("data-source", &marker.number.to_string())
                .attr("data-claim", &index.to_string());
            // One unbreakable piece, so that neither the badge nor the full stop starts a line.
            let (words, rest) = (before.trim_end_matches(' '), after.trim_start_matches(['.', ',', ';', '۔', '。']));
            let cite =
                Element::new("span", "cite").text(&before[words.len()..]).child(badge.text(&marker.shown.to_string()));
            parent.push_text(words);
            parent.push(cite.text(&after[..after.len() - rest.len()]));
            text = rest;
        }
        let highlight = self.highlight_in(text);
        parent.push_text(&text[..highlight.start]);
        if !highlight.is_empty() {
            parent.push(marked(&text[highlight.clone()]));
        }
        parent.push_text(&text[highlight.end..]);
    }

    /// A framed code block. Lines that the highlight touches are marked, and the others are coloured.
    pub(super) fn code_block(&self, lines: &[&str], language: &str, title: &str) -> Element {
        let mut code = Element::new("code", "");
        let is_marked = |line: &str| !self.highlight_in(line).is_empty();
        for lines in lines.chunk_by(|a, b| is_marked(a) == is_marked(b)) {
            let text = markers::restore(&(lines.join("\n") + "\n"), self.answer.markers);
            if is_marked(lines[0]) {
                code.push(marked(&text));
                continue;
            }
            for (class, token) in syntax::tokens(&text, language) {
                match class {
                    "" => code.push_text(token),
                    _ => code.push(Element::new("span", class).text(token)),
                }
            }
        }
        let copy = Element::new("button", "copy").attr("type", "button").text(&(self.labels)("copyCode"));
        let bar = Element::new("div", "code-bar").child(Element::new("span", "").text(title)).child(copy);
        let code = self.scrollable("pre", "", "code").attr("dir", "ltr").child(code);
        Element::new("div", "code").attr("translate", "no").child(bar).child(code)
    }

    pub(super) fn inline_code(&self, parent: &mut Element, span: &str) {
        let mut code = self.inside(span);
        if self.is_in_table {
            code = code.replace("\\|", "|");
        }
        self.push_whole(parent, Element::new("code", "").text(&code), span);
    }

    /// A formula between dollars. It holds its TeX as text until the renderer arrives.
    pub(super) fn maths(&self, parent: &mut Element, span: &str) {
        let mut tex = self.inside(span);
        // The book's tables escape every bar, where a model means `\|` as TeX's double one.
        if self.answer.quoted && self.is_in_table {
            tex = tex.replace("\\|", "|");
        }
        self.push_maths(parent, &tex, span.starts_with("$$"), span);
    }

    /// A formula of its own that has no dollars: an environment, or the inside of a `math` fence.
    pub(super) fn display_maths(&self, parent: &mut Element, tex: &str) {
        self.push_maths(parent, &self.unquoted(tex), true, tex);
    }

    fn push_maths(&self, parent: &mut Element, tex: &str, is_display: bool, span: &str) {
        let element = match is_display {
            true => self.scrollable("span", "maths display", "formula"),
            false => Element::new("span", "maths"),
        };
        self.push_whole(parent, element.attr("data-tex", tex).text(tex), span);
    }

    /// A box that may overflow, which the keyboard must be able to reach in order to scroll it.
    pub(super) fn scrollable(&self, tag: &'static str, class: &str, label: &str) -> Element {
        Element::new(tag, class).attr("tabindex", "0").attr("role", "group").attr("aria-label", &(self.labels)(label))
    }

    /// What stands between the backticks or dollars of a span.
    fn inside(&self, span: &str) -> String {
        let width = run(span).len();
        self.unquoted(&span[width..span.len() - width])
    }

    /// Code or TeX, less the signs of any quote that it runs through.
    fn unquoted(&self, text: &str) -> String {
        let mut lines = text.split('\n');
        let first = lines.next().unwrap_or_default().to_owned();
        let text = lines.fold(first, |text, line| text + "\n" + self.without_margin(line));
        markers::restore(text.trim(), self.answer.markers)
    }

    /// Adds code or maths, which keeps its direction and is marked whole or not at all.
    fn push_whole(&self, parent: &mut Element, element: Element, span: &str) {
        let element = element.attr("dir", "ltr").attr("translate", "no");
        parent.push(if self.highlight_in(span).is_empty() { element } else { marked("").child(element) });
    }

    /// The bytes of a slice of the source that are highlighted.
    fn highlight_in(&self, slice: &str) -> Range<usize> {
        let within = |offset: usize| offset.saturating_sub(self.offset(slice)).min(slice.len());
        within(self.marked.start)..within(self.marked.end.max(self.marked.start))
    }
}
