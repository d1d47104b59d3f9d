//! Pairs the tags of a page, and marks what each element means for its content.

use askbook_protocol::markup::{Element, Inline};

use super::preprocess::{OpenElement, Preprocessor};
use super::tag::{AttributeValue, Tag};
use super::token::Token;
use crate::read::html::unescape;
use crate::read::writer::Region;

/// A closing tag looks this far back for its partner, so that stray ones cost little.
const MAX_SKIPPED_ELEMENTS: usize = 64;

impl Preprocessor {
    /// Asks the rules that HTML pages share what `tag` means.
    pub(super) fn with_element<T>(&self, name: &str, tag: &Tag, ask: impl FnOnce(&Element) -> T) -> T {
        ask(&Element { name, attribute: &|key| self.html_attribute(tag, key) })
    }

    pub(super) fn is_hidden(&self, name: &str, tag: &Tag) -> bool {
        self.with_element(name, tag, |element| element.span()) == Some(Inline::Hidden)
    }

    fn html_attribute(&self, tag: &Tag, key: &str) -> Option<String> {
        let value = tag.attribute(key).or_else(|| if key == "class" { tag.attribute("className") } else { None });
        match value {
            Some(AttributeValue::Text(text)) => Some(unescape(text)),
            // A label that only a program knows is no text, but `{true}` and a style's object can be read as they are.
            Some(AttributeValue::Expression(code)) => {
                let is_label = matches!(key, "alt" | "title" | "aria-label");
                let value = self.scope.evaluate(code).or_else(|| (!is_label).then(|| code.trim().into()));
                // React leaves out an attribute that is false.
                value.filter(|value| value != "false")
            }
            None => tag.flags.iter().any(|flag| flag.eq_ignore_ascii_case(key)).then(String::new),
        }
    }

    /// Starts what the element means for its content. `is_alone` says that the tag has its line to itself.
    pub(super) fn open_element(&mut self, name: &str, tag: &Tag, is_alone: bool) {
        let span = self.with_element(name, tag, |element| element.span());
        self.out.has_hidden_text |= span == Some(Inline::Hidden) && !tag.self_closing;
        if span != Some(Inline::Hidden) && self.with_element(name, tag, |element| element.is_figure()) {
            let [alt, caption] = ["alt", "title"].map(|key| self.html_attribute(tag, key).unwrap_or_default());
            self.emit(Token::Image { url: self.image_url(tag), alt, caption });
        }
        let region = match name {
            _ if tag.self_closing => None,
            "BrowserOnly" | "ClientOnly" => Some(Region::DrawnInBrowser),
            _ => self.scope_kind(name, tag, is_alone).map(Region::Scope),
        };
        let address =
            ["href", "to"].iter().filter(|_| matches!(name, "a" | "Link")).find_map(|it| self.text_of(tag, it));
        let pairs = [
            address.map(|address| (Token::StartLink(unescape(&address)), Token::EndLink)),
            span.map(|span| (Token::StartSpan(span.clone()), Token::EndSpan(span))),
            region.map(|region| (Token::StartRegion(region), Token::EndRegion)),
            (name == "figure").then_some((Token::StartFigure, Token::EndFigure)),
            (name == "figcaption").then_some((Token::StartCaption, Token::EndCaption)),
            (name == "summary").then_some((Token::Nothing, Token::EndLabel)),
        ];
        let mut started = Vec::new();
        for (start, end) in pairs.into_iter().flatten() {
            started.push((self.out.tokens.len(), end));
            self.emit(start);
        }
        self.open_elements.push(OpenElement { name: tag.name.into(), started });
    }

    pub(super) fn close_element(&mut self, name: &str) {
        let mut recent = self.open_elements.iter().enumerate().rev().take(MAX_SKIPPED_ELEMENTS);
        let Some((at, _)) = recent.find(|(_, open)| open.name.eq_ignore_ascii_case(name)) else { return };
        // As in a browser, it closes the elements that were left open inside it.
        for (_, end) in self.open_elements.split_off(at).into_iter().flat_map(|open| open.started).rev() {
            self.emit(end);
        }
    }

    /// Elements that the page never closes mean nothing, or one slip would strike out all the text after it.
    /// A hidden `<div>` does hide the rest, as in a browser.
    pub(super) fn discard_unclosed_elements(&mut self) {
        for OpenElement { name, started } in self.open_elements.drain(..) {
            let is_container = matches!(name.as_str(), "div" | "section" | "aside");
            for (token, end) in started {
                if !(is_container && matches!(end, Token::EndSpan(Inline::Hidden))) {
                    self.out.tokens[token] = Token::Nothing;
                }
            }
        }
    }

    pub(super) fn start_list(&mut self, name: &str, tag: &Tag) -> Token {
        let numbering = (name == "ol").then(|| self.with_element(name, tag, |element| element.numbering(|| 0)));
        let counts_items = numbering.is_some_and(|it| it.is_reversed) && tag.attribute("start").is_none();
        self.open_lists.push(counts_items.then_some(self.out.tokens.len()));
        Token::StartList(numbering)
    }

    pub(super) fn start_item(&mut self, tag: &Tag) -> Token {
        if self.is_hidden("li", tag) {
            return Token::Nothing;
        }
        if let Some(&Some(list)) = self.open_lists.last()
            && let Token::StartList(Some(numbering)) = &mut self.out.tokens[list]
        {
            numbering.next += 1;
        }
        Token::Item(self.with_element("li", tag, |element| element.integer("value")))
    }
}
