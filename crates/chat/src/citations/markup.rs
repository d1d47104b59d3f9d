//! Citation markup that models learnt in other products: ChatGPT's private-use sequences, and `<cite>` tags.

use super::lookahead::{Lookahead, Peek};
use super::marker::{Citable, Marker};

const SEQUENCE_OPENINGS: [&str; 2] = ["\u{e200}cite\u{e202}", "\u{e200}filecite\u{e202}"];
const SEQUENCE_SEPARATOR: char = '\u{e202}';
const SEQUENCE_END: &str = "\u{e201}";
const CITE_OPENING: &str = "<cite";
pub(super) const CITE_END: &str = "</cite>";
const MAX_MARKUP_BYTES: usize = 400;

/// Markup, none of which is shown. Its marker has no numbers unless it is plain which source is meant.
pub(super) enum Markup {
    /// It cites where it stands.
    Whole(Marker),
    /// It opens a claim, and cites at [`CITE_END`].
    Opening(Marker),
}

/// Reads the markup that starts here, if any does.
pub(super) fn markup(ahead: Lookahead, citable: Citable) -> Peek<Option<Markup>> {
    for opening in SEQUENCE_OPENINGS {
        if ahead.starts_with(opening)? {
            return sequence(ahead, opening.len(), citable).map(|marker| Some(Markup::Whole(marker)));
        }
    }
    if ahead.starts_with(CITE_OPENING)? { cite_tag(ahead, citable) } else { Ok(None) }
}

fn sequence(ahead: Lookahead, start: usize, citable: Citable) -> Peek<Marker> {
    let rest = ahead.skip(start);
    let Some(end) = rest.find(SEQUENCE_END, MAX_MARKUP_BYTES)? else {
        // It was cut short, so it ends with its last id.
        let ids = rest.run_of(|it| it.is_ascii_alphanumeric() || it == SEQUENCE_SEPARATOR, MAX_MARKUP_BYTES)?;
        return Ok(Marker { length: start + ids, numbers: Vec::new() });
    };
    let numbers = match citable.sources() {
        [only] => vec![only.number],
        // An id such as `turn0search0` counts the results of a tool that the model never had, and so is not read.
        _ => citable.numbers_in(rest.text[..end].split(SEQUENCE_SEPARATOR)),
    };
    Ok(Marker { length: start + end + SEQUENCE_END.len(), numbers })
}

fn cite_tag(ahead: Lookahead, citable: Citable) -> Peek<Option<Markup>> {
    let Some(end) = ahead.find(">", MAX_MARKUP_BYTES)? else { return Ok(None) };
    let (attributes, length) = (&ahead.text[CITE_OPENING.len()..end], end + 1);
    if !attributes.is_empty() && !attributes.starts_with(' ') {
        return Ok(None);
    }
    let value = attributes.split(['"', '\'']).nth(1).unwrap_or_default().trim_end_matches('\\');
    if value.contains(|it: char| it.is_ascii_digit()) {
        // In Claude's `index="1-2:4,3-1"`, each item is a document and then its sentences.
        let numbers = citable.numbers_in(value.split(',').filter_map(|item| item.split('-').next()));
        let kind = if attributes.ends_with('/') { Markup::Whole } else { Markup::Opening };
        return Ok(Some(kind(Marker { length, numbers })));
    }
    let Some(inside) = ahead.skip(length).find(CITE_END, MAX_MARKUP_BYTES)? else { return Ok(None) };
    let body = &ahead.text[length..][..inside];
    let numbers = citable.numbers_in([body]);
    if !numbers.is_empty() {
        return Ok(Some(Markup::Whole(Marker { length: length + inside + CITE_END.len(), numbers })));
    }
    // A book on HTML has the tag itself, and an answer about it says "<cite> and </cite>".
    let is_subject = body.starts_with([' ', ',']) || citable.sources().iter().any(|it| it.text.contains(CITE_OPENING));
    Ok((!is_subject).then_some(Markup::Opening(Marker { length, numbers })))
}
