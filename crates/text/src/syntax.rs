//! Colours code by the few things that most languages share. A grammar for each would outweigh the whole widget.

const KEYWORDS: &str = "and as async await bool break case catch class const continue def default do done elif else \
    enum except export extends false False fi finally float fn for from func function if impl import in int interface \
    is lambda let loop match mod mut namespace new nil None not null or package pass private pub public raise return \
    self static struct switch then this throw trait true True try type use using var void where while with yield";
const HASH_COMMENTS: &str =
    "bash cmake conf console dockerfile ini make perl py python r ruby sh shell toml yaml yml zsh";
const DASH_COMMENTS: &str = "haskell lua sql";
const PLAIN: &str = "log markdown md mermaid output plaintext text txt";

fn lists(words: &str, word: &str) -> bool {
    words.split(' ').any(|listed| listed == word)
}

/// Splits `code` into pieces, each with its CSS class, which is empty for plain text.
pub fn tokens<'c>(code: &'c str, language: &str) -> Vec<(&'static str, &'c str)> {
    let language = &language.to_ascii_lowercase();
    if language.is_empty() || lists(PLAIN, language) {
        return vec![("", code)];
    }
    let comment = [(HASH_COMMENTS, "#"), (DASH_COMMENTS, "--")].into_iter().find(|(names, _)| lists(names, language));
    let comment = comment.map_or("//", |(_, opener)| opener);
    let (mut pieces, mut at) = (Vec::new(), 0);
    while at < code.len() {
        // `https://` and `$#` open no comment.
        let may_comment = at == 0 || code[..at].ends_with(|c: char| c.is_whitespace() || c == ';');
        let (class, length) = token(&code[at..], comment, may_comment, lists("rs rust", language));
        pieces.push((class, &code[at..at + length]));
        at += length;
    }
    pieces
}

fn token(rest: &str, comment: &str, may_comment: bool, has_lifetimes: bool) -> (&'static str, usize) {
    let line = rest.split('\n').next().unwrap_or_default();
    if may_comment && rest.starts_with(comment) {
        return ("comment", line.len());
    }
    for (open, close, class) in [("/*", "*/", "comment"), ("<!--", "-->", "comment"), ("\"\"\"", "\"\"\"", "string")] {
        if let Some(body) = rest.strip_prefix(open)
            && (open != "/*" || comment != "#")
        {
            return (class, body.find(close).map_or(rest.len(), |end| open.len() + end + close.len()));
        }
    }
    if let Some(length) = string(line).filter(|&length| !(has_lifetimes && line.starts_with('\'') && length > 4)) {
        return ("string", length);
    }
    let is_number = rest.starts_with(|c: char| c.is_ascii_digit());
    let in_word = |c: char| super::is_word_char(c) || c == '_' || (is_number && c == '.');
    let (word, after) = rest.split_at(rest.find(|c| !in_word(c)).unwrap_or(rest.len()));
    match word {
        "" => ("", super::byte_offset(rest, 1)),
        _ if is_number => ("literal", word.len()),
        _ if lists(KEYWORDS, word) => ("keyword", word.len()),
        _ if after.starts_with('(') => ("call", word.len()),
        _ => ("", word.len()),
    }
}

/// The length of the quoted string that opens `line`.
fn string(line: &str) -> Option<usize> {
    let quote = line.bytes().next().filter(|b| b"\"'`".contains(b))?;
    let mut escaped = false;
    let close = line.bytes().skip(1).position(|b| {
        let closes = b == quote && !escaped;
        escaped = b == b'\\' && !escaped;
        closes
    });
    Some(close? + 2)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[track_caller]
    fn check(language: &str, code: &str, coloured: &[(&str, &str)]) {
        let found: Vec<_> = tokens(code, language).into_iter().filter(|(class, _)| !class.is_empty()).collect();
        assert_eq!(found, coloured);
    }

    #[test]
    fn comments_follow_the_language() {
        check("Python", "x = 7 // 2  # half", &[("literal", "7"), ("literal", "2"), ("comment", "# half")]);
        check("c", "#include x // y\nf()", &[("comment", "// y"), ("call", "f")]);
        check("bash", "curl https://a/#b /*", &[]);
        check("text", "if 1", &[]);
    }

    #[test]
    fn strings_end_at_their_own_quote() {
        check("js", r#"let a = "b\"c" + 'd'"#, &[("keyword", "let"), ("string", r#""b\"c""#), ("string", "'d'")]);
        check("rust", "&'a str, &'a T, 'x'", &[("string", "'x'")]);
    }

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn pieces_spell_the_code(code in r#"[a-z0-9é "'`/*#<!>\\(.\n-]{0,80}"#, language in "py|rust|sql|js") {
            prop_assert_eq!(tokens(&code, &language).into_iter().map(|(_, piece)| piece).collect::<String>(), code);
        }
    }
}
