//! Parses HTML within limits, and remembers the line of each element.

use std::borrow::Cow;

use html5ever::tendril::TendrilSink;
use html5ever::tree_builder::TreeSink;
use scraper::{ElementRef, Html, HtmlTreeSink};

const MAX_NESTING: usize = 256;
/// The parser compares each attribute of a tag with all before it.
pub const MAX_ATTRIBUTES: usize = 256;
/// Elements in which `<` starts no tag.
const RAW_TEXT: &[&str] = &["script", "style", "textarea"];

/// A page as a tree.
pub struct ParsedHtml {
    pub document: Html,
    pub warnings: Vec<String>,
    /// The last node of each line that made any, with that line.
    lines: Vec<(<HtmlTreeSink as TreeSink>::Handle, usize)>,
}

impl ParsedHtml {
    /// The line on which the opening tag of `element` ends.
    pub fn line_of(&self, element: ElementRef) -> usize {
        let at = self.lines.partition_point(|(last, _)| *last < element.id());
        self.lines.get(at).or(self.lines.last()).map_or(1, |&(_, line)| line)
    }
}

/// What a warning says of a tag with over [`MAX_ATTRIBUTES`].
pub fn too_many_attributes() -> String {
    format!("a tag has over {MAX_ATTRIBUTES} attributes, and the rest were ignored")
}

/// Parses in steps, since the parser's cost grows with the square of the nesting.
pub fn parse(source: &str) -> Result<ParsedHtml, String> {
    let too_deep = |line| format!("its elements nest more than {MAX_NESTING} deep, on line {line}");
    let (source, warnings) = without_surplus_attributes(source);
    let mut parser = html5ever::parse_document(HtmlTreeSink::new(Html::new_document()), Default::default());
    let mut lines = Vec::new();
    for (mut rest, line) in source.split_inclusive('\n').zip(1..) {
        while !rest.is_empty() {
            let end = (rest.len().min(8192)..).find(|&end| rest.is_char_boundary(end)).unwrap_or(rest.len());
            parser.process(rest[..end].into());
            rest = &rest[end..];
            let document = parser.tokenizer.sink.sink.0.borrow();
            let newest = document.tree.nodes().next_back();
            let Some(last) = newest.filter(|last| lines.last().is_none_or(|(id, _)| *id != last.id())) else {
                continue;
            };
            if last.ancestors().nth(MAX_NESTING).is_some() {
                return Err(too_deep(line));
            }
            lines.push((last.id(), line));
        }
    }
    let parsed = ParsedHtml { document: parser.finish(), warnings, lines };
    let mut leaves = parsed.document.tree.nodes().filter(|node| !node.has_children());
    match leaves
        .find(|node| node.ancestors().nth(MAX_NESTING).is_some())
        .and_then(|node| ElementRef::wrap(node.parent()?))
    {
        Some(deepest) => Err(too_deep(parsed.line_of(deepest))),
        None => Ok(parsed),
    }
}

/// `source` with each tag cut to [`MAX_ATTRIBUTES`] and its lines as they were, and a warning for each cut.
fn without_surplus_attributes(source: &str) -> (Cow<'_, str>, Vec<String>) {
    let (mut kept, mut warnings) = (String::new(), Vec::new());
    let (mut at, mut copied, mut line) = (0, 0, 1);
    while let Some(next) = source[at..].find('<') {
        at += next + 1;
        let rest = &source[at..];
        if rest.starts_with("!--") {
            at += rest.find("-->").unwrap_or(rest.len());
        } else if rest.strip_prefix('/').unwrap_or(rest).starts_with(|c: char| c.is_ascii_alphabetic()) {
            let (surplus, end) = measure_tag(rest);
            if let Some(surplus) = surplus {
                line += source[copied..at].matches('\n').count();
                warnings.push(format!("line {line}: {}", too_many_attributes()));
                line += rest[..end].matches('\n').count();
                kept.push_str(&source[copied..at + surplus]);
                kept.extend(rest[surplus..end].matches('\n'));
                copied = at + end;
            }
            let name = &rest[..rest.find(ends_name).unwrap_or(rest.len())];
            at += end;
            if RAW_TEXT.iter().any(|raw| raw.eq_ignore_ascii_case(name)) {
                let closes = |&(close, _): &(usize, &str)| {
                    source[at + close + 2..].get(..name.len()).is_some_and(|it| it.eq_ignore_ascii_case(name))
                };
                at += source[at..].match_indices("</").find(closes).map_or(source.len() - at, |(close, _)| close);
            }
        }
    }
    (if warnings.is_empty() { source.into() } else { (kept + &source[copied..]).into() }, warnings)
}

/// Where the first attribute past the limit starts, and where the `>` is, in what follows a tag's `<`.
fn measure_tag(tag: &str) -> (Option<usize>, usize) {
    fn after(text: &str, ends: impl Fn(char) -> bool) -> &str {
        &text[text.find(ends).unwrap_or(text.len())..]
    }
    let is_not_space = |c: char| !c.is_ascii_whitespace();
    let (mut rest, mut surplus) = (after(&tag[1..], ends_name), None);
    for count in 0.. {
        rest = after(rest, |c| is_not_space(c) && c != '/');
        let Some(first) = rest.chars().next().filter(|&c| c != '>') else { break };
        if count == MAX_ATTRIBUTES {
            surplus = Some(tag.len() - rest.len());
        }
        rest = after(after(&rest[first.len_utf8()..], |c| ends_name(c) || c == '='), is_not_space);
        if let Some(value) = rest.strip_prefix('=').map(|value| after(value, is_not_space)) {
            rest = match value.chars().next() {
                Some(quote @ ('"' | '\'')) => value[1..].split_once(quote).map_or("", |(_, rest)| rest),
                _ => after(value, |c| !is_not_space(c) || c == '>'),
            };
        }
    }
    (surplus, tag.len() - rest.len())
}

fn ends_name(c: char) -> bool {
    c.is_ascii_whitespace() || c == '/' || c == '>'
}
