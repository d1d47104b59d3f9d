//! Writes the sources of a prompt, each in a tag that its text cannot close or imitate.

use std::ops::Range;

use askbook_protocol::{Block, Figure, Problem, Reference, Scope, ScopeKind, one_line, shorten};

use crate::citations::escape_citations;
use crate::text::{chars, fill, starts_like};
use crate::{Ask, Source};

const MAX_LABEL_CHARS: usize = 80;
const MAX_PICTURES: usize = 3;
const MAX_PICTURE_CHARS: usize = 40;
/// Our own tag, and those with which chat templates start a turn or a thought.
const RESERVED_TAGS: &str =
    "source start_of_turn end_of_turn think thought reasoning seed: mm:think channel| im_ <sys>";

/// How a source is cited.
pub(super) struct CitationFormat(String);

impl CitationFormat {
    pub fn new(template: Option<&str>) -> Result<Self, Problem> {
        let template = template.map(str::trim).filter(|&it| it != "[n]").unwrap_or("[{n}]");
        let names_source = template.contains("{n}") || template.contains("{chunkId}");
        let known = |name: &str| ["n", "chunkId", "title", "section"].contains(&name).then(String::new);
        let literal = fill(template, &known);
        let has_unknown = literal.split('{').skip(1).any(|rest| {
            rest.split_once('}').is_some_and(|(name, _)| !name.is_empty() && name.chars().all(char::is_alphanumeric))
        });
        if names_source && !has_unknown && !literal.trim().is_empty() && !literal.contains(['"', '\n']) {
            return Ok(Self(template.into()));
        }
        let message = "citationFormat must be \"[n]\" or a one-line template such as \"[doc:{title}#{chunkId}]\", \
                       without double quotes. It needs {n} or {chunkId}, and may also use {title} and {section}.";
        Err(Problem::new("invalid_option", message))
    }

    pub fn marker(&self, source: &Source) -> String {
        fill(&self.0, &|name| match name {
            "n" => Some(source.number.to_string()),
            "chunkId" => Some(label(&source.chunk_id, usize::MAX)),
            "title" => Some(label(&source.title, MAX_LABEL_CHARS)),
            "section" => Some(label(&source.section, MAX_LABEL_CHARS)),
            _ => None,
        })
    }
}

/// A source as a prompt has it.
pub(super) struct Tagged {
    cite: String,
    labels: String,
    text: String,
    /// The same without the header, fence or lead-in that another passage has.
    without_opening: String,
    opening_chars: usize,
}

impl Tagged {
    /// `breaks_off` says that the model will not see the list or code that its text leads into.
    pub fn new(ask: &Ask, source: &Source, breaks_off: bool) -> Self {
        let blocks = ask.blocks(source);
        let opening = blocks.first().map_or("", |(_, block)| &block.opening);
        Self {
            cite: if ask.no_citations { String::new() } else { attribute("cite", &source.marker) },
            labels: labels(ask, source) + &attribute("part", if breaks_off { "continues in the book" } else { "" }),
            text: source_text(&source.text, &blocks, opening),
            without_opening: source_text(&source.text, &blocks, ""),
            opening_chars: chars(opening),
        }
    }

    pub fn whole(&self) -> String {
        tag(&(self.cite.clone() + &self.labels), &self.text)
    }

    /// In at most `room` characters, or `None` if none of its text would fit.
    pub fn within(&self, room: usize) -> Option<String> {
        let whole = self.whole();
        if chars(&whole) <= room {
            return Some(whole);
        }
        let labelled = self.cite.clone() + &self.labels;
        let attributes = if chars(&labelled) * 2 < room { &labelled } else { &self.cite };
        let room = room.checked_sub(chars(&tag(attributes, ""))).filter(|&room| room > 1)?;
        let text = if self.opening_chars * 2 < room { &self.text } else { &self.without_opening };
        Some(tag(attributes, &shorten(text, room)))
    }
}

/// `text` after its `opening`, with tags around its tabs and asides, since a label alone does not say where they end.
fn source_text(text: &str, blocks: &[(Range<usize>, Block)], mut opening: &str) -> String {
    let names = |scope: &Scope| if scope.kind == ScopeKind::Tab { ("tab", "label") } else { ("aside", "title") };
    let mut parts = Vec::new();
    let mut open: &[Scope] = &[];
    let is_label = |(bytes, block): &(Range<usize>, Block)| block.is_label(&text[bytes.clone()]);
    let end = [(text.len()..text.len(), Block::default())];
    for run in blocks.chunk_by(|a, b| a.1.scopes == b.1.scopes && !is_label(a) && !is_label(b)).chain([&end[..]]) {
        let ((first, Block { scopes, .. }), (last, Block { closing, .. })) = (&run[0], &run[run.len() - 1]);
        let continued = &scopes[..scopes.len() - usize::from(is_label(&run[0]))];
        let kept = open.iter().zip(continued).take_while(|(a, b)| a == b).count();
        parts.extend(open[kept..].iter().rev().map(|scope| format!("</{}>", names(scope).0)));
        for scope in &scopes[kept..] {
            let (name, key) = names(scope);
            parts.push(format!("<{name}{}>", attribute(key, &label(&scope.label, usize::MAX))));
        }
        if !is_label(&run[0]) && first.start < last.end {
            let words = [opening, &text[first.start..last.end], closing].concat();
            parts.push(escape_tags(&escape_citations(words.trim())));
        }
        (open, opening) = (scopes, "");
    }
    parts.join("\n")
}

/// A stored passage, with one attribute before its labels.
pub(super) fn stored(reference: &Reference, (name, value): (&str, &str)) -> String {
    let Reference { source_name, section, opening, full_text, .. } = reference;
    let labels = [("title", source_name), ("section", section)]
        .map(|(name, text)| attribute(name, &label(text, MAX_LABEL_CHARS)));
    tag(&(attribute(name, value) + &labels.concat()), &escape_tags(&escape_citations(&format!("{opening}{full_text}"))))
}

pub(super) fn tag(attributes: &str, text: &str) -> String {
    format!("<source{attributes}>\n{text}\n</source>\n\n")
}

fn attribute(name: &str, value: &str) -> String {
    if value.is_empty() { String::new() } else { format!(" {name}=\"{value}\"") }
}

fn labels(ask: &Ask, source: &Source) -> String {
    let unless_title = |name: &str| if name == source.title { String::new() } else { label(name, MAX_LABEL_CHARS) };
    let chapter = source.hit.map_or("", |at| &ask.hits[at].passage.chapter);
    attribute("kind", if source.hit.is_none() { "selection" } else { "" })
        + &attribute("chapter", &unless_title(chapter))
        + &attribute("title", &label(&source.title, MAX_LABEL_CHARS))
        + &attribute("section", &unless_title(&source.section))
        + &attribute("pictures", &pictures(source.hit.map_or(&[], |at| &ask.hits[at].passage.figures)))
}

/// A caption alone does not tell the model that there is a picture, or that it need not describe it.
fn pictures(figures: &[Figure]) -> String {
    let names = figures.iter().map(|it| if it.caption.is_empty() { &it.alt } else { &it.caption });
    let names: Vec<_> = names
        .map(|name| if name.is_empty() { "unnamed".into() } else { label(name, MAX_PICTURE_CHARS) })
        .take(MAX_PICTURES)
        .collect();
    if names.is_empty() { String::new() } else { names.join("; ") + " (name one, and the reader sees it)" }
}

/// Makes a title fit for an attribute or a marker, neither of which it can then end.
pub(super) fn label(text: &str, limit: usize) -> String {
    let harmless = |character| match character {
        '"' => '\'',
        '\\' => '/',
        '<' | '[' => '(',
        '>' | ']' => ')',
        other => other,
    };
    shorten(&one_line(text), limit).chars().map(harmless).collect()
}

/// Escapes whatever could end a source, start another, or be read as one of a model's control tokens.
pub(super) fn escape_tags(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for (at, character) in text.char_indices() {
        let rest = &text[at + character.len_utf8()..];
        match character {
            '<' | '＜' | '◁' if is_reserved(rest) => escaped.push_str("&lt;"),
            '[' if ["INST]", "SYSTEM_PROMPT]", "THINK]"]
                .iter()
                .any(|it| rest.trim_start_matches('/').starts_with(it)) =>
            {
                escaped.push_str("&#91;");
            }
            // These enclose ChatGPT's citations.
            '\u{e200}'..='\u{e202}' => {}
            _ => escaped.push(character),
        }
    }
    escaped
}

fn is_reserved(after_bracket: &str) -> bool {
    let invisible = |it: char| matches!(it, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}');
    let visible = after_bracket.chars().take(64).filter(|&it| !invisible(it));
    let name: String = visible.skip_while(|&it| it == '/' || it.is_whitespace()).collect();
    let control_token = name.strip_prefix(['|', '｜']).is_some_and(|rest| rest.starts_with(char::is_alphabetic));
    control_token || name.starts_with("s>") || RESERVED_TAGS.split(' ').any(|tag| starts_like(&name, tag))
}
