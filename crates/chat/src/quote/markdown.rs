//! Writes an excerpt as a Markdown block quote, in which the book's text can be neither a link, HTML nor a citation.

use askbook_core::bullet_length;
use askbook_protocol::{BlockKind, letters, one_line, shorten};
use askbook_text::export::fenced;

use super::blocks::QuotableBlock;
use super::excerpt::{Part, WHOLE_BLOCK_CHARS};
use crate::citations::{code_span, inline_maths};
use crate::text::run_length;

/// Text without sentence marks can make one unit of a whole passage.
const MAX_UNIT_CHARS: usize = 700;

/// The block quote, split where its citation goes: after the last words that are not code, maths or a table.
/// `seen` is the letters of what was quoted before it.
pub(super) fn block_quote(text: &str, heading: &str, parts: &[Part], seen: &str) -> (String, String) {
    let in_words = |part: &Part| matches!(part.block.kind, BlockKind::Prose | BlockKind::List | BlockKind::Heading);
    let words = parts.iter().rposition(in_words);
    let (mut before, mut after) = (String::new(), String::new());
    if !heading.trim().is_empty() {
        before = format!("> {}\n>\n", bold(heading));
    }
    for (at, part) in parts.iter().enumerate() {
        let quote = if words.is_some_and(|words| at > words) { &mut after } else { &mut before };
        quote.push_str(if at == 0 { "> " } else { "\n>\n> " });
        if at > 0 && part.block.scopes != parts[at - 1].block.scopes {
            quote.push_str(&format!("{}\n>\n> ", bold(&part.block.labels())));
        }
        quote.push_str(&markdown(text, part, seen).replace('\n', "\n> "));
    }
    before.push_str(if words.is_some() { " " } else { "\n>\n> " });
    (before, after)
}

fn bold(label: &str) -> String {
    format!("**{}**", escape(&shorten(&one_line(label), MAX_UNIT_CHARS)))
}

fn markdown(text: &str, part: &Part, seen: &str) -> String {
    let whole = &text[part.bytes()];
    let QuotableBlock { kind, head, line_start, language, is_cut, .. } = part.block;
    let mut units: Vec<_> = part.units().iter().map(|unit| text[unit.bytes.clone()].to_owned()).collect();
    if part.units.start == 0 {
        units[0].insert_str(0, line_start);
    }
    let is_said = seen.trim_end().ends_with(&letters(head));
    let under_head = |body: String| if is_said { body } else { format!("{}\n\n{body}", paragraph(head)) };
    match kind {
        BlockKind::Prose | BlockKind::Heading => paragraph(whole),
        BlockKind::List => {
            let indent = |item: &str| run_length(item, ' ');
            let margin = indent(&units[0]);
            for item in &mut units {
                let (bullet, words) = item.split_at(bullet_length(item).unwrap_or(0));
                *item = format!("{}{}", &bullet[margin.min(indent(bullet))..], paragraph(words));
            }
            under_head(units.join("\n"))
        }
        BlockKind::Table => {
            let row = |row: &str| escape(&shorten(&one_line(row), MAX_UNIT_CHARS));
            let first = if head.is_empty() { &units[0] } else { head };
            let columns = first.replace("\\|", "").trim().trim_matches('|').split('|').count();
            let header = if head.is_empty() { format!("|{}", "  |".repeat(columns)) } else { row(head) };
            units.iter().fold(format!("{header}\n|{}", " --- |".repeat(columns)), |table, it| table + "\n" + &row(it))
        }
        BlockKind::Formula => {
            let formula = one_line(whole.trim_matches('$'));
            // A part of a formula is seldom valid TeX.
            let is_whole = whole.len() > 4 && whole.starts_with("$$") && whole.ends_with("$$");
            let is_valid = is_whole && !formula.contains('$') && is_inert(&formula);
            if is_valid { format!("$${formula}$$") } else { code("tex", whole) }
        }
        BlockKind::Code => {
            let start = if part.units.start > 0 || is_cut.0 { "…\n" } else { "" };
            let end = if part.units.end < part.block.units.len() { "\n…" } else { "" };
            // Few renderers show a title that is in the fence.
            under_head(code(language, &format!("{start}{}{end}", shorten(whole, WHOLE_BLOCK_CHARS))))
        }
    }
}

fn code(info: &str, code: &str) -> String {
    let language = info.split(|c: char| !c.is_ascii_alphanumeric() && !"+#-".contains(c)).next().unwrap_or_default();
    fenced(language, &code.replace('\r', ""))
}

/// One line of prose, which must not start a heading, quote or list of its own.
fn paragraph(words: &str) -> String {
    let line = one_line(words);
    let mut line = escape(&shorten(line.trim_start_matches("> "), MAX_UNIT_CHARS));
    let digits = line.len() - line.trim_start_matches(|c: char| c.is_ascii_digit()).len();
    let starts_block = match digits {
        0 => line.starts_with(['#', '>', '-', '+', '=']),
        _ => line[digits..].starts_with(['.', ')']) && line[digits + 1..].chars().next().is_none_or(|it| it == ' '),
    };
    if starts_block {
        line.insert(digits, '\\');
    }
    line
}

/// Whether a formula would be harmless in a renderer that reads it as Markdown.
fn is_inert(formula: &str) -> bool {
    let has_tag =
        formula.split('<').skip(1).any(|rest| opens_tag(rest) && (rest.contains('>') || rest.starts_with(['!', '?'])));
    !has_tag && !formula.contains("](") && !formula.contains('`')
}

fn opens_tag(after_bracket: &str) -> bool {
    after_bracket.starts_with(|c: char| c.is_ascii_alphanumeric() || "/!?".contains(c))
}

/// Escapes only what would change meaning, so that the text also reads well unrendered. Code spans and formulas stay.
fn escape(line: &str) -> String {
    let mut escaped = String::new();
    let mut at = 0;
    while let Some(first) = line[at..].chars().next() {
        let (before, here) = line.split_at(at);
        let after = &here[first.len_utf8()..];
        let verbatim = match first {
            '`' if !before.ends_with('`') => code_span(here),
            '$' if !before.ends_with('$') => inline_maths(here).filter(|&length| is_inert(&here[..length])),
            '\\' if after.starts_with('|') => Some(2),
            _ => None,
        };
        let special = match first {
            '\\' | '`' | '$' | '*' | '~' => true,
            '_' => !(before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric)),
            '<' => opens_tag(after),
            '&' => after.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '#').starts_with(';'),
            // Escaping the opening bracket instead would write TeX's `\[`.
            ']' => {
                let inside = before.rsplit('[').next().unwrap_or_default();
                after.starts_with(['(', '[', ':']) || inside.contains(|c: char| c.is_numeric() || c == '^')
            }
            _ => false,
        };
        if special && verbatim.is_none() {
            escaped.push('\\');
        }
        let length = verbatim.unwrap_or(first.len_utf8());
        escaped.push_str(&here[..length]);
        at += length;
    }
    escaped
}
