//! Markdown for other programs to show. Whatever a book, a reader or a model wrote stays text there: it cannot become
//! HTML, an image or a link that hides its address.
//!
//! A bare address becomes a link in most of them, and takes in any backslash or backtick up to the next space. So no
//! sign that could do harm is left to a backslash, and no code starts in the same word as an address.

use crate::markdown::LinkCheck;
use crate::{code_span, formula, run, streaming};

/// Text on one line, with no Markdown in force.
pub fn plain(text: &str) -> String {
    let mut out = String::new();
    for (at, c) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + c.len_utf8()..]);
        let is_special = match c {
            '_' => !(before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric)),
            '&' => !after.starts_with(' '),
            ':' => after.starts_with("//"),
            '.' => before.ends_with(['w', 'W']),
            _ => "\\`*[]#~|$".contains(c),
        };
        match c {
            '<' => out += "&lt;",
            _ if c.is_control() => out.push(' '),
            _ => out.extend(is_special.then_some('\\').into_iter().chain([c])),
        }
    }
    out
}

/// An address that is safe to write anywhere, and leads to the same place.
pub fn address(url: &str) -> String {
    let mut out = String::new();
    for c in url.chars() {
        if c.is_ascii_control() || " <>`\\|".contains(c) || (c == '(' && out.ends_with(']')) {
            out += &format!("%{:02X}", c as u8);
        } else {
            out.push(c);
        }
    }
    out
}

/// The length of the longest run of backticks, which the marks around `code` must exceed.
pub fn longest_backticks(code: &str) -> usize {
    code.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

/// A code block whose fence is longer than any run of backticks inside it.
pub fn fenced(language: &str, code: &str) -> String {
    let fence = "`".repeat(longest_backticks(code).max(2) + 1);
    format!("{fence}{language}\n{code}\n{fence}")
}

/// An answer, which is Markdown already. Lists, emphasis, tables, formulas and code survive, and `link` makes its
/// relative addresses absolute.
///
/// Code is fenced anew and no other backtick is left, so no program can disagree about where code ends.
pub fn answer(text: &str, link: LinkCheck) -> String {
    let text = streaming::dollar_maths(&text.replace("\r\n", "\n").replace('\r', "\n"));
    let (mut lines, mut out) = (text.split('\n').peekable(), Vec::new());
    let mut block = Block::default();
    while let Some(line) = lines.next() {
        let opening = line.trim_start_matches([' ', '>']);
        let (margin, fence) = (&line[..line.len() - opening.len()], run(opening));
        let info = &opening[fence.len()..];
        if fence.len() < 3 || !fence.starts_with(['`', '~']) || info.contains('`') {
            if line.trim_matches([' ', '\t']).is_empty() {
                block = Block::default();
            }
            block.is_table |= lines.peek().is_some_and(|next| is_ruler(next));
            out.push(block.line(line, link));
            continue;
        }
        let quotes = margin.trim_end();
        let mut code = Vec::new();
        while let Some(line) = lines.next_if(|line| line.starts_with(quotes)) {
            let line = line.strip_prefix(margin).unwrap_or(&line[quotes.len()..]);
            if line.trim().starts_with(fence) && run(line.trim()) == line.trim() {
                break;
            }
            code.push(line);
        }
        let language = info.trim().split(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or_default();
        let margin = if quotes.is_empty() { "" } else { "> " };
        out.extend(fenced(language, &code.join("\n")).split('\n').map(|line| format!("{margin}{line}")));
        block = Block::default();
    }
    out.join("\n")
}

/// Whether a line ends as `some words [1]` does. A colon after that defines no link.
fn ends_with_citation(line: &str) -> bool {
    let before = line.trim_end_matches(|c: char| c.is_ascii_digit() || "[]".contains(c));
    line[before.len()..].starts_with('[') && before.ends_with(' ') && before.contains(char::is_alphabetic)
}

fn is_ruler(line: &str) -> bool {
    line.contains('-') && line.chars().all(|c| c.is_whitespace() || "|-:>".contains(c))
}

/// What is known of the lines since the last blank one.
#[derive(Default)]
struct Block {
    /// A table splits its cells before it looks for code.
    is_table: bool,
    /// A formula that starts at a dollar sign may end at one inside code.
    has_dollar: bool,
    is_in_display: bool,
}

impl Block {
    fn line(&mut self, line: &str, link: LinkCheck) -> String {
        let (mut out, mut rest) = (String::new(), line);
        // Where the word that is being written starts, and how much of the line is left after the current formula.
        let (mut word, mut after_formula) = (0, line.len());
        while let Some(c) = rest.chars().next() {
            let mut after = &rest[c.len_utf8()..];
            match c {
                '`' => {
                    let length = code_span(rest);
                    match length.and_then(|length| self.code(&rest[..length])) {
                        Some(code) => {
                            out.extend([if has_address(&out[word..]) { " " } else { "" }, &code]);
                            word = out.len();
                            after = &rest[length.unwrap_or_default()..];
                        }
                        None => {
                            out += &"&#96;".repeat(run(rest).len());
                            after = &rest[run(rest).len()..];
                        }
                    }
                }
                '\\' if after.starts_with('`') => {
                    out += "&#96;";
                    after = &after[1..];
                }
                '\\' if after.starts_with('<') => {}
                '\\' if after.starts_with(['\\', '$', '~']) => {
                    self.has_dollar |= after.starts_with('$');
                    out += &rest[..2];
                    after = &after[1..];
                }
                '<' if after.starts_with(' ') => out.push(c),
                // TeX ignores the space, and knows no entities.
                '<' if self.is_in_display || rest.len() > after_formula => out += "< ",
                '<' => out += "&lt;",
                '$' => {
                    let dollars = run(rest);
                    self.has_dollar = true;
                    self.is_in_display ^= dollars.len() == 2;
                    if rest.len() <= after_formula {
                        after_formula = rest.len() - formula(rest).unwrap_or(0);
                    }
                    out += dollars;
                    after = &rest[dollars.len()..];
                }
                '~' if after.starts_with("~~") => out += "\\~",
                ':' if out.ends_with(']') && !ends_with_citation(&out) => out += "\\:",
                '(' if out.ends_with(']') => {
                    out += " (";
                    let target = &after[..after.find([')', ' ', '(']).unwrap_or(0)];
                    if let Some(url) = Some(target).filter(|it| it.starts_with(['/', '.'])).and_then(link) {
                        out += &address(&url).replace('$', "%24").replace("]:", "]\\:");
                        after = &after[target.len()..];
                    }
                }
                _ => out.push(c),
            }
            if c == ' ' {
                word = out.len();
            }
            rest = after;
        }
        out
    }

    /// A code span as it may be written here, if it may.
    fn code(&self, span: &str) -> Option<String> {
        if self.has_dollar && span.contains('$') {
            return None;
        } else if !self.is_table {
            return Some(span.into());
        }
        let code = span.replace("\\|", "|");
        (!code.contains("\\|")).then(|| code.replace('|', "\\|"))
    }
}

fn has_address(word: &str) -> bool {
    word.contains("://") || word.contains('@') || word.to_ascii_lowercase().contains("www.")
}

#[cfg(test)]
mod tests {
    use comrak::nodes::NodeValue;
    use proptest::prelude::*;

    use super::*;

    fn exported(text: &str) -> String {
        answer(text, &|link| Some(format!("https://book.example{link}")))
    }

    /// GitHub's Markdown, with and without its formulas.
    fn dialects() -> [comrak::Options<'static>; 2] {
        [false, true].map(|has_maths| {
            let mut options = comrak::Options::default();
            let on = &mut options.extension;
            (on.autolink, on.table, on.strikethrough, on.tasklist, on.footnotes) = (true, true, true, true, true);
            (on.math_dollars, on.math_code) = (has_maths, has_maths);
            options
        })
    }

    /// The first node of `file` that is HTML, an image, or a link with other words than its address.
    fn live_part(file: &str, options: &comrak::Options) -> Option<String> {
        let arena = comrak::Arena::new();
        comrak::parse_document(&arena, file, options).descendants().find_map(|node| {
            let words: String = node.descendants().filter_map(|it| it.data().value.text().map(String::from)).collect();
            let value = &node.data().value;
            let is_live = match value {
                NodeValue::Link(link) => words.is_empty() || !link.url.ends_with(&words),
                _ => matches!(value, NodeValue::HtmlBlock(_) | NodeValue::HtmlInline(_) | NodeValue::Image(_)),
            };
            is_live.then(|| format!("{value:?}"))
        })
    }

    #[test]
    fn ordinary_answers_are_left_as_they_are() {
        for text in [
            "Use **`Rc<T>`** [1][2].\n\n- one ~~two~~\n- $\\frac{a}{b} \\, \\{c\\} < 1$\n\n```rust\nlet a: Vec<u8> = b[1](2);\n```",
            "Both `a | b` and ``a`b`` are at https://a.example/b_c, 2 \\* 3.",
            "| a | b |\n| - | - |\n| `a \\| b` | $x$ |",
            "> **Gears**\n>\n> ```py\n> if a:\n>     b(\"<i>\")\n> ```\n>\n> [1]",
        ] {
            assert_eq!(exported(text), text);
        }
    }

    #[test]
    fn what_could_come_alive_is_taken_apart() {
        assert_eq!(exported("```js\nf(<b>"), "```js\nf(<b>\n```");
        assert_eq!(exported("https://a.example/`<img src=x>`"), "https://a.example/ `<img src=x>`");
        assert_eq!(exported("www.a.example/\\<b> \\(a<b\\)"), "www.a.example/&lt;b> $a< b$");
        assert_eq!(exported("![a](/b.png) [c](d:e)"), "![a] (https://book.example/b.png) [c] (d:e)");
        assert_eq!(address("http://[::1]:80/a b?![c](d)"), "http://[::1]:80/a%20b?![c]%28d)");
    }

    #[test]
    fn the_oracle_sees_what_an_address_swallows() {
        for text in ["https://a.example/`<b>`", "www.a.example/\\<b>", "https://a.example/` ![x](u)`"] {
            assert!(live_part(text, &dialects()[0]).is_some(), "{text}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2500, ..crate::seeded() })]

        #[test]
        fn untrusted_text_never_becomes_html_an_image_or_a_disguised_link(
            pieces in prop::collection::vec(prop::sample::select(&[
                "`", "`", "``", "```", "~~~", "\n", "\n\n", "\r", " ", "\t", "\u{a0}", "    ", "\\", "<b>", "`<b>`", "<a:b>",
                "<", "[x]", "![x]", "(u)", "(/u)", "` ![x](u)`", ": u", "|", "\n|-|-|\n", "\n-:\n", "> ", "\n> ", "- ", "a",
                "[", "]", "https://a.example/", "http://[::1]", "WWW.a.example", "www.a.example/", "a@b.example", "mailto:", "$",
                "$$", "\\(", "\\)", "*", "&",
            ][..]), 0..16)
        ) {
            let text = pieces.concat();
            let (title, url) = (plain(&text), address(&format!("https://a.example/{text}")));
            let file = format!("# {title}\n\n{}\n\n[1] {title} {url}\n\n{}\n\n# end", exported(&text), fenced("text", &text));
            for options in dialects() {
                prop_assert_eq!(live_part(&file, &options), None, "{}", file);
                prop_assert!(comrak::markdown_to_html(&file, &options).contains("<h1>end</h1>"), "{}", file);
            }
        }
    }
}
