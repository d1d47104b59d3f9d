//! Reads the strings that Python or JavaScript gives to a setting, without running it.

use crate::read::front_matter::FrontMatter;
use crate::read::javascript::string_or_comment_length;

/// Words that may stand in a plain list, or in its type.
const PLAIN_WORDS: &[&str] = &["append", "extend", "insert", "push", "list", "List", "str", "string", "as", "const"];

/// The strings of each of `keys`, and whether any value is computed. Both sides of a condition count.
pub fn settings(code: &str, is_python: bool, keys: &[&str]) -> (FrontMatter, bool) {
    let (mut found, mut is_computed) = (FrontMatter::default(), false);
    let tokens = tokens(code, is_python);
    let mut at = 0;
    while let [name, rest @ ..] = &tokens[at..] {
        at += 1;
        let key = string(name).unwrap_or(name);
        if !keys.contains(&key) || !matches!(rest.first(), Some(&("=" | "+" | ":" | "."))) {
            continue;
        }
        // For each open bracket, whether it lies in a call such as `join('a', 'b')`, whose strings are only parts.
        let mut in_call = Vec::new();
        for (offset, &token) in rest.iter().enumerate() {
            let (before, after) = (tokens[at - 1], rest.get(offset + 1).copied().unwrap_or(";"));
            let is_inside_call = in_call.last() == Some(&true);
            let is_code = |word: &str| word.starts_with(is_in_word) && word != key && !PLAIN_WORDS.contains(&word);
            match token {
                "[" | "(" | "{" => in_call.push(is_inside_call || is_code(before)),
                "]" | ")" | "}" if in_call.pop().is_none() => break,
                "," | ";" | "\n" if in_call.is_empty() => break,
                _ => {}
            }
            let stands_alone = ["[", "(", ",", ":", "="].contains(&before) && "]),;}\n".contains(after);
            match string(token) {
                Some(text) if stands_alone && !is_inside_call && !text.contains("${") => found.add(key, text),
                text => is_computed |= text.is_some() || is_code(token),
            }
            at += 1;
        }
    }
    (found, is_computed)
}

/// Strings, words and marks, and the line ends that may end a statement.
fn tokens(mut code: &str, is_python: bool) -> Vec<&str> {
    let mut tokens: Vec<&str> = Vec::new();
    while let Some(first) = code.chars().next() {
        let length = match first {
            '#' if is_python => code.find('\n').or(Some(code.len())),
            '/' | '`' if is_python => None,
            _ if is_in_word(first) => code.find(|c| !is_in_word(c)).or(Some(code.len())),
            _ => string_or_comment_length(code.as_bytes(), 0),
        };
        let (token, rest) = code.split_at(length.unwrap_or(first.len_utf8()));
        let carries_on = tokens.last().is_some_and(|last| "[(,:=+?".contains(last))
            || (first == '\n' && rest.trim_start_matches([' ', '\t']).starts_with(['?', ':']));
        let is_skipped = match first {
            '\n' => carries_on || tokens.last() == Some(&"\n"),
            '#' => is_python,
            '/' => token.len() > 1,
            // The prefix of a raw or Unicode string.
            'r' | 'u' => token.len() == 1 && rest.starts_with(['"', '\'']),
            _ => first.is_whitespace() || first == '\\',
        };
        if !is_skipped {
            tokens.push(token);
        }
        code = rest;
    }
    tokens
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn string(token: &str) -> Option<&str> {
    let quotes = ['"', '\'', '`'];
    token.strip_prefix(quotes)?.strip_suffix(quotes)
}
