//! Pairs the tags of a page, and marks what each element means for its content.

use askbook_protocol::markup::Element;

use super::preprocess::{OpenElement, Preprocessor};
use super::tag::{AttributeValue, Tag};
use super::token::Token;
use crate::read::html::fragment_text;

/// A closing tag looks this far back for its partner, so that stray ones cost little.
const MAX_SKIPPED_ELEMENTS: usize = 64;

impl Preprocessor {
    /// Asks the rules that HTML pages share what `tag` means.
    pub(super) fn with_element<T>(&self, name: &str, tag: &Tag, ask: impl FnOnce(&Element) -> T) -> T {
        ask(&Element { name, attribute: &|key| self.html_attribute(tag, key) })
    }

    fn html_attribute(&self, tag: &Tag, key: &str) -> Option<String> {
        let value = tag.attribute(key).or_else(|| if key == "class" { tag.attribute("className") } else { None });
        match value {
            Some(AttributeValue::Text(text)) if text.contains('&') => Some(fragment_text(&text.replace('<', "&lt;"))),
            Some(AttributeValue::Text(text)) => Some(text.into()),
            // A label that only a program knows is no text, but `{true}` and a style's object can be read as they are.
            Some(AttributeValue::Expression(code)) => {
                let is_label = matches!(key, "alt" | "title" | "aria-label");
                self.scope.evaluate(code).or_else(|| (!is_label).then(|| code.trim().into()))
            }
            None => tag.flags.iter().any(|flag| flag.eq_ignore_ascii_case(key)).then(String::new),
        }
    }

    pub(super) fn open_element(&mut self, name: &str, tag: &Tag) {
        let span = self.with_element(name, tag, |element| element.span()).map(|span| (span, self.out.tokens.len()));
        if let Some((span, _)) = &span {
            self.emit(Token::StartSpan(span.clone()));
        }
        self.open_elements.push(OpenElement { name: tag.name.into(), span });
    }

    pub(super) fn close_element(&mut self, tag: &Tag) {
        let mut recent = self.open_elements.iter().enumerate().rev().take(MAX_SKIPPED_ELEMENTS);
        let Some((at, _)) = recent.find(|(_, open)| open.name.eq_ignore_ascii_case(tag.name)) else { return };
        // As in a browser, it closes the elements that were left open inside it.
        for (span, _) in self.open_elements.split_off(at).into_iter().rev().filter_map(|open| open.span) {
            self.emit(Token::EndSpan(span));
        }
    }

    /// Elements that the page never closes mean nothing, or one slip would hide all the text after it.
    pub(super) fn discard_unclosed_elements(&mut self) {
        for (_, token) in self.open_elements.drain(..).filter_map(|open| open.span) {
            self.out.tokens[token] = Token::Nothing;
        }
    }

    /// Writes the label of an `<svg>`.
    pub(super) fn svg(&mut self, tag: &Tag, content: &str) {
        let title = content.split_once("<title").and_then(|(_, rest)| rest.split_once('>')?.1.split_once("</title>"));
        let attribute = |key: &str| match self.html_attribute(tag, key) {
            None if key == "title" => title.map(|(text, _)| fragment_text(text)),
            value => value,
        };
        if let Some(span) = (Element { name: "svg", attribute: &attribute }).span() {
            self.emit(Token::StartSpan(span.clone()));
            self.emit(Token::EndSpan(span));
        }
    }
}
