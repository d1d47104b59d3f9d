//! Preprocesses what starts a line: code blocks, admonitions, imports and exports.

use super::lines::{SourceLine, dedent, unquote};
use super::preprocess::Preprocessor;
use super::tag::{Tag, split_name};
use super::token::Token;
use crate::read::javascript;
use crate::read::warnings::excerpt;

/// MyST directives whose body is code. The argument, if any, is the language.
const CODE_DIRECTIVES: &[&str] =
    &["code", "code-block", "code-cell", "doctest", "eval-rst", "mermaid", "sourcecode", "testcode", "testoutput"];
/// MyST directives whose argument is a file or a format, not a title.
const UNTITLED_DIRECTIVES: &[&str] = &[
    "button-link",
    "button-ref",
    "contents",
    "figure",
    "grid",
    "image",
    "include",
    "literalinclude",
    "raw",
    "tab-set",
];
const ADMONITIONS: &[&str] = &[
    "attention",
    "caution",
    "danger",
    "error",
    "example",
    "hint",
    "important",
    "info",
    "note",
    "success",
    "tip",
    "warning",
];

impl Preprocessor {
    /// Preprocesses the block that starts at `at`, if it is one of ours, and returns its length.
    pub(super) fn block(&mut self, source: &str, at: usize) -> Option<usize> {
        let rest = &source[at..];
        let line = SourceLine::first_of(rest);
        if std::mem::take(&mut self.expects_options) && is_directive_option(line.text) {
            self.expects_options = true;
            return Some(line.length);
        }
        if line.text.is_empty() {
            return None;
        }
        self.quotes = line.prefix.matches('>').count();
        self.indented_container.take_if(|indent| line.prefix.len() <= *indent);
        if !self.is_common_mark && line.prefix.is_empty() && javascript::starts_statement(rest) {
            return self.statement(rest);
        }
        self.fence(&line, rest)
            .or_else(|| self.indented(&line, source, at))
            .or_else(|| self.admonition(&line))
            .or_else(|| self.label_or_definition(&line))
    }

    fn statement(&mut self, rest: &str) -> Option<usize> {
        let mut scope = std::mem::take(&mut self.scope);
        let length = self.search(|| scope.read_statement(rest));
        self.scope = scope;
        self.has_statements |= length.is_some();
        if length.is_none() {
            self.warn(format!("\"{}\" never ends and was read as text", excerpt(rest)));
        }
        length
    }

    fn indented(&mut self, line: &SourceLine, source: &str, at: usize) -> Option<usize> {
        if self.depth > 0 {
            return None;
        }
        while self.indented_code.pop_if(|range| range.start < at).is_some() {}
        let range = self.indented_code.pop_if(|range| range.start < at + line.length)?;
        let is_markup =
            line.text.starts_with(":::") || (line.text.starts_with('<') && self.starts_closed_tag(line.text));
        if self.open_containers > 0 || self.indented_container.is_some() || is_markup {
            return None;
        }
        let quotes = self.quotes;
        let lines: Vec<&str> =
            source[at..range.end].lines().map(|line| unquote(line, quotes).unwrap_or(line)).collect();
        self.standalone(&source[at..range.start], |this| {
            this.emit(Token::Code { language: String::new(), title: String::new(), code: dedent(&lines) })
        });
        Some(range.end - at)
    }

    /// Whether `text` starts with a component, which plain Markdown would not show as code.
    fn starts_closed_tag(&self, text: &str) -> bool {
        Tag::parse(text, self.quotes)
            .is_ok_and(|tag| tag.name.starts_with(char::is_uppercase) && self.closed_names.contains(tag.name))
    }

    fn fence(&mut self, line: &SourceLine, rest: &str) -> Option<usize> {
        let mark = line.text.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
        let info = line.text.trim_start_matches(mark);
        let fence = &line.text[..line.text.len() - info.len()];
        if fence.len() < 3 || (mark == '`' && info.contains('`')) {
            return None;
        }
        let quotes = self.quotes;
        let indent = |text: &str| text.len() - text.trim_start().len();
        let opening_indent = line.prefix.rsplit('>').next().unwrap_or_default().len();
        let (mut lines, mut length, mut is_closed) = (Vec::new(), line.length, false);
        for next in rest[line.length..].split_inclusive('\n') {
            let Some(code) = unquote(next, quotes) else { break };
            length += next.len();
            let is_fence = code.trim().starts_with(fence) && code.trim().trim_start_matches(mark).is_empty();
            is_closed = is_fence && (self.is_mdx || indent(code) < opening_indent + 4);
            if is_closed {
                break;
            }
            lines.push(code.trim_end_matches('\n'));
        }
        if !is_closed && quotes == 0 {
            self.warn(format!(
                "the code block that starts \"{}\" is never closed",
                excerpt(lines.first().unwrap_or(&line.text))
            ));
        }
        self.standalone(line.prefix, |this| this.fenced_content(info.trim(), &lines));
        Some(length)
    }

    fn fenced_content(&mut self, info: &str, lines: &[&str]) {
        let directive = info
            .strip_prefix('{')
            .and_then(|info| info.split_once('}'))
            .filter(|(name, _)| split_name(name, "-:").1.is_empty());
        let Some((name, argument)) =
            directive.filter(|(name, _)| name.len() > 2 && name.starts_with(char::is_alphabetic))
        else {
            return match split_name(info.trim_start_matches(['{', '.']), "+#-_").0 {
                "mdx-code-block" => self.markdown_body(lines),
                "math" => self.emit(Token::Math { tex: dedent(lines), display: true }),
                language => {
                    let title = code_title(info).unwrap_or_default().into();
                    self.emit(Token::Code { language: language.into(), title, code: dedent(lines) });
                }
            };
        };
        let options = lines.iter().take_while(|line| is_directive_option(line.trim())).count();
        let body = &lines[options..];
        if name == "math" {
            self.emit(Token::Math { tex: format!("{argument}\n{}", dedent(body)), display: true });
        } else if CODE_DIRECTIVES.contains(&name) {
            let language = if name == "mermaid" { name } else { split_name(argument.trim(), "+#-_").0 };
            let caption = body.first().and_then(|line| line.trim().strip_prefix(":caption:"));
            let code = dedent(&body[usize::from(caption.is_some())..]);
            self.emit(Token::Code { language: language.into(), title: caption.unwrap_or_default().into(), code });
        } else if name != "toctree" {
            self.title(name, argument);
            self.markdown_body(body);
        }
    }

    fn markdown_body(&mut self, lines: &[&str]) {
        self.copy("\n\n");
        self.nested(&dedent(lines), true);
    }

    /// Docusaurus's `:::note[Title]`, MyST's `:::{note}`, and MkDocs's `!!! note "Title"` and `=== "Tab"`.
    fn admonition(&mut self, line: &SourceLine) -> Option<usize> {
        let (kind, title) = if line.text.starts_with(":::") {
            let opening = line.text.trim_start_matches(':').trim_start();
            self.open_containers = self.open_containers.saturating_add_signed(if opening.is_empty() { -1 } else { 1 });
            self.expects_options = opening.starts_with('{');
            let (kind, title) = split_name(opening.trim_start_matches('{'), "-_");
            let title = title.trim_start_matches('}').trim_end_matches(':');
            let title = title
                .rsplit_once('{')
                .filter(|(_, classes)| classes.starts_with(['.', '#']))
                .map_or(title, |(title, _)| title);
            (kind, title.strip_prefix('[').and_then(|title| title.trim_end().strip_suffix(']')).unwrap_or(title))
        } else {
            let opening =
                ["!!! ", "??? ", "???+ ", "=== ", "===+ "].iter().find_map(|mark| line.text.strip_prefix(mark))?;
            let (kind, title) = split_name(opening, "-");
            let is_quoted = title.trim_start().starts_with('"') && title.ends_with('"');
            if !is_quoted && (!title.is_empty() || line.text.starts_with('=')) {
                return None;
            }
            self.indented_container.get_or_insert(line.prefix.len());
            (kind, title.trim().trim_matches('"'))
        };
        self.standalone(line.prefix, |this| this.title(kind, title));
        Some(line.length)
    }

    /// Writes what an admonition shows on top: its title, or else its kind.
    pub(super) fn title(&mut self, kind: &str, title: &str) {
        self.emit(Token::Break);
        if !title.trim().is_empty() && !UNTITLED_DIRECTIVES.contains(&kind) {
            self.nested(title.trim(), false);
        } else if ADMONITIONS.contains(&kind) {
            self.copy(&(kind[..1].to_uppercase() + &kind[1..]));
        }
        self.emit(Token::Break);
    }

    /// Drops a MyST label, and keeps a link definition's `<address>` from being read as a tag.
    fn label_or_definition(&mut self, line: &SourceLine) -> Option<usize> {
        let is_label = line.text.starts_with('(') && line.text.ends_with(")=") && !line.text.contains(' ');
        if is_label {
            return Some(line.length);
        }
        let is_definition = line.text.starts_with('[') && !line.text.starts_with("[^") && line.text.contains("]: <");
        is_definition.then(|| self.copy(line.prefix) + self.copy(line.text))
    }

    /// Writes a paragraph of its own inside the quotes and lists of `prefix`.
    fn standalone(&mut self, prefix: &str, write: impl FnOnce(&mut Self)) {
        let blank: String = prefix.chars().map(|c| if matches!(c, '>' | '\t') { c } else { ' ' }).collect();
        self.out.text.extend([&blank, "\n", prefix]);
        write(self);
        self.out.text.extend(["\n", &blank, "\n"]);
    }
}

fn is_directive_option(line: &str) -> bool {
    let Some(rest) = line.strip_prefix(':') else { return false };
    let (name, after) = split_name(rest, "-_");
    !name.is_empty() && (after == ":" || after.starts_with(": ")) && !matches!(name, "alt" | "caption")
}

/// From `title="run.sh"`, or from VitePress's `[run.sh]`.
fn code_title(info: &str) -> Option<&str> {
    let Some((_, value)) = info.split_once("title=") else { return info.split_once(" [")?.1.strip_suffix(']') };
    let quote = value.chars().next().filter(|quote| matches!(quote, '"' | '\''))?;
    value[1..].split(quote).next()
}
