//! Takes everything that is not CommonMark out of a page, so that a CommonMark parser can read the rest.
//!
//! An MDX parser stops at the first mistake, and a CommonMark parser reads JSX as text or as opaque HTML. This pass
//! does neither: it swaps each construct for a numbered marker, and leaves as text whatever it cannot make out.
//! `blocks` and `directives` handle what starts a line; `elements`, `spans` and `props` handle tags; `templates`
//! and `braces` handle what other dialects put in braces; and this module the rest.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ops::Range;

use askbook_protocol::indexing::MarkdownFormat;

use super::conditions::{Shown, shown};
use super::lines::{SourceLine, indented_code, without_bullets};
use super::page::Dialect;
use super::tag::split_name;
use super::templates;
use super::token::{MARKER_END, MARKER_START, Token};
use crate::read::javascript::{self, Scope};
use crate::read::warnings::excerpt;

/// How deep directives and expressions may nest before their content counts as plain text.
const MAX_DEPTH: usize = 32;
/// How many searches for a missing end a page may cost. Each scans the rest of it.
const MAX_FAILED_SEARCHES: usize = 64;

/// What a file is written in.
#[derive(Clone, Copy, PartialEq)]
pub enum Syntax {
    Mdx,
    CommonMark,
    /// It is MDX if it has imports or exports.
    Unknown,
}

/// A page as CommonMark with markers.
#[derive(Default)]
pub struct Preprocessed {
    pub text: String,
    pub tokens: Vec<Token>,
    /// Each with its line of the source, counted from 0.
    pub warnings: BTreeSet<(usize, String)>,
    /// Places in `text`, in order, each with the line of the source that starts there.
    pub lines: Vec<(usize, usize)>,
    /// A `<meta>` keeps search engines off the page.
    pub no_index: bool,
    /// Text that the page hides, or shows only under a condition, was left out.
    pub has_hidden_text: bool,
}

pub fn preprocess(source: &str, scope: Scope, syntax: Syntax, dialect: Dialect) -> Preprocessed {
    let first = Preprocessor::run(source, scope, syntax, dialect);
    // Names may be used above their import, so the second pass starts with all of them.
    let dialect = Dialect { format: Some(MarkdownFormat::Mdx), ..dialect };
    if first.has_statements { Preprocessor::run(source, first.scope, Syntax::Mdx, dialect).out } else { first.out }
}

/// An element whose closing tag is still to come.
pub struct OpenElement {
    pub name: String,
    /// What it has started, each as the number of the token that did and the token that ends it.
    pub started: Vec<(usize, Token)>,
}

/// The state of one pass.
#[derive(Default)]
pub(super) struct Preprocessor {
    pub out: Preprocessed,
    pub scope: Scope,
    pub is_mdx: bool,
    /// Imports, exports and braces are text.
    pub is_common_mark: bool,
    pub has_statements: bool,
    /// It has MyST's directives or roles, so a line that starts with `%` is a comment.
    pub is_myst: bool,
    pub is_obsidian: bool,
    /// The site may run shortcodes. Docusaurus shows them as text.
    pub has_templates: bool,
    /// The line of the source that is being preprocessed, counted from 0.
    pub line: usize,
    pub open_elements: Vec<OpenElement>,
    /// The names of the tags that the page closes somewhere.
    pub closed_names: BTreeSet<String>,
    /// How many elements and `:::` blocks are open. Inside them, indentation does not make code.
    pub open_containers: usize,
    /// The tokens that end each open `:::` block.
    pub open_directives: Vec<Vec<Token>>,
    /// What stands before the first line of each open MkDocs admonition or tab.
    pub indented_containers: Vec<String>,
    /// For each open list, its token, if it counts down from the number of its items.
    pub open_lists: Vec<Option<usize>>,
    /// The token of the picture whose directive is giving its options.
    pub directive_image: Option<usize>,
    /// Where CommonMark sees indented code, last first.
    pub indented_code: Vec<Range<usize>>,
    /// Labels that a `<Tabs>` gave for the values of its items.
    pub tab_labels: BTreeMap<String, String>,
    /// Labels that it gave in the order of its items.
    pub coming_tabs: VecDeque<String>,
    /// The id of the open HTML heading.
    pub heading_id: String,
    /// The line above opened a MyST directive or gave one of its options.
    pub expects_options: bool,
    /// How many block quotes the current line is in.
    pub quotes: usize,
    pub depth: usize,
    pub failed_searches: usize,
}

impl Preprocessor {
    fn run(source: &str, scope: Scope, syntax: Syntax, dialect: Dialect) -> Self {
        let (has_templates, is_obsidian) = (dialect.format.is_none(), dialect.is_obsidian);
        let (is_mdx, is_common_mark) = (syntax == Syntax::Mdx, syntax == Syntax::CommonMark);
        let closed_tags = source.split("</").skip(1).map(|rest| split_name(rest, "-_.").0.to_owned());
        let closed_names = closed_tags.chain(templates::closed_names(source)).collect();
        let indented_code = if is_mdx { Vec::new() } else { indented_code(source) };
        let mut preprocessor = Self {
            scope,
            is_mdx,
            is_common_mark,
            has_templates,
            is_obsidian,
            closed_names,
            indented_code,
            ..Self::default()
        };
        preprocessor.is_myst =
            has_templates && ["```{", ":::{", "{ref}`", "{doc}`"].iter().any(|mark| source.contains(mark));
        preprocessor.scan(source, true);
        preprocessor.discard_unclosed_elements();
        preprocessor
    }

    /// Preprocesses text that was found inside another construct.
    pub fn nested(&mut self, source: &str, has_blocks: bool) {
        if self.depth == MAX_DEPTH {
            self.warn(format!("markup nested more than {MAX_DEPTH} deep was read as plain text"));
            return self.emit(Token::Literal(source.into()));
        }
        self.depth += 1;
        self.scan(source, has_blocks);
        self.depth -= 1;
    }

    fn scan(&mut self, source: &str, has_blocks: bool) {
        let (mut at, mut counted) = (0, 0);
        while at < source.len() {
            if self.depth == 0 {
                self.count_lines(&source[std::mem::replace(&mut counted, at)..at]);
            }
            let starts_line = at == 0 || source.as_bytes()[at - 1] == b'\n';
            if has_blocks
                && starts_line
                && let Some(length) = self.block(source, at)
            {
                at += length;
                continue;
            }
            let rest = &source[at..];
            let taken = match rest.as_bytes()[0] {
                b'`' => Some(self.copy(&rest[..code_span_length(rest)])),
                b'\\' if rest[1..].starts_with("{#") => self.heading_id(&rest[1..]).map(|length| length + 1),
                b'\\' if rest[1..].starts_with(|c: char| c.is_ascii_punctuation()) => Some(self.copy(&rest[..2])),
                b'$' => self.math(rest),
                b'%' if self.is_obsidian => self.percent_comment(rest),
                b'<' => Some(self.angle_bracket(rest)),
                b'{' => self
                    .template_tag(rest)
                    .or_else(|| self.heading_id(rest))
                    .or_else(|| self.attribute_list(rest))
                    .or_else(|| self.editing_mark(rest))
                    .or_else(|| self.role(rest))
                    .or_else(|| self.expression(rest)),
                b'\x0c' => Some(self.replace(1, Token::PageBreak)),
                b'\n' => Some(self.copy("\n")),
                _ => None,
            };
            at += taken.unwrap_or_else(|| {
                let plain = rest.bytes().skip(1).take_while(|byte| !b"`\\$%<{\x0c\n".contains(byte)).count();
                self.copy(&rest[..=plain])
            });
        }
    }

    fn count_lines(&mut self, passed: &str) {
        self.line += passed.matches('\n').count();
        if self.out.lines.last().is_none_or(|&(_, line)| line != self.line) {
            self.out.lines.push((self.out.text.len(), self.line));
        }
    }

    /// Passes `text` on unchanged and returns its length.
    pub fn copy(&mut self, text: &str) -> usize {
        self.out.text.push_str(text);
        text.len()
    }

    pub fn emit(&mut self, token: Token) {
        self.out.text.push_str(&format!("{MARKER_START}{}{MARKER_END}", self.out.tokens.len()));
        self.out.tokens.push(token);
    }

    /// Emits `token` and returns `length`, the bytes that it stands for.
    pub fn replace(&mut self, length: usize, token: Token) -> usize {
        self.emit(token);
        length
    }

    /// Writes a paragraph of its own inside the quotes and lists of `prefix`.
    pub fn standalone(&mut self, prefix: &str, write: impl FnOnce(&mut Self)) {
        let blank = without_bullets(prefix);
        self.out.text.extend([&blank, "\n", prefix]);
        write(self);
        self.out.text.extend(["\n", &blank, "\n"]);
    }

    pub fn warn(&mut self, warning: String) {
        self.out.warnings.insert((self.line, warning));
    }

    /// Runs a search that may scan the rest of the page, unless too many have failed.
    pub fn search<T>(&mut self, search: impl FnOnce() -> Option<T>) -> Option<T> {
        if !self.may_search() {
            return None;
        }
        let found = search();
        self.failed_searches += usize::from(found.is_none());
        found
    }

    pub fn may_search(&self) -> bool {
        self.failed_searches < MAX_FAILED_SEARCHES
    }

    fn percent_comment(&mut self, rest: &str) -> Option<usize> {
        let comment = rest.strip_prefix("%%")?;
        if let Some(length) = comment.find("%%") {
            return Some(self.replace(length + 4, Token::Nothing));
        }
        // One that starts a line and is never closed takes the rest of the note.
        let starts_line = self.out.text.is_empty() || self.out.text.ends_with('\n');
        self.out.has_hidden_text |= starts_line;
        starts_line.then(|| self.replace(rest.len(), Token::Nothing))
    }

    fn math(&mut self, rest: &str) -> Option<usize> {
        if let Some(after) = rest.strip_prefix("$$") {
            let fenced = after.trim_start_matches(' ').starts_with('\n');
            let is_formula =
                |tex: &&str| !tex.contains('`') && (fenced || !tex.contains("\n\n")) && !tex.trim().is_empty();
            let Some(tex) = after.split_once("$$").map(|(tex, _)| tex).filter(is_formula) else {
                return Some(self.copy("$$"));
            };
            let is_quoted = tex.lines().skip(1).all(|line| line.trim_start().starts_with('>'));
            let lines = tex.lines().map(|line| if is_quoted { line.trim_start_matches(['>', ' ']) } else { line });
            let formula = lines.collect::<Vec<_>>().join("\n");
            return Some(self.replace(tex.len() + 4, Token::Math { tex: formula, display: true }));
        }
        let (tex, after) = rest[1..].split_at(rest[1..].find(['$', '\n', '`'])?);
        // Prices, as in "$5 to $10", and variables, as in "$HOME/$USER", are not formulas.
        let is_tight = tex.trim() == tex && !tex.ends_with(['\\', '/']);
        let is_padded_tex = tex.starts_with(' ') && tex.ends_with(' ') && tex.contains(['\\', '^', '_']);
        let is_closed = after.strip_prefix('$').is_some_and(|next| !next.starts_with(|c: char| c.is_ascii_digit()));
        (is_closed && (is_tight || is_padded_tex) && !tex.contains("]("))
            .then(|| self.replace(tex.len() + 2, Token::Math { tex: tex.into(), display: false }))
    }

    /// Reads `{#id}`, `{/* #id */}` or `<!-- #id -->` at the end of a heading.
    pub fn heading_id(&mut self, rest: &str) -> Option<usize> {
        let (inner, close) =
            [("{/*", "*/}"), ("<!--", "-->"), ("{:", "}"), ("{", "}")].iter().find_map(|(open, close)| {
                Some((rest.strip_prefix(open)?.trim_start_matches(' ').strip_prefix('#')?, close))
            })?;
        let (line_end, _) = inner.char_indices().chain([(inner.len(), '\n')]).take(300).find(|&(_, c)| c == '\n')?;
        let (line, below) = inner.split_at(line_end);
        let id = line.trim_end().strip_suffix(close)?.split_whitespace().next()?.trim_end_matches('\\');
        let written = SourceLine::first_of(self.out.text.rsplit('\n').next().unwrap_or_default()).text;
        let is_heading = written.starts_with('#') || below.starts_with("\n==") || below.starts_with("\n--");
        is_heading.then(|| self.replace(rest.len() - below.len(), Token::Anchor(id.into())))
    }

    fn expression(&mut self, rest: &str) -> Option<usize> {
        let is_jsx = self.is_mdx || self.open_containers > 0;
        let is_known =
            ["{/*", "{' '}", "{\" \"}", "{frontMatter.", "{props."].iter().any(|start| rest.starts_with(start));
        let starts_with_condition = || {
            let (_, after) = split_name(rest[1..].trim_start_matches(['!', ' ']), "._$");
            after.trim_start().strip_prefix("&&").is_some_and(|shown| shown.trim_start().starts_with(['<', '(']))
        };
        if self.is_common_mark || (!is_jsx && !is_known && !starts_with_condition()) {
            return None;
        }
        let Some(code) = self.search(|| javascript::braced(rest)) else {
            if self.is_mdx {
                self.warn(format!("the brace in \"{}\" is never closed and was read as text", excerpt(rest)));
            }
            return None;
        };
        if self.show_expression(code) {
            return Some(code.len() + 2);
        }
        if self.is_mdx {
            self.warn(format!(
                "\"{}\" is no expression with a known value and was read as text",
                excerpt(&rest[..code.len() + 2])
            ));
        }
        self.failed_searches += usize::from(code.len() > 1000);
        None
    }

    /// Writes what `code` shows, as far as that is known without running it. False if it is likelier to be prose.
    pub fn show_expression(&mut self, code: &str) -> bool {
        let has_jsx = code.contains("</") || code.contains("/>");
        let Shown { code, hides_some } =
            if self.is_mdx || has_jsx { shown(code, &self.scope) } else { Shown::whole(code) };
        self.out.has_hidden_text |= hides_some;
        let name = code.trim();
        let jsx = code.find('<').zip(code.rfind('>')).and_then(|(start, end)| code.get(start..=end));
        if javascript::is_comment(code) && (self.is_mdx || hides_some || !name.is_empty()) {
            self.emit(Token::Computed { value: String::new(), code: code.into() });
        } else if let Some(value) = self.scope.evaluate(code) {
            self.emit(Token::Computed { value, code: code.into() });
        } else if let Some(jsx) = jsx.filter(|jsx| jsx.contains("</") || jsx.contains("/>")) {
            self.nested(jsx, false);
        } else {
            let (first_name, after) = split_name(name, "_$");
            let is_code = after.starts_with(['.', '(', '[']) || name.starts_with("new ") || name.contains("=>");
            if !self.is_mdx || !(is_code || hides_some || self.scope.imports.contains_key(first_name)) {
                return false;
            }
            self.emit(Token::Computed { value: String::new(), code: code.into() });
        }
        true
    }
}

/// The length of the code span that `text` starts with, or of its backticks if nothing in the paragraph closes them.
fn code_span_length(text: &str) -> usize {
    let run = |at: usize| text[at..].bytes().take_while(|&byte| byte == b'`').count();
    let opening = run(0);
    let mut at = opening;
    while let Some(next) = text[at..].find(['`', '\n']) {
        at += next;
        if text[at..].starts_with('\n') {
            at += 1;
            let line = text[at..].trim_start_matches([' ', '\t', '>']);
            if ["\n", "```", "~~~", ":::", "|", "#", "- ", "* "].iter().any(|start| line.starts_with(start)) {
                break;
            }
        } else if run(at) == opening {
            return at + opening;
        } else {
            at += run(at);
        }
    }
    opening
}
