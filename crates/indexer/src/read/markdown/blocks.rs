//! Preprocesses what starts a line: code blocks, imports and exports.

use askbook_protocol::markup::CellShape;

use super::directives::{is_directive_option, options_hide};
use super::lines::{SourceLine, dedent, unquote};
use super::preprocess::Preprocessor;
use super::tag::{Tag, split_name};
use super::token::Token;
use crate::read::code::{with_fence_marks, without_hidden_lines};
use crate::read::javascript;
use crate::read::warnings::excerpt;

/// MyST directives whose body is code. The argument, if any, is the language.
const CODE_DIRECTIVES: &[&str] =
    &["code", "code-block", "code-cell", "doctest", "eval-rst", "mermaid", "sourcecode", "testcode", "testoutput"];

impl Preprocessor {
    /// Preprocesses the block that starts at `at`, if it is one of ours, and returns its length.
    pub(super) fn block(&mut self, source: &str, at: usize) -> Option<usize> {
        let rest = &source[at..];
        let line = SourceLine::first_of(rest);
        if self.directive_option(line.text) {
            return Some(line.length);
        }
        if line.text.is_empty() {
            return None;
        }
        self.quotes = line.prefix.matches('>').count();
        self.end_indented_containers(&line);
        if !self.is_common_mark && line.prefix.is_empty() && javascript::starts_statement(rest) {
            return self.statement(rest);
        }
        self.fence(&line, rest)
            .or_else(|| self.indented(&line, source, at))
            .or_else(|| self.directive(&line, &rest[line.length..]))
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
        if self.open_containers > 0 || !self.indented_containers.is_empty() || is_markup {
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
                    // Mintlify names the tabs of a group after their languages.
                    let is_grouped = self.open_elements.last().is_some_and(|open| open.name == "CodeGroup");
                    let name = info.split_once(' ').filter(|_| is_grouped).map(|(_, name)| name);
                    let title = code_title(info).or(name).unwrap_or_default().into();
                    let code = with_fence_marks(info, dedent(lines));
                    let code = if self.has_templates { without_hidden_lines(language, info, &code) } else { code };
                    self.emit(Token::Code { language: language.into(), title, code });
                }
            };
        };
        let options = lines.iter().take_while(|line| is_directive_option(line.trim())).count();
        let body = &lines[options..];
        let has_tag = |tag: &str| {
            lines[..options].iter().any(|line| line.contains(":tags:") && line.replace('_', "-").contains(tag))
        };
        if has_tag("remove-cell") || has_tag("remove-input") || options_hide(lines.iter().copied()) {
            self.out.has_hidden_text = true;
        } else if name == "list-table" {
            self.list_table(argument, body);
        } else if name == "math" {
            self.emit(Token::Math { tex: format!("{argument}\n{}", dedent(body)), display: true });
        } else if CODE_DIRECTIVES.contains(&name) {
            let language = if name == "mermaid" { name } else { split_name(argument.trim(), "+#-_").0 };
            let caption = body.first().and_then(|line| line.trim().strip_prefix(":caption:"));
            let code = dedent(&body[usize::from(caption.is_some())..]);
            let code = if name == "eval-rst" { without_rst_comments(&code) } else { code };
            self.emit(Token::Code { language: language.into(), title: caption.unwrap_or_default().into(), code });
        } else if (name, argument.trim()) == ("raw", "html") {
            self.emit(Token::Html(body.join("\n")));
        } else if name != "toctree" {
            let ends = self.start_directive(name, argument);
            self.expects_options = true;
            self.markdown_body(body);
            self.copy("\n\n");
            ends.into_iter().for_each(|end| self.emit(end));
        }
    }

    /// MyST's table in which `* -` starts a row, and `-` each further cell.
    fn list_table(&mut self, caption: &str, lines: &[&str]) {
        self.nested(caption, false);
        self.emit(Token::EndTable);
        for line in lines.iter().map(|line| line.trim()) {
            let row = line
                .strip_prefix(['*', '-'])
                .map(str::trim_start)
                .filter(|cell| cell.starts_with("- ") || *cell == "-");
            if row.is_some() {
                self.emit(Token::Row);
            }
            let cell = row.unwrap_or(line).strip_prefix('-').filter(|text| text.is_empty() || text.starts_with(' '));
            self.emit(if cell.is_some() { Token::Cell(CellShape::default()) } else { Token::Space });
            self.nested(cell.unwrap_or(line), false);
        }
        self.emit(Token::EndTable);
    }

    fn markdown_body(&mut self, lines: &[&str]) {
        self.copy("\n\n");
        self.nested(&dedent(lines), true);
    }

    /// Drops a MyST label or comment, and keeps a link definition's `<address>` from being read as a tag.
    fn label_or_definition(&mut self, line: &SourceLine) -> Option<usize> {
        let is_label = line.text.starts_with('(') && line.text.ends_with(")=") && !line.text.contains(' ');
        if is_label || (self.is_myst && line.text.starts_with('%')) {
            return Some(line.length);
        }
        let is_definition = line.text.starts_with('[') && !line.text.starts_with("[^") && line.text.contains("]: <");
        is_definition.then(|| self.copy(line.prefix) + self.copy(line.text))
    }
}

/// A comment of reStructuredText starts like a directive but has no `::`, and goes on while it is indented.
fn without_rst_comments(source: &str) -> String {
    let mut in_comment = false;
    let is_shown = |line: &&str| {
        if line.starts_with(|c: char| !c.is_whitespace()) {
            in_comment = line.starts_with("..") && !line.contains("::") && !line.starts_with(".. [");
        }
        !in_comment
    };
    source.lines().filter(is_shown).collect::<Vec<_>>().join("\n")
}

/// From `title="run.sh"`, or from VitePress's `[run.sh]`.
fn code_title(info: &str) -> Option<&str> {
    let Some((_, value)) = info.split_once("title=") else { return info.split_once(" [")?.1.strip_suffix(']') };
    let quote = value.chars().next().filter(|quote| matches!(quote, '"' | '\''))?;
    value[1..].split(quote).next()
}
