//! Tells a citation that touches a word, as in `hours[1],`, from a subscript, as in `items[1]`.

use askbook_core::{is_among, is_unspaced};

use super::lookahead::{Lookahead, Lookbehind, Peek};
use crate::Source;

/// What programmers call a list. These are taken for code unless the cited source has them as prose.
const LIST_NAMES: &str = "arg args argv arr array buf buffer bytes chars cols data dict items list lst map mat matrix \
                          nums parts result results row rows str tuple val vals values vec vector";

/// Whether plain brackets between `behind` and `after` are a citation. `cited` are the texts that they would cite.
pub(super) fn is_citation<'a>(
    behind: &Lookbehind,
    after: Lookahead,
    sources: &[Source],
    cited: impl Iterator<Item = &'a str> + Clone,
) -> Peek<bool> {
    let line = behind.line;
    let (before, word) = line.split_at(line.trim_end_matches(is_name).len());
    if word.bytes().all(|byte| byte.is_ascii_digit()) {
        return Ok(!word.is_empty() || !ends_in_code(line));
    }
    if !word.is_ascii() {
        return Ok(!word.contains('_'));
    }
    let is_cited = |words: &str| cited.clone().any(|text| text.contains(words));
    // A passage's own text has no sources to be checked against, and is full of code.
    let is_code = sources.is_empty()
        || word.len() < 2
        || word.contains('_')
        || before.ends_with(['.', ':', '$'])
        || (is_among(LIST_NAMES, word) && !is_cited(word))
        || sources.iter().any(|source| is_code_in(&source.text, word));
    if is_code {
        return Ok(false);
    }
    let after = past_further_markers(after)?;
    let next = after.first()?;
    // These scripts put no space before a citation, whatever comes first.
    if before.trim_end().ends_with(is_unspaced) || next.is_some_and(|it| is_unspaced(it) || "。，、；".contains(it))
    {
        return Ok(true);
    }
    if behind.spaced {
        return Ok(false);
    }
    Ok(match next {
        Some('.') => !after.skip(1).first()?.is_some_and(is_name),
        // In mid-clause, it takes the source's own phrase.
        Some(' ') => before.trim_end().rfind(' ').is_some_and(|space| is_cited(&line[space + 1..])),
        next => next.is_none_or(|it| "\n!?,;:،۔।*".contains(it)),
    })
}

/// Whether `[1:12]` here is a slice, a ratio or a time. As a citation it ends a clause, in a book that has no slices.
pub(super) fn is_slice(behind: &Lookbehind, after: Lookahead, sources: &[Source]) -> Peek<bool> {
    let starts_slice = |inside: &str| inside.trim_start_matches(|it: char| it.is_ascii_digit()).starts_with(':');
    let has_slices = sources.iter().any(|source| source.text.split('[').skip(1).any(starts_slice));
    let before = behind.line.trim_end();
    if has_slices || behind.line.ends_with(is_name) || before.is_empty() || before.ends_with([',', ':']) {
        return Ok(true);
    }
    let follows_sentence = before.ends_with(['.', '!', '?', '。']);
    Ok(!follows_sentence && after.first()?.is_some_and(|it| !"\n.,;![。，".contains(it)))
}

/// Whether it can be part of a variable's name. Scripts without spaces would make one name of a whole clause.
fn is_name(character: char) -> bool {
    (character.is_alphanumeric() && !is_unspaced(character)) || character == '_'
}

/// Whether a bracket after `line` continues an expression, as in `f(x)[1]`, `f([1])`, `x = [1]` or `vec![1]`.
fn ends_in_code(line: &str) -> bool {
    let call = match line.strip_suffix(')') {
        Some(inside) => inside.rsplit_once('(').map(|(callee, _)| callee),
        None => line.strip_suffix('('),
    };
    call.is_some_and(|callee| callee.ends_with(|c: char| c.is_ascii() && is_name(c)))
        || line.ends_with([']', '[', '&', '#'])
        || line.ends_with("vec!")
        || line.trim_end().ends_with('=')
}

fn is_code_in(text: &str, word: &str) -> bool {
    text.split(word).skip(1).any(|after| after.starts_with(['[', '`', '(', '=']) || after.starts_with(" ="))
}

fn past_further_markers(mut ahead: Lookahead) -> Peek<Lookahead> {
    while ahead.starts_with("[")?
        && let Some(end) = ahead.find("]", 4)?
    {
        ahead = ahead.skip(end + 1);
    }
    Ok(ahead)
}
