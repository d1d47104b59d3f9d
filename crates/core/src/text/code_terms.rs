//! Names and operators that word segmentation would take apart or drop.

const OPERATOR_BYTES: &[u8] = b"!#$%&*+-./:<=>?@^|~";
/// Operators that are also prose or Markdown. They count only as code.
const PUNCTUATION: [&str; 12] = ["...", "..", "--", "---", "**", "##", "###", "$$", "://", "?!", "!!", "??"];
const LONGEST_TYPE_ARGUMENT: usize = 24;

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

fn run_end(bytes: &[u8], start: usize, accepts: impl Fn(u8) -> bool) -> usize {
    start + bytes[start..].iter().take_while(|&&byte| accepts(byte)).count()
}

/// Calls `found` with each compound name (`os.path.join`, `check_call`, `Rc<T>`, `C++`, `--release`, `'static`) and
/// each operator (`..=`) of `text`. With `lone_symbols`, so does a symbol that stands by itself, such as `?`.
pub(crate) fn scan(text: &str, lone_symbols: bool, found: &mut dyn FnMut(&str)) {
    let bytes = text.as_bytes();
    let is_gap = |at: Option<usize>| at.and_then(|at| bytes.get(at)).is_none_or(u8::is_ascii_whitespace);
    let mut at = 0;
    while let Some(&byte) = bytes.get(at) {
        if is_name_byte(byte) {
            at = scan_name(text, at, found);
        } else if OPERATOR_BYTES.contains(&byte) {
            let end = run_end(bytes, at, |byte| OPERATOR_BYTES.contains(&byte));
            let operator = &text[at..end];
            let is_lone = lone_symbols && is_gap(at.checked_sub(1)) && is_gap(Some(end));
            if operator.len() <= 3 && (is_lone || (operator.len() > 1 && !PUNCTUATION.contains(&operator))) {
                found(operator);
            }
            at = end;
        } else {
            at += 1;
        }
    }
}

/// Reports the compounds of the name that starts at `start`, and returns where to go on.
fn scan_name(text: &str, start: usize, found: &mut dyn FnMut(&str)) -> usize {
    let bytes = text.as_bytes();
    let (mut link, mut links) = (start, 1);
    let mut previous_link = start;
    let end = loop {
        let end = run_end(bytes, link, is_name_byte);
        if text[link..end].contains('_') && text[link..end].bytes().any(|byte| byte != b'_') {
            found(&text[link..end]);
        }
        let joint = ["::", ".", "-"].into_iter().find(|joint| text[end..].starts_with(joint)).map_or(0, str::len);
        if joint == 0 || !bytes.get(end + joint).is_some_and(|&byte| is_name_byte(byte)) {
            break end;
        }
        (previous_link, link, links) = (link, end + joint, links + 1);
    };
    // Word segmentation keeps a decimal number whole already.
    if links > 1 && text[start..end].bytes().any(|byte| byte.is_ascii_alphabetic()) {
        found(&text[start..end]);
        if links > 2 {
            found(&text[previous_link..end]);
        }
    }
    let (before, after) = (&text[..start], &text[end..]);
    let opens_word = |prefix: &str| before.strip_suffix(prefix).is_some_and(|s| !s.ends_with(char::is_alphanumeric));
    if opens_word("--") {
        found(&text[start - 2..end]);
    } else if opens_word("@") || (opens_word("'") && !after.starts_with('\'')) {
        found(&text[start - 1..end]);
    }
    let suffix = suffix_length(after, end - link);
    if suffix > 0 {
        found(&text[link..end + suffix]);
    }
    // A type argument is a name in its turn, so only the other suffixes are stepped over.
    if after.starts_with('<') { end } else { end + suffix }
}

/// The length of what makes another name of the one before `after`: `++`, `#`, a macro's `!` or a type argument.
fn suffix_length(after: &str, name_length: usize) -> usize {
    match after.as_bytes() {
        [b'+', b'+', ..] if name_length <= 5 => 2,
        [b'#', ..] if name_length == 1 => 1,
        [b'!', rest @ ..] if rest.first() != Some(&b'=') => 1,
        [b'<', rest @ ..] => {
            let argument = run_end(rest, 0, is_name_byte);
            let closes = rest.get(argument) == Some(&b'>') && (1..=LONGEST_TYPE_ARGUMENT).contains(&argument);
            if closes { argument + 2 } else { 0 }
        }
        _ => 0,
    }
}

/// The pieces of `camelCase` or `HTTPServer`. A plain word, or a plural such as `GPUs`, has none.
pub(crate) fn case_parts(word: &str) -> Vec<&str> {
    let bytes = word.as_bytes();
    let mut parts = Vec::new();
    let mut start = 0;
    for at in (1..bytes.len()).filter(|&at| bytes[at].is_ascii_uppercase()) {
        let ends_acronym =
            bytes[at - 1].is_ascii_uppercase() && run_end(bytes, at + 1, |b| b.is_ascii_lowercase()) > at + 2;
        if bytes[at - 1].is_ascii_lowercase() || ends_acronym {
            parts.push(&word[start..at]);
            start = at;
        }
    }
    if start > 0 {
        parts.push(&word[start..]);
    }
    parts
}
