//! Reads one HTML or JSX tag.

use super::lines::unquote;
use crate::read::html::MAX_ATTRIBUTES;
use crate::read::javascript;

/// The name under which a tag lists a spread, such as `{...props}`.
pub const SPREAD: &str = "...";

/// The value of an attribute.
#[derive(Clone, Copy)]
pub enum AttributeValue<'a> {
    Text(&'a str),
    Expression(&'a str),
}

/// An opening, closing or self-closing tag. A JSX fragment has an empty name.
pub struct Tag<'a> {
    pub name: &'a str,
    /// Only the attributes that have a value.
    pub attributes: Vec<(&'a str, AttributeValue<'a>)>,
    /// Those that have none.
    pub flags: Vec<&'a str>,
    /// It has more of either kind than are kept.
    pub is_truncated: bool,
    pub is_closing: bool,
    pub self_closing: bool,
    /// Bytes from `<` to `>`.
    pub length: usize,
}

/// Why some text is no tag.
pub enum NotATag {
    Prose,
    /// Finding this out cost a scan of the rest of the page.
    UnclosedBrace,
}

impl<'a> Tag<'a> {
    /// Reads the tag that `text` starts with, whose further lines start with the marks of `quotes` block quotes.
    pub fn parse(text: &'a str, quotes: usize) -> Result<Self, NotATag> {
        let is_closing = text.starts_with("</");
        let (name, mut rest) = split_name(&text[1 + usize::from(is_closing)..], "-_.");
        let starts_well = name.starts_with(char::is_alphabetic) || (name.is_empty() && rest.starts_with('>'));
        if !starts_well || !rest.starts_with(|c: char| c.is_whitespace() || c == '/' || c == '>') {
            return Err(NotATag::Prose);
        }
        let (mut attributes, mut flags) = (Vec::new(), Vec::new());
        loop {
            let next_line = rest.trim_start_matches([' ', '\t']).strip_prefix('\n');
            rest = next_line.and_then(|line| unquote(line, quotes)).unwrap_or(rest).trim_start();
            if let Some(after) = rest.strip_prefix('>').or_else(|| rest.strip_prefix("/>")) {
                let self_closing = rest.starts_with('/');
                let is_truncated = attributes.len().max(flags.len()) > MAX_ATTRIBUTES;
                attributes.truncate(MAX_ATTRIBUTES);
                flags.truncate(MAX_ATTRIBUTES);
                let length = text.len() - after.len();
                return Ok(Self { name, attributes, flags, is_truncated, is_closing, self_closing, length });
            }
            if rest.starts_with('{') {
                let (value, after) = split_value(rest)?;
                attributes.push((SPREAD, value));
                rest = after;
                continue;
            }
            let (key, after) = split_name(rest, "-_.:@");
            // Prose such as "if a <b then ..." must not swallow the paragraphs up to the next `>`.
            if key.is_empty() || after.starts_with("\n\n") {
                return Err(NotATag::Prose);
            }
            rest = after;
            if let Some(value) = after.trim_start().strip_prefix('=') {
                let (value, after) = split_value(value.trim_start())?;
                attributes.push((key, value));
                rest = after;
            } else {
                flags.push(key);
            }
        }
    }

    /// The value of the attribute `name`.
    pub fn attribute(&self, name: &str) -> Option<AttributeValue<'a>> {
        self.attributes.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|&(_, value)| value)
    }
}

/// Splits off letters, digits and the given punctuation.
pub fn split_name<'a>(text: &'a str, punctuation: &str) -> (&'a str, &'a str) {
    text.split_at(text.find(|c: char| !c.is_alphanumeric() && !punctuation.contains(c)).unwrap_or(text.len()))
}

fn split_value(text: &str) -> Result<(AttributeValue<'_>, &str), NotATag> {
    match text.chars().next() {
        Some('{') => {
            let code = javascript::braced(text).ok_or(NotATag::UnclosedBrace)?;
            Ok((AttributeValue::Expression(code), &text[code.len() + 2..]))
        }
        Some(quote @ ('"' | '\'')) => {
            let (value, rest) = text[1..].split_once(quote).ok_or(NotATag::Prose)?;
            Ok((AttributeValue::Text(value), rest))
        }
        _ => {
            let end = text.find(|c: char| c.is_whitespace() || c == '>' || c == '<').ok_or(NotATag::Prose)?;
            Ok((AttributeValue::Text(&text[..end]), &text[end..]))
        }
    }
}
