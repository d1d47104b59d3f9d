//! Works out which branch of a JSX expression a page shows. Under a condition that only a program can judge, none does.

use super::tag::Tag;
use crate::read::javascript::{Scope, string_or_comment_length};

/// Each costs a scan of the rest of the expression.
const MAX_OPERATORS: usize = 32;

/// What is left of an expression.
pub struct Shown<'a> {
    /// Empty if it shows nothing.
    pub code: &'a str,
    pub hides_some: bool,
}

impl<'a> Shown<'a> {
    pub fn whole(code: &'a str) -> Self {
        Self { code, hides_some: false }
    }
}

pub fn shown<'a>(whole: &'a str, scope: &Scope) -> Shown<'a> {
    let mut shown = Shown::whole(whole);
    for _ in 0..MAX_OPERATORS {
        let code = without_brackets(shown.code);
        let operators = operators(code);
        let outermost = |wanted: &str| operators.iter().find(|it| it.depth == 0 && it.sign == wanted).map(|it| it.at);
        let branch = if let Some(at) = outermost("?") {
            let colon = matching_colon(&operators).unwrap_or(code.len() - 1);
            truth(&code[..at], scope)
                .and_then(|holds| if holds { code.get(at + 1..colon) } else { code.get(colon + 1..) })
        } else if let Some(at) = outermost("||").or(outermost("??")) {
            truth(&code[..at], scope).map(|holds| if holds { &code[..at] } else { &code[at + 2..] })
        } else if let Some(at) = outermost("&&") {
            truth(&code[..at], scope).map(|holds| if holds { &code[at + 2..] } else { "" })
        } else if operators.iter().any(|it| it.sign != ":") {
            // The condition is inside a function.
            None
        } else {
            return shown;
        };
        shown = Shown { code: without_brackets(branch.unwrap_or_default()), hides_some: true };
    }
    Shown { code: "", hides_some: true }
}

/// `None` if only running the code would tell.
fn truth(condition: &str, scope: &Scope) -> Option<bool> {
    let condition = without_brackets(condition);
    let value = |code: &str| {
        let name = code.trim();
        let is_unset = ["props.", "frontMatter."].iter().filter_map(|start| name.strip_prefix(start)).any(|key| {
            let is_known = |known: &String| known.strip_prefix(name).is_some_and(|rest| rest.starts_with('.'));
            key.chars().all(|c| c.is_alphanumeric() || c == '_') && !scope.values.keys().any(is_known)
        });
        scope.evaluate(name).or((is_unset || matches!(name, "null" | "undefined")).then(String::new))
    };
    for (sign, is_equal) in [("!=", false), ("==", true)] {
        if let Some((left, right)) = condition.split_once(sign) {
            return Some((value(left)? == value(right.trim_start_matches('='))?) == is_equal);
        }
    }
    let name = condition.trim_start_matches('!');
    let is_negated = (condition.len() - name.len()) % 2 == 1;
    Some(matches!(value(name)?.as_str(), "" | "0" | "false") == is_negated)
}

struct Operator {
    sign: &'static str,
    at: usize,
    /// How many brackets are around it.
    depth: usize,
}

/// The conditional operators outside strings, comments and JSX.
fn operators(code: &str) -> Vec<Operator> {
    let (bytes, mut found) = (code.as_bytes(), Vec::new());
    let (mut at, mut depth, mut has_tags) = (0, 0_usize, true);
    while at < bytes.len() {
        let starts_word = at == 0 || !bytes[at - 1].is_ascii_alphanumeric();
        let signs = ["?.", "??", "&&", "||", "?", ":", "if (", "if(", "case "].into_iter();
        let sign =
            signs.filter(|sign| starts_word || sign.len() < 3).find(|sign| bytes[at..].starts_with(sign.as_bytes()));
        found.extend(sign.filter(|&sign| sign != "?.").map(|sign| Operator { sign, at, depth }));
        let mut length = sign.map(|sign| sign.trim_end_matches('(').len());
        match bytes[at] {
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            b'<' if has_tags && starts_word && Tag::parse(&code[at..], 0).is_ok() => {
                length = element_length(&code[at..]);
                // Looking again for an end that is missing would take quadratic time.
                has_tags = length.is_some();
            }
            _ => {}
        }
        at += length.or_else(|| string_or_comment_length(bytes, at)).unwrap_or(1);
    }
    found
}

/// The length of the element that `code` starts with, with its content.
fn element_length(code: &str) -> Option<usize> {
    let (mut at, mut depth) = (0, 0_usize);
    loop {
        at += code[at..].find('<')?;
        let Ok(tag) = Tag::parse(&code[at..], 0) else {
            at += 1;
            continue;
        };
        at += tag.length;
        depth = if tag.is_closing { depth.saturating_sub(1) } else { depth + usize::from(!tag.self_closing) };
        if depth == 0 {
            return Some(at);
        }
    }
}

/// Where the `:` of the first outermost `?` is.
fn matching_colon(operators: &[Operator]) -> Option<usize> {
    let mut open = 0;
    let closes = |it: &&Operator| {
        open += i32::from(it.sign == "?") - i32::from(it.sign == ":");
        open == 0 && it.sign == ":"
    };
    operators.iter().filter(|it| it.depth == 0).find(closes).map(|it| it.at)
}

/// `code` without the brackets around all of it.
fn without_brackets(code: &str) -> &str {
    let code = code.trim();
    let inner = code.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    // Those of `(a) && (b)` are two pairs.
    inner.filter(|_| operators(code).iter().all(|it| it.depth > 0) && !code.starts_with("()")).map_or(code, str::trim)
}
