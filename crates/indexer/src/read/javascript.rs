//! Reads as much JavaScript as MDX needs: where an expression ends, literal values, imports and exports.

use std::collections::BTreeMap;

/// The names that a page's imports, exports, front matter and props define.
#[derive(Default, Clone)]
pub struct Scope {
    /// Names such as `version` or `props.name` whose value is known text.
    pub values: BTreeMap<String, String>,
    /// Imported names, with the file or package that each comes from.
    pub imports: BTreeMap<String, String>,
    /// The code of exported lists and objects.
    pub data: BTreeMap<String, String>,
}

/// The length of the string or comment that starts at `at`, if one does.
pub fn string_or_comment_length(code: &[u8], at: usize) -> Option<usize> {
    let rest = &code[at..];
    let before = at.checked_sub(1).map_or(b' ', |previous| code[previous]);
    match rest {
        [b'/', b'*', tail @ ..] => {
            Some(tail.windows(2).position(|pair| pair == b"*/").map_or(rest.len(), |end| end + 4))
        }
        // JSX text may hold an address or an apostrophe.
        [b'/', b'/', ..] if before != b':' => Some(rest.iter().position(|&byte| byte == b'\n').unwrap_or(rest.len())),
        [b'\'', ..] if before.is_ascii_alphanumeric() => None,
        _ if before == b'\\' => None,
        [quote @ (b'"' | b'\'' | b'`'), ..] => {
            let mut end = 1;
            loop {
                match *rest.get(end)? {
                    b'\\' => end += 2,
                    b'\n' if *quote != b'`' => return None,
                    byte if byte == *quote => return Some(end + 1),
                    _ => end += 1,
                }
            }
        }
        _ => None,
    }
}

/// The bytes of `code` that are outside strings and comments, with their offsets.
pub fn syntax_bytes(code: &str) -> impl Iterator<Item = (usize, u8)> {
    let (bytes, mut at) = (code.as_bytes(), 0);
    std::iter::from_fn(move || {
        while at < bytes.len() {
            match string_or_comment_length(bytes, at) {
                Some(length) => at += length,
                None => {
                    at += 1;
                    return Some((at - 1, bytes[at - 1]));
                }
            }
        }
        None
    })
}

/// What stands between the brace that `text` starts with and its partner.
pub fn braced(text: &str) -> Option<&str> {
    let mut depth = 0;
    for (at, byte) in syntax_bytes(text) {
        match byte {
            b'{' => depth += 1,
            b'}' if depth == 1 => return Some(&text[1..at]),
            b'}' => depth -= 1,
            _ => {}
        }
    }
    None
}

/// Whether `code` holds only comments and white space.
pub fn is_comment(code: &str) -> bool {
    let mut rest = code.trim_start();
    while rest.starts_with('/') {
        let Some(length) = string_or_comment_length(rest.as_bytes(), 0) else { return false };
        rest = rest[length..].trim_start();
    }
    rest.is_empty()
}

/// The value of the string that `code` starts with, and what follows it.
fn leading_string(code: &str) -> Option<(String, &str)> {
    if !code.starts_with(['"', '\'', '`']) {
        return None;
    }
    let length = string_or_comment_length(code.as_bytes(), 0)?;
    let mut value = String::new();
    let mut characters = code[1..length - 1].chars();
    while let Some(character) = characters.next() {
        value.push(match character {
            '\\' => match characters.next()? {
                'n' => '\n',
                't' => '\t',
                'u' => unicode_escape(&mut characters),
                escaped => escaped,
            },
            _ => character,
        });
    }
    Some((value, &code[length..]))
}

/// The character of a `\u00e9`, after its `u`.
fn unicode_escape(characters: &mut std::str::Chars) -> char {
    let digits: String = characters.take(4).collect();
    u32::from_str_radix(&digits, 16).ok().and_then(char::from_u32).unwrap_or(' ')
}

/// A string in some code.
pub struct StringLiteral {
    /// The nearest key before it.
    pub key: String,
    pub text: String,
    /// It is an item of a list.
    pub is_listed: bool,
}

/// The strings in `code` that are no keys, in order. Those before any key get `first_key`.
pub fn literals(code: &str, first_key: &str) -> Vec<StringLiteral> {
    let (mut found, mut key, mut brackets, mut gap_start) = (Vec::new(), first_key.to_owned(), Vec::new(), 0);
    for (at, byte) in syntax_bytes(code).chain([(code.len(), b',')]) {
        if !b"[]{}(),:".contains(&byte) {
            continue;
        }
        let mut gap = code[std::mem::replace(&mut gap_start, at + 1)..at].trim();
        while gap.starts_with('/')
            && let Some(comment) = string_or_comment_length(gap.as_bytes(), 0)
        {
            gap = gap[comment..].trim_start();
        }
        let text = leading_string(gap).map(|(text, _)| text);
        match text {
            _ if byte == b':' => key = text.as_deref().unwrap_or(gap).chars().take(40).collect(),
            Some(text) => {
                found.push(StringLiteral { key: key.clone(), text, is_listed: brackets.last() == Some(&b'[') })
            }
            None => {}
        }
        match byte {
            b'[' | b'{' | b'(' => brackets.push(byte),
            b']' | b'}' | b')' => drop(brackets.pop()),
            _ => {}
        }
    }
    found
}

/// The string that an object literal gives for `key`.
pub fn property(object: &str, key: &str) -> Option<String> {
    object.match_indices(key).find_map(|(at, _)| {
        let value = object[at + key.len()..].trim_start_matches(['"', '\'', ' ']).strip_prefix(':')?;
        Some(leading_string(value.trim_start())?.0)
    })
}

/// Whether `text` starts like an import or an export, and not like a sentence with that first word.
pub fn starts_statement(text: &str) -> bool {
    if let Some(rest) = text.strip_prefix("export ") {
        let mut words = rest.split_whitespace();
        return match words.next().unwrap_or_default() {
            "const" | "let" | "var" => words.take(2).any(|word| word.contains(['=', '{', '['])),
            "default" | "function" | "async" | "class" => {
                rest.lines().next().is_some_and(|line| line.contains(['(', '{', ';']))
            }
            word => word.starts_with(['{', '*']),
        };
    }
    text.strip_prefix("import ").is_some_and(|rest| import_parts(rest).is_some())
}

/// The names and the specifier of an import, given what follows the word `import`.
fn import_parts(rest: &str) -> Option<(&str, String)> {
    let is_clause = |c: char| c.is_alphanumeric() || c.is_whitespace() || "_$,{}*".contains(c);
    let (end, _) = rest.char_indices().take(2000).find(|&(_, c)| !is_clause(c))?;
    let clause = rest[..end].trim();
    let names = if clause.is_empty() { clause } else { clause.strip_suffix("from")? };
    let (specifier, after) = leading_string(&rest[end..])?;
    let after = after.lines().next().unwrap_or_default().trim();
    (after.is_empty() || after.starts_with([';', '/']) || after.starts_with("with")).then_some((names, specifier))
}

impl Scope {
    /// Notes what the statement at the start of `text` defines, and returns its length. `None` if it never ends.
    pub fn read_statement(&mut self, text: &str) -> Option<usize> {
        let length = statement_length(text)?;
        let statement = &text[..length];
        if let Some((names, specifier)) = statement.strip_prefix("import ").and_then(import_parts) {
            for name in names.split([',', '{', '}']).filter_map(|name| name.split_whitespace().next_back()) {
                self.imports.insert(name.into(), specifier.clone());
            }
        } else if let Some((declaration, value)) = statement.split_once('=')
            && let Some(name) = declaration.split_whitespace().nth(2)
        {
            match self.evaluate(value.trim().trim_end_matches(';')) {
                Some(value) => drop(self.values.insert(name.into(), value)),
                None => drop(self.imports.insert(name.into(), String::new())),
            }
            if value.trim_start().starts_with(['[', '{']) {
                self.data.insert(name.into(), value.into());
            }
        }
        Some(length)
    }

    /// The value of `code` if it is a string, a number, a truth value or a known name.
    pub fn evaluate(&self, code: &str) -> Option<String> {
        let code = code.trim();
        let is_number = code.starts_with(|c: char| c.is_ascii_digit()) && code.parse::<f64>().is_ok();
        if is_number || matches!(code, "true" | "false") {
            return Some(code.into());
        }
        match leading_string(code) {
            Some((value, "")) => Some(value),
            _ => self.values.get(code).cloned(),
        }
    }
}

/// A statement ends at the first line end outside brackets that neither side carries on from.
fn statement_length(text: &str) -> Option<usize> {
    let mut depth = 0_usize;
    for (at, byte) in syntax_bytes(text) {
        match byte {
            b'{' | b'(' | b'[' => depth += 1,
            b'}' | b')' | b']' => depth = depth.saturating_sub(1),
            b'\n' if depth == 0 => {
                let (before, after) = (&text[..at], &text[at + 1..]);
                let next_line = after.lines().next().unwrap_or_default();
                let is_open = before.trim_end().ends_with(['=', ',', '+', '?', ':']) || before.ends_with("=>");
                if next_line.trim().is_empty() || !(is_open || after.starts_with([' ', '\t'])) {
                    return Some(at);
                }
            }
            _ => {}
        }
    }
    (depth == 0).then_some(text.len())
}
