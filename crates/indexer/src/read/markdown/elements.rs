//! Preprocesses what starts with `<`: comments, HTML elements and JSX components.

use askbook_protocol::markup::SECTION_OPT_OUT;

use super::lines::dedent;
use super::preprocess::Preprocessor;
use super::tag::{AttributeValue, NotATag, SPREAD, Tag};
use super::token::Token;
use crate::read::html::{fragment_formula, fragment_text, is_block, is_inline, too_many_attributes};
use crate::read::warnings::excerpt;

/// Elements that are markup even though the page never closes them.
const UNCLOSED_ELEMENTS: &[&str] = &["br", "dd", "dt", "hr", "li", "p", "td", "th", "tr", "wbr"];
/// Elements that have no content, and so never open a container.
const VOID_ELEMENTS: &[&str] = &["area", "col", "embed", "img", "input", "link", "meta", "source", "track"];
/// Elements whose content is no Markdown.
const RAW_TEXT_ELEMENTS: &[&str] = &["CodeBlock", "Head", "head", "math", "pre", "script", "style", "svg"];

impl Preprocessor {
    /// Preprocesses whatever the `<` at the start of `rest` opens, and returns its length.
    pub(super) fn angle_bracket(&mut self, rest: &str) -> usize {
        if rest.starts_with("<!--") {
            if let Some(length) = self.heading_id(rest) {
                return length;
            }
            match self.search(|| rest[2..].find("-->")) {
                Some(end) => return self.drop_markup(rest, end + 5),
                None => self.warn(format!("the comment \"{}\" is never closed and was read as text", excerpt(rest))),
            }
        } else if self.out.text.ends_with("](") || is_autolink(rest) {
            return self.copy("<");
        } else if self.may_search() {
            match Tag::parse(rest, self.quotes) {
                Ok(tag) if self.is_markup(&tag) => return self.element(&tag, rest),
                Err(NotATag::Prose) => {}
                unclosed => {
                    self.failed_searches += usize::from(unclosed.is_err());
                    if self.is_mdx {
                        self.warn(format!("the tag in \"{}\" is never closed and was read as text", excerpt(rest)));
                    }
                }
            }
        }
        self.copy("\\<");
        1
    }

    /// Tells a tag from a placeholder or a type, such as `<your name>` or `Vec<String>`.
    fn is_markup(&self, tag: &Tag) -> bool {
        let name = tag.name.to_lowercase();
        tag.self_closing
            || tag.attributes.iter().any(|&(key, _)| key != SPREAD)
            || self.closed_names.contains(tag.name)
            || (UNCLOSED_ELEMENTS.contains(&name.as_str()) && tag.length == name.len() + 2 && tag.name != "P")
    }

    /// Drops `length` bytes. Markup that has its lines to itself leaves a blank one, so that a block can follow.
    pub(super) fn drop_markup(&mut self, rest: &str, length: usize) -> usize {
        if !self.is_alone(&rest[length..]) {
            self.emit(Token::Nothing);
        }
        length
    }

    pub(super) fn is_alone(&self, after: &str) -> bool {
        let before = self.out.text.trim_end_matches([' ', '\t', '>']);
        (before.is_empty() || before.ends_with('\n')) && ends_line(after)
    }

    fn element(&mut self, tag: &Tag, rest: &str) -> usize {
        // Old HTML is in capitals, and so is a component such as `<FAQ items={…}>`.
        let has_code = tag.attributes.iter().any(|(_, value)| matches!(value, AttributeValue::Expression(_)));
        let is_component = tag.name.starts_with(char::is_uppercase)
            && (tag.name.contains(char::is_lowercase) || has_code || self.scope.imports.contains_key(tag.name));
        let name = if is_component { tag.name.to_owned() } else { tag.name.to_lowercase() };
        let opens = !tag.is_closing && !tag.self_closing;
        let after = &rest[tag.length..];
        if tag.is_truncated {
            self.warn(too_many_attributes());
        }
        if opens
            && RAW_TEXT_ELEMENTS.contains(&name.as_str())
            && let Some(end) = self.search(|| after.find(&format!("</{}>", tag.name)))
        {
            let length = tag.length + end + tag.name.len() + 3;
            self.raw_text_element(&name, tag, &after[..end], rest, length);
            return length;
        }
        self.out.no_index |= self.with_element(&name, tag, |element| element.forbids_indexing());
        let is_void = VOID_ELEMENTS.contains(&name.as_str()) || UNCLOSED_ELEMENTS.contains(&name.as_str());
        if !is_void && !tag.self_closing {
            if self.closed_names.contains(tag.name) {
                self.open_containers = self.open_containers.saturating_add_signed(if opens { 1 } else { -1 });
            } else if self.is_mdx {
                self.warn(format!("<{name}> is never closed"));
            }
        }

        let is_alone = self.is_alone(after);
        let is_block_level = is_block(&name) || (is_alone && !is_inline(&name));
        self.set_apart(is_alone && is_block_level, |this| this.write_tag(&name, tag, after, is_block_level));
        tag.length
    }

    /// Puts blank lines around what `write` writes, if it `is_apart`, so that Markdown's blocks can follow it.
    pub(super) fn set_apart(&mut self, is_apart: bool, write: impl FnOnce(&mut Self)) {
        let prefix = if is_apart { self.out.text.rsplit('\n').next() } else { None };
        let gap = prefix.map(|prefix| format!("\n{prefix}")).unwrap_or_default();
        self.copy(&gap);
        write(self);
        self.copy(&gap);
    }

    fn write_tag(&mut self, name: &str, tag: &Tag, after: &str, is_block_level: bool) {
        if tag.is_closing {
            self.close_element(tag.name);
        }
        let token =
            self.structure(name, tag, after).unwrap_or(if is_block_level { Token::Break } else { Token::Nothing });
        let starts_heading = matches!(token, Token::StartHeading(_));
        self.emit(token);
        if starts_heading && tag.flags.contains(&SECTION_OPT_OUT) {
            self.emit(Token::Exclude);
        }
        if !tag.is_closing {
            self.open_element(name, tag, is_block_level);
        }
        if !tag.is_closing && name.starts_with(char::is_uppercase) {
            self.emit(Token::Props { starts: true });
            self.props(name, tag, is_block_level);
            self.emit(Token::Props { starts: false });
        }
        if tag.self_closing || (!tag.is_closing && VOID_ELEMENTS.contains(&name)) {
            self.close_element(tag.name);
            if starts_heading {
                let id = std::mem::take(&mut self.heading_id);
                self.emit(Token::EndHeading(id));
            }
        }
    }

    /// The element takes up `length` bytes of `rest`.
    fn raw_text_element(&mut self, name: &str, tag: &Tag, content: &str, rest: &str, length: usize) {
        match name {
            "pre" | "CodeBlock" | "svg" | "math" if self.is_hidden(name, tag) => {}
            "pre" | "CodeBlock" => return self.code_element(tag, content),
            "svg" => return self.emit(Token::Html(rest[..length].into())),
            "math" => {
                if let Some(formula) = fragment_formula(&rest[..length]) {
                    return self.emit(Token::Math { tex: formula.tex, display: formula.display });
                }
            }
            "head" | "Head" => {
                for (at, _) in content.match_indices("<meta") {
                    if let Some(meta) = self.search(|| Tag::parse(&content[at..], 0).ok()) {
                        self.out.no_index |= self.with_element("meta", &meta, |element| element.forbids_indexing());
                    }
                }
            }
            _ => {}
        }
        self.drop_markup(rest, length);
    }

    /// The token for an element that shapes the text.
    fn structure(&mut self, name: &str, tag: &Tag, after: &str) -> Option<Token> {
        let heading = if name == "Heading" { self.text_of(tag, "as").unwrap_or("h2".into()) } else { name.into() };
        if let [b'h', level @ b'1'..=b'6'] = *heading.as_bytes() {
            if tag.is_closing {
                return Some(Token::EndHeading(std::mem::take(&mut self.heading_id)));
            }
            self.heading_id = self.text_of(tag, "id").unwrap_or_default();
            let closing = format!("</{}", tag.name);
            let is_closed =
                after.as_bytes().windows(closing.len()).take(1000).any(|window| window == closing.as_bytes());
            return (is_closed || tag.self_closing).then_some(Token::StartHeading(level - b'0'));
        }
        if let Some(specifier) =
            self.scope.imports.get(tag.name).filter(|specifier| is_markdown_file(specifier) && !tag.is_closing)
        {
            let props =
                tag.attributes.iter().filter_map(|(key, _)| Some((format!("props.{key}"), self.text_of(tag, key)?)));
            let flags = tag.flags.iter().map(|key| (format!("props.{key}"), "true".into()));
            return Some(Token::Partial { specifier: specifier.clone(), props: props.chain(flags).collect() });
        }
        Some(match (name, tag.is_closing) {
            ("br", _) => Token::Space,
            ("code" | "kbd" | "samp" | "tt", false) if !tag.self_closing => Token::StartCode,
            ("code" | "kbd" | "samp" | "tt", true) => Token::EndCode,
            ("ul" | "ol", false) => self.start_list(name, tag),
            ("ul" | "ol", true) => {
                self.open_lists.pop();
                Token::EndList
            }
            ("li", false) => self.start_item(tag),
            ("a" | "Link", false) => Token::Link,
            ("input", false) => Token::Checkbox(self.with_element(name, tag, |element| element.tick())?),
            ("thead" | "tbody" | "tfoot", false) => Token::RowGroup { is_head: name == "thead" },
            ("tr", false) => Token::Row,
            ("td" | "th", false) => Token::Cell(self.with_element(name, tag, |element| element.cell())),
            ("table", _) => Token::EndTable,
            ("Tabs" | "TabItem" | "Details" | "Admonition", _) => Token::Break,
            _ => return None,
        })
    }

    /// `<pre>` and `<CodeBlock>`, whose content may be text, a template literal or an imported file.
    fn code_element(&mut self, tag: &Tag, content: &str) {
        let title = self.text_of(tag, "title").unwrap_or_default();
        let language = self.text_of(tag, "language").unwrap_or_default();
        let inner = content.trim().trim_start_matches("<code>").trim_end_matches("</code>").trim();
        let expression = inner.strip_prefix('{').and_then(|code| code.strip_suffix('}')).unwrap_or_default();
        let file = self.scope.imports.get(expression.trim()).filter(|specifier| specifier.contains("raw-loader!"));
        let token = match file.and_then(|specifier| specifier.rsplit('!').next()) {
            Some(specifier) => Token::CodeFile { language, title, specifier: specifier.into() },
            None => {
                let code = self.scope.evaluate(expression).unwrap_or_else(|| fragment_text(content));
                Token::Code { language, title, code: dedent(&code.lines().collect::<Vec<_>>()) }
            }
        };
        self.emit(token);
    }

    pub(super) fn text_of(&self, tag: &Tag, attribute: &str) -> Option<String> {
        match tag.attribute(attribute)? {
            AttributeValue::Text(text) => Some(text.into()),
            AttributeValue::Expression(code) => self.scope.evaluate(code),
        }
    }
}

pub(super) fn is_markdown_file(specifier: &str) -> bool {
    matches!(crate::paths::extension(specifier).as_str(), "md" | "mdx") && !specifier.contains('!')
}

fn ends_line(text: &str) -> bool {
    matches!(text.trim_start_matches([' ', '\t']).bytes().next(), None | Some(b'\n'))
}

/// Whether `text` starts with `<https://…>` or `<name@host>`.
fn is_autolink(text: &str) -> bool {
    let Some(end) = text[1..].find(|c: char| c.is_whitespace() || c == '<' || c == '>') else { return false };
    let (address, after) = text[1..].split_at(end);
    after.starts_with('>')
        && (address.contains("://") || address.contains('@'))
        && !address.starts_with(['/', '?', '!'])
}
