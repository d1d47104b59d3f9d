//! The leaves of rendered Markdown: text with its badges and highlight, code and maths.

use std::ops::Range;

use super::Builder;
use crate::text::tree::Element;
use crate::text::{markers, syntax};

impl Builder<'_> {
    pub(super) fn text(&mut self, mut text: &str, at: Range<usize>) {
        let markers = self.answer.markers;
        while let Some((before, index, after)) = markers::next_token(text, markers) {
            let marker = &markers[index];
            let number = marker.number.to_string();
            let badge = Element::new("button", if marker.weak { "badge weak" } else { "badge" })
                .attr("type", "button")
                .attr("part", "badge")
                .attr("aria-label", &marker.name)
                .attr("data-source", &number)
                .attr("data-claim", &index.to_string());
            // One unbreakable piece, so that neither the badge nor the full stop starts a line.
            let (words, rest) = (before.trim_end_matches(' '), after.trim_start_matches(['.', ',', ';', '۔', '。']));
            let cite = Element::new("span", "cite").text(&before[words.len()..]).child(badge.text(&number));
            self.current.push_text(words);
            self.current.push(cite.text(&after[..after.len() - rest.len()]));
            text = rest;
        }
        for (piece, is_marked) in self.split_marked(text, at) {
            match is_marked && !piece.is_empty() {
                true => self.current.push(Element::new("mark", "").text(piece)),
                false => self.current.push_text(piece),
            }
        }
    }

    pub(super) fn code(&mut self, code: &str, at: Range<usize>) {
        let language = self.current.get("data-language").unwrap_or_default().to_owned();
        let code = markers::restore(code, self.answer.markers);
        for (piece, is_marked) in self.split_marked(&code, at) {
            if is_marked && !piece.is_empty() {
                self.current.push(Element::new("mark", "").text(piece));
                continue;
            }
            for (class, token) in syntax::tokens(piece, &language) {
                match class {
                    "" => self.current.push_text(token),
                    _ => self.current.push(Element::new("span", class).text(token)),
                }
            }
        }
    }

    pub(super) fn inline_code(&mut self, code: &str, at: Range<usize>) {
        let element = Element::new("code", "").text(&markers::restore(code, self.answer.markers));
        self.push_whole(element, at);
    }

    /// A formula holds its TeX as text until the renderer arrives.
    pub(super) fn maths(&mut self, tex: &str, display: bool, at: Range<usize>) {
        let is_price_range = !display && self.source[at.end..].starts_with(|c: char| c.is_ascii_digit());
        if is_price_range {
            return self.text(&self.source[at.clone()], at);
        }
        let tex = markers::restore(tex.trim(), self.answer.markers);
        let element =
            if display { self.scrollable("span", "maths display", "formula") } else { Element::new("span", "maths") };
        self.push_whole(element.attr("data-tex", &tex).text(&tex), at);
    }

    /// Adds code or maths, which keeps its direction and is marked whole or not at all.
    fn push_whole(&mut self, element: Element, at: Range<usize>) {
        let element = element.attr("dir", "ltr").attr("translate", "no");
        self.current.push(if self.is_marked(&at) { Element::new("mark", "").child(element) } else { element });
    }

    fn is_marked(&self, at: &Range<usize>) -> bool {
        at.start.max(self.marked.start) < at.end.min(self.marked.end)
    }

    /// The parts of `text` before, inside and after the highlight, given that it was parsed from the bytes `at`.
    fn split_marked<'t>(&self, text: &'t str, at: Range<usize>) -> [(&'t str, bool); 3] {
        let inside = match self.is_marked(&at) {
            false => 0..0,
            true if self.source[at.clone()] != *text => 0..text.len(),
            true => self.marked.start.saturating_sub(at.start)..self.marked.end.min(at.end) - at.start,
        };
        [(&text[..inside.start], false), (&text[inside.clone()], true), (&text[inside.end..], false)]
    }
}
