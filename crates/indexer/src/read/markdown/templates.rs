//! Preprocesses the tags that a generator runs before it reads Markdown: Hugo's shortcodes, Liquid's and Jinja's.

use askbook_protocol::ScopeKind;

use super::directives::admonition_title;
use super::includes::REMEDY;
use super::lines::dedent;
use super::preprocess::{OpenElement, Preprocessor};
use super::tag::split_name;
use super::token::Token;
use crate::read::warnings::excerpt;

const DELIMITERS: [(&str, &str); 3] = [("{{<", ">}}"), ("{{%", "%}}"), ("{%", "%}")];
const MAX_TAG_BYTES: usize = 1000;
const CONDITIONS: &[&str] = &["if", "unless", "case"];
/// The page shows nothing of what these hold.
const UNSHOWN: &[&str] = &["comment", "capture", "macro"];
/// These have no content, and show nothing.
const STATEMENTS: &[&str] = &["assign", "set", "toc", "#"];

struct TemplateTag<'a> {
    name: &'a str,
    arguments: &'a str,
    is_closing: bool,
    length: usize,
}

impl<'a> TemplateTag<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let (open, close) = DELIMITERS.iter().find(|(open, _)| text.starts_with(open))?;
        let rest = &text[open.len()..];
        let end = rest.as_bytes().windows(close.len()).take(MAX_TAG_BYTES).position(|it| it == close.as_bytes())?;
        let call = rest[..end].trim_matches('-').trim();
        let closed = call.strip_prefix(if *open == "{%" { "end" } else { "/" }).filter(|rest| !rest.starts_with('*'));
        let (name, arguments) = split_name(closed.unwrap_or(call).trim_start(), "-_/.#");
        Some(Self { name, arguments, is_closing: closed.is_some(), length: open.len() + end + close.len() })
    }

    /// The argument of this name, or with none, the first if that has no name.
    fn argument(&self, name: &str) -> Option<&'a str> {
        let value = if name.is_empty() { self.arguments } else { self.arguments.split_once(&format!(" {name}="))?.1 };
        match value.trim_start().split_at_checked(1)? {
            (quote @ ("\"" | "'"), rest) => rest.split(quote).next(),
            _ => value.split_whitespace().next().filter(|word| !word.contains('=')),
        }
    }

    /// Its content in `after`, and the length of that with the closing tag.
    fn body<'t>(&self, after: &'t str) -> Option<(&'t str, usize)> {
        let mut depth = 1;
        after.match_indices('{').find_map(|(at, _)| {
            let tag = TemplateTag::parse(&after[at..]).filter(|tag| tag.name == self.name)?;
            depth += if tag.is_closing { -1 } else { 1 };
            (depth == 0).then(|| (&after[..at], at + tag.length))
        })
    }
}

/// The names of the template tags that `source` closes, as [`Preprocessor::closed_names`] has them.
pub fn closed_names(source: &str) -> impl Iterator<Item = String> {
    let tags = source.match_indices('{').filter_map(|(at, _)| TemplateTag::parse(&source[at..]));
    tags.filter(|tag| tag.is_closing).map(|tag| element_name(&tag))
}

fn element_name(tag: &TemplateTag) -> String {
    format!("{{{}", tag.name)
}

impl Preprocessor {
    /// Reads the tag that `rest` starts with, and returns its length.
    pub(super) fn template_tag(&mut self, rest: &str) -> Option<usize> {
        if !self.has_templates || self.is_mdx {
            return None;
        }
        if rest.starts_with("{# ")
            && let Some(end) = self.search(|| rest.find(" #}"))
        {
            return Some(self.drop_markup(rest, end + 3));
        }
        let tag = TemplateTag::parse(rest)?;
        let (written, after) = rest.split_at(tag.length);
        // Hugo's way to show a shortcode.
        if tag.name == "/" {
            return Some(self.replace(tag.length, Token::Literal(written.replacen("/*", "", 1).replacen("*/", "", 1))));
        }
        let name = element_name(&tag);
        if !self.closed_names.contains(&name) {
            self.lone_template_tag(&tag, written);
            return Some(tag.length);
        }
        let is_unread = [CONDITIONS, UNSHOWN, &["highlight"]].iter().any(|names| names.contains(&tag.name));
        if is_unread
            && !tag.is_closing
            && let Some((body, length)) = self.search(|| tag.body(after))
        {
            return Some(self.unread_template_block(&tag, body, rest, tag.length + length));
        }
        self.set_apart(self.is_alone(after), |this| {
            if tag.is_closing { this.close_element(&name) } else { this.open_template_block(&tag, &name) }
        });
        Some(tag.length)
    }

    fn lone_template_tag(&mut self, tag: &TemplateTag, written: &str) {
        let is_address = ["](", "]: "].iter().any(|start| self.out.text.ends_with(start));
        if tag.name == "figure" {
            let [url, alt, caption, title] =
                ["src", "alt", "caption", "title"].map(|name| tag.argument(name).unwrap_or_default());
            let caption = if caption.is_empty() { title } else { caption };
            self.emit(Token::Image { url: url.into(), alt: alt.into(), caption: caption.into() });
            return self.emit(Token::Literal(format!("{alt} {caption}")));
        }
        if !is_address && !STATEMENTS.contains(&tag.name) {
            self.warn(format!("\"{}\" was not expanded; {REMEDY}", excerpt(written)));
        }
        self.emit(Token::Nothing);
    }

    /// The block, whose `body` is no Markdown, takes up `length` bytes of `rest`.
    fn unread_template_block(&mut self, tag: &TemplateTag, body: &str, rest: &str, length: usize) -> usize {
        if tag.name == "highlight" {
            let (language, code) = (tag.argument("").unwrap_or_default().into(), dedent(&Vec::from_iter(body.lines())));
            return self.replace(length, Token::Code { language, title: String::new(), code });
        }
        if CONDITIONS.contains(&tag.name) {
            self.warn(format!("the text under \"{}\" was left out; {REMEDY}", excerpt(&rest[..tag.length])));
        }
        self.drop_markup(rest, length)
    }

    fn open_template_block(&mut self, tag: &TemplateTag, name: &str) {
        let is_tab = tag.name == "tab";
        let first_of = |names: &[&str]| names.iter().find_map(|name| tag.argument(name));
        // A nameless argument is a title only where that is known. It may be an id or a width.
        let is_titled = is_tab || matches!(tag.name, "details" | "expand");
        let title =
            first_of(&["title", "header", "label", "summary"]).or(first_of(&["name", ""]).filter(|_| is_titled));
        let kind = first_of(&["type", "style", "color", ""])
            .filter(|kind| admonition_title(kind).is_some())
            .unwrap_or(tag.name);
        if let Some(items) = tag.argument("items") {
            self.coming_tabs = items.split(',').map(Into::into).collect();
        }
        let listed = if is_tab { self.coming_tabs.pop_front() } else { None };
        let (title, mut started) = (title.or(listed.as_deref()), Vec::new());
        if title.is_some() || admonition_title(kind).is_some() {
            started.push((self.out.tokens.len(), Token::EndRegion));
            self.start_scope(if is_tab { ScopeKind::Tab } else { ScopeKind::Aside }, kind, title.unwrap_or_default());
        }
        self.open_elements.push(OpenElement { name: name.into(), started });
    }
}
