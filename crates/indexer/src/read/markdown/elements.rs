//! Prepares what starts with `<`: comments, HTML elements and JSX components.

use askbook_chat::one_line;

use super::lines::dedent;
use super::prepare::{Piece, Preparer, excerpt};
use super::script;
use super::tag::{NotATag, Tag, Value};
use crate::read::html::{fragment_text, is_block, is_inline};

/// Elements that are markup even though the page never closes them.
const UNCLOSED_ELEMENTS: &[&str] = &["br", "dd", "dt", "hr", "li", "p", "td", "th", "tr", "wbr"];
/// Elements that have no content, and so never open a container.
const VOID_ELEMENTS: &[&str] = &["area", "col", "embed", "img", "input", "link", "meta", "source", "track"];
const INVISIBLE_ELEMENTS: &[&str] = &["head", "script", "style", "svg"];
/// Props that components commonly show as text.
const TEXT_PROPS: &[&str] =
    &["title", "label", "summary", "header", "file-name", "filename", "caption", "description", "text", "alt"];

impl Preparer {
    /// Prepares whatever the `<` at the start of `rest` opens, and returns its length.
    pub(super) fn angle_bracket(&mut self, rest: &str) -> usize {
        if rest.starts_with("<!--") {
            if let Some(length) = self.heading_id(rest) {
                return length;
            }
            match self.search(|| rest[2..].find("-->")) {
                Some(end) => return self.vanish(rest, end + 5),
                None => self.fault(format!("the comment \"{}\" is never closed and was read as text", excerpt(rest))),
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
                        self.fault(format!("the tag in \"{}\" is never closed and was read as text", excerpt(rest)));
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
            || !tag.attributes.is_empty()
            || self.closed_names.contains(tag.name)
            || (UNCLOSED_ELEMENTS.contains(&name.as_str()) && tag.length == name.len() + 2 && tag.name != "P")
    }

    /// Drops `length` bytes. Markup that has its lines to itself leaves a blank one, so that a block can follow.
    fn vanish(&mut self, rest: &str, length: usize) -> usize {
        if !self.is_alone(&rest[length..]) {
            self.mark(Piece::Nothing);
        }
        length
    }

    fn is_alone(&self, after: &str) -> bool {
        let before = self.out.text.trim_end_matches([' ', '\t', '>']);
        (before.is_empty() || before.ends_with('\n')) && ends_line(after)
    }

    fn element(&mut self, tag: &Tag, rest: &str) -> usize {
        let is_component = tag.name.contains(char::is_lowercase) && tag.name.starts_with(char::is_uppercase);
        let name = if is_component { tag.name.to_owned() } else { tag.name.to_lowercase() };
        let opens = !tag.closes && !tag.self_closing;
        let after = &rest[tag.length..];
        let is_opaque =
            INVISIBLE_ELEMENTS.contains(&name.as_str()) || matches!(name.as_str(), "pre" | "CodeBlock" | "Head");
        if opens
            && is_opaque
            && let Some(end) = self.search(|| after.find(&format!("</{}>", tag.name)))
        {
            let length = tag.length + end + tag.name.len() + 3;
            return match name.as_str() {
                "pre" | "CodeBlock" => {
                    self.code_element(tag, &after[..end]);
                    length
                }
                _ => self.vanish(rest, length),
            };
        }
        let is_void = VOID_ELEMENTS.contains(&name.as_str()) || UNCLOSED_ELEMENTS.contains(&name.as_str());
        if !is_void && !tag.self_closing {
            if self.closed_names.contains(tag.name) {
                self.open_containers = self.open_containers.saturating_add_signed(if opens { 1 } else { -1 });
            } else if self.is_mdx {
                self.fault(format!("<{name}> is never closed"));
            }
        }

        let is_alone = self.is_alone(after);
        let line_prefix =
            if is_alone { self.out.text.rsplit('\n').next().unwrap_or_default().to_owned() } else { String::new() };
        let stands_apart = is_block(&name) || (is_alone && !is_inline(&name));
        if is_alone && stands_apart {
            self.out.text.extend(["\n", &line_prefix]);
        }
        let piece =
            self.structure(&name, tag, after).unwrap_or(if stands_apart { Piece::Break } else { Piece::Nothing });
        self.mark(piece);
        if !tag.closes && (is_component || name == "img") {
            self.mark(Piece::Props { starts: true });
            self.props(&name, tag, is_alone);
            self.mark(Piece::Props { starts: false });
        }
        if is_alone && stands_apart {
            self.out.text.extend(["\n", &line_prefix]);
        }
        tag.length
    }

    /// The piece for an element that shapes the text.
    fn structure(&mut self, name: &str, tag: &Tag, after: &str) -> Option<Piece> {
        let heading = if name == "Heading" { self.text_of(tag, "as").unwrap_or("h2".into()) } else { name.into() };
        if let [b'h', level @ b'1'..=b'6'] = *heading.as_bytes() {
            if tag.closes {
                return Some(Piece::EndHeading(std::mem::take(&mut self.heading_id)));
            }
            self.heading_id = self.text_of(tag, "id").unwrap_or_default();
            let closing = format!("</{}", tag.name);
            let is_closed =
                after.as_bytes().windows(closing.len()).take(1000).any(|window| window == closing.as_bytes());
            return is_closed.then_some(Piece::StartHeading(level - b'0'));
        }
        if let Some(specifier) =
            self.scope.imports.get(tag.name).filter(|specifier| is_markdown_file(specifier) && !tag.closes)
        {
            let props =
                tag.attributes.iter().filter_map(|(key, _)| Some((format!("props.{key}"), self.text_of(tag, key)?)));
            return Some(Piece::Partial { specifier: specifier.clone(), props: props.collect() });
        }
        Some(match (name, tag.closes) {
            ("br", _) => Piece::Space,
            ("code" | "kbd" | "samp" | "tt", false) if !tag.self_closing => Piece::StartCode,
            ("code" | "kbd" | "samp" | "tt", true) => Piece::EndCode,
            ("ul" | "ol", false) => Piece::StartList { ordered: name == "ol" },
            ("ul" | "ol", true) => Piece::EndList,
            ("li", false) => Piece::Item,
            ("tr", false) => Piece::Row,
            ("td" | "th", false) => Piece::Cell,
            ("table", _) => Piece::EndTable,
            ("Tabs" | "TabItem" | "Details" | "Admonition", _) => Piece::Break,
            _ => return None,
        })
    }

    /// Writes the text that a component takes from its props.
    fn props(&mut self, name: &str, tag: &Tag, is_alone: bool) {
        match (name, tag.attribute("values")) {
            ("Tabs", Some(Value::Expression(values))) => {
                let label = |item| script::property(item, "value").zip(script::property(item, "label"));
                self.tab_labels.extend(values.split('}').filter_map(label));
            }
            ("TabItem", _) if tag.attribute("label").is_none() => {
                let value = self.text_of(tag, "value").unwrap_or_default();
                self.mark(Piece::Literal(self.tab_labels.get(&value).cloned().unwrap_or(value)));
                self.mark(Piece::Break);
            }
            ("Admonition", _) if tag.attribute("title").is_none() => {
                self.title(&self.text_of(tag, "type").unwrap_or_default(), "")
            }
            _ if self.scope.imports.get(name).is_some_and(|specifier| is_markdown_file(specifier)) => return,
            _ => {}
        }
        let shown = if name == "img" { &["alt"] } else { TEXT_PROPS };
        let is_block = is_alone || matches!(name, "TabItem" | "Details" | "Admonition");
        for value in shown.iter().filter_map(|prop| tag.attribute(prop)) {
            self.mark(Piece::Space);

            match value {
                Value::Text(text) => {
                    // Braces in a quoted prop are text.
                    let was_mdx = std::mem::replace(&mut self.is_mdx, false);
                    self.nested(&one_line(text), false);
                    self.is_mdx = was_mdx;
                }
                Value::Expression(code) => drop(self.show_expression(&one_line(code))),
            }
            self.mark(if is_block { Piece::Break } else { Piece::Space });
        }
    }

    /// `<pre>` and `<CodeBlock>`, whose content may be text, a template literal or an imported file.
    fn code_element(&mut self, tag: &Tag, content: &str) {
        if let Some(title) = self.text_of(tag, "title") {
            self.mark(Piece::Break);
            self.mark(Piece::Literal(title));
        }
        let language = self.text_of(tag, "language").unwrap_or_default();
        let inner = content.trim().trim_start_matches("<code>").trim_end_matches("</code>").trim();
        let expression = inner.strip_prefix('{').and_then(|code| code.strip_suffix('}')).unwrap_or_default();
        let file = self.scope.imports.get(expression.trim()).filter(|specifier| specifier.contains("raw-loader!"));
        let piece = match file.and_then(|specifier| specifier.rsplit('!').next()) {
            Some(specifier) => Piece::CodeFile { language, specifier: specifier.into() },
            None => {
                let code = self.scope.evaluate(expression).unwrap_or_else(|| fragment_text(content));
                Piece::Code { language, code: dedent(&code.lines().collect::<Vec<_>>()) }
            }
        };
        self.mark(piece);
    }

    fn text_of(&self, tag: &Tag, attribute: &str) -> Option<String> {
        match tag.attribute(attribute)? {
            Value::Text(text) => Some(text.into()),
            Value::Expression(code) => self.scope.evaluate(code),
        }
    }
}

fn is_markdown_file(specifier: &str) -> bool {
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
