//! Pure functions on text, which the engine, the search box and the widget share. They know nothing of the browser.

pub mod claim;
pub mod diagram;
pub mod direction;
pub mod excerpt;
pub mod export;
pub mod figures;
pub mod locate;
pub mod markdown;
pub mod markers;
mod marks;
pub mod numbering;
pub mod results;
pub mod selection;
pub mod sentence;
mod streaming;
mod syntax;
mod tex;
pub mod tree;

use askbook_protocol::markup::is_formula;

/// The byte offset of the character numbered `chars`, or the text's length if it has fewer.
pub fn byte_offset(text: &str, chars: usize) -> usize {
    text.char_indices().nth(chars).map_or(text.len(), |(offset, _)| offset)
}

/// Replaces each `{name}` of a label. Values are not searched for further names.
pub fn fill(template: &str, values: &[(&str, &str)]) -> String {
    let mut parts = template.split('{');
    let mut filled = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let known = part.split_once('}').and_then(|(name, rest)| Some((values.iter().find(|v| v.0 == name)?.1, rest)));
        let (value, rest) = known.unwrap_or(("{", part));
        filled.push_str(value);
        filled.push_str(rest);
    }
    filled
}

/// Whether `c` belongs to a word. It goes by Unicode blocks, so that combining marks count as well as letters.
pub fn is_word_char(c: char) -> bool {
    let is_sign = matches!(c,
        '\u{80}'..='\u{bf}' | '،' | '؛' | '؟' | '۔' | '।' | '\u{2000}'..='\u{2e7f}' | '\u{3000}'..='\u{303f}'
        | '\u{fe00}'..='\u{ff0f}' | '\u{ff1a}'..='\u{ff20}' | '\u{1f000}'..='\u{1faff}');
    c.is_ascii_alphanumeric() || !(c.is_ascii() || is_sign)
}

/// The run of one ASCII character that opens `text`.
fn run(text: &str) -> &str {
    &text[..text.bytes().take_while(|&b| b.is_ascii() && b == text.as_bytes()[0]).count()]
}

/// The length of the code span or fenced block that opens `text`, if it is closed.
fn code_span(text: &str) -> Option<usize> {
    let ticks = run(text).len();
    let mut at = ticks;
    loop {
        at += text[at..].find('`')?;
        let closing = run(&text[at..]).len();
        at += closing;
        if closing == ticks {
            return Some(at);
        }
    }
}

/// The length of the formula in dollars that opens `text`.
fn formula(text: &str) -> Option<usize> {
    let dollars = Some(run(text)).filter(|dollars| dollars.len() <= 2)?;
    let (tex, after) = text[dollars.len()..].split_once(dollars)?;
    (dollars.len() == 2 || is_formula(tex, after.chars().next())).then_some(text.len() - after.len())
}

/// The name of the environment of TeX's maths that `text` begins, such as `align*`.
fn environment_name(text: &str) -> Option<&str> {
    let (name, _) = text.strip_prefix("\\begin{")?.split_once('}')?;
    let kinds = ["align", "equation", "gather", "multline", "split", "cases", "matrix", "array"];
    kinds.iter().any(|kind| name.contains(kind)).then_some(name)
}

/// The length of that environment, if it is closed.
fn environment(text: &str) -> Option<usize> {
    let end = format!("\\end{{{}}}", environment_name(text)?);
    Some(text.find(&end)? + end.len())
}

#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fills_each_name_once() {
        assert_eq!(fill("{a} and {b}", &[("a", "{b}"), ("b", "2")]), "{b} and 2");
        assert_eq!(fill("{unknown} { {a}", &[("a", "1")]), "{unknown} { 1");
    }

    #[test]
    fn offsets_count_characters() {
        assert_eq!(byte_offset("é🤖x", 2), 6);
        assert_eq!(byte_offset("é", 9), 2);
    }
}
