//! Prepares a model's Markdown for the parser, so that half-written markup never flashes on screen.

use super::{code_span, environment, environment_name, run};

/// Rewrites the `\(…\)` and `\[…\]` that models write as `$…$` and `$$…$$`, outside code.
pub fn dollar_maths(text: &str) -> String {
    let (mut out, mut rest) = (String::new(), text);
    while let Some(at) = rest.find(['`', '\\']) {
        out.push_str(&rest[..at]);
        rest = &rest[at..];
        let formula = [("\\(", "\\)", "$"), ("\\[", "\\]", "$$")].into_iter().find_map(|(open, close, dollars)| {
            let (tex, after) = rest.strip_prefix(open)?.split_once(close)?;
            Some((format!("{dollars}{}{dollars}", tex.trim()), after))
        });
        if let Some((formula, after)) = formula {
            out.push_str(&formula);
            rest = after;
        } else {
            let length = if rest.starts_with('`') { code_span(rest).unwrap_or(rest.len()) } else { escape(rest) };
            out.push_str(&rest[..length]);
            rest = &rest[length..];
        }
    }
    out + rest
}

/// Makes an unfinished answer look as it will when more arrives: open emphasis and code are closed,
/// and what cannot be shown yet (a formula, a marker, a link's address, a table's first row) is held back.
pub fn settle(text: &str) -> String {
    let (mut block, mut in_fence, mut offset) = (0, false, 0);
    for line in text.split_inclusive('\n') {
        offset += line.len();
        let is_fence = unquoted(line).starts_with("```");
        in_fence ^= is_fence;
        if is_fence || (line.ends_with('\n') && unquoted(line).is_empty()) {
            block = offset;
        }
    }
    if in_fence {
        return text.trim_end_matches('`').to_owned();
    }
    text[..block].to_owned() + &close_inline(without_unfinished_lines(&text[block..]))
}

fn unquoted(line: &str) -> &str {
    line.trim_start_matches(|c: char| c == '>' || c.is_whitespace())
}

fn without_unfinished_lines(block: &str) -> &str {
    let line_start = block.rfind('\n').map_or(0, |at| at + 1);
    // A lone `-` would turn the line above into a heading, and a lone `2` would join it.
    let is_bare = block[line_start..].bytes().all(|b| b" -=*+#>.|:0123456789".contains(&b));
    let block = if is_bare { &block[..line_start] } else { block };
    let mut rows = block.split_inclusive('\n').rev().take_while(|line| unquoted(line).starts_with('|'));
    match (rows.next(), rows.next()) {
        (Some(header), None) => &block[..block.len() - header.len()],
        _ => block,
    }
}

fn close_inline(block: &str) -> String {
    let mut open: Vec<(usize, &str)> = Vec::new();
    let (mut at, mut end, mut closing) = (0, block.len(), String::new());
    while let Some(found) = block[at..].find(['`', '*', '$', '[', '\\', '\n']) {
        at += found;
        let rest = &block[at..];
        let step = match rest.as_bytes()[0] {
            b'`' => code_span(rest).or_else(|| {
                let ticks = run(rest);
                (rest.len() > ticks.len()).then(|| {
                    closing.push_str(ticks);
                    rest.len()
                })
            }),
            b'*' => {
                let stars = run(rest);
                let (before, after) = (&block[..at], &rest[stars.len()..]);
                let may_open = !after.is_empty() && !after.starts_with(char::is_whitespace);
                if open.last().is_some_and(|last| last.1 == stars) && !before.ends_with(char::is_whitespace) {
                    open.pop();
                } else if may_open && !before.ends_with(super::is_word_char) {
                    open.push((at, stars));
                } else if after.is_empty() {
                    end = at;
                }
                Some(stars.len())
            }
            b'$' => formula(rest),
            b'[' => bracket(rest),
            b'\\' if rest.len() == 1 || rest.starts_with("\\(") || rest.starts_with("\\[") => None,
            b'\\' if environment_name(rest).is_some() => environment(rest),
            b'\\' => Some(escape(rest)),
            _ => {
                open.clear();
                Some(1)
            }
        };
        let Some(step) = step else {
            end = at;
            break;
        };
        at += step;
    }
    let mut shown = block[..end].trim_end();
    for (start, stars) in open.into_iter().rev() {
        if shown.len() > start + stars.len() {
            closing.push_str(stars);
        } else {
            shown = block[..start].trim_end();
        }
    }
    shown.to_owned() + &closing
}

/// How far to skip over what opens with `$`, or `None` for a formula that is still being written.
fn formula(text: &str) -> Option<usize> {
    let dollars = run(text);
    let body = &text[dollars.len()..];
    let is_price = dollars.len() == 1 && body.starts_with(|c: char| c.is_ascii_digit() || c == ' ');
    match body.find(dollars) {
        Some(close) => Some(close + 2 * dollars.len()),
        None if is_price || (dollars.len() == 1 && (body.len() > 80 || body.contains('\n'))) => Some(1),
        None => None,
    }
}

/// How far to skip over `[`, or `None` for a marker or link that is still being written.
fn bracket(text: &str) -> Option<usize> {
    let is_unfinished = match text.split_once(']') {
        Some((_, after)) => after.starts_with('(') && !after.contains([')', ' ', '\n']),
        None => text.len() < 60 && !text.contains('\n'),
    };
    (!is_unfinished).then_some(1)
}

/// The length of the backslash that opens `text`, with the character that it escapes.
fn escape(text: &str) -> usize {
    super::byte_offset(text, 2)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[track_caller]
    fn check(unfinished: &str, shown: &str) {
        assert_eq!(settle(unfinished), shown);
    }

    #[test]
    fn closes_open_markup() {
        check("A **bold wo", "A **bold wo**");
        check("A **bold word*", "A **bold word**");
        check("A **bold `co", "A **bold `co`**");
        check("A **", "A");
        check("A **done** and 2 * 3 and a*b", "A **done** and 2 * 3 and a*b");
    }

    #[test]
    fn holds_back_what_cannot_be_shown_yet() {
        check("It is so [1", "It is so");
        check("See [the docs](https://exa", "See");
        check("So $\\frac{a}{", "So");
        check("So **$x", "So");
        check("Text\n\n$$\nx = ", "Text\n\n");
        check("Steps:\n-", "Steps:");
        check("Text\n\n| a | b |\n| --", "Text\n\n");
        check("It costs $5 a day", "It costs $5 a day");
        check("| a |\n| - |\n| c", "| a |\n| - |\n| c");
    }

    #[test]
    fn leaves_fenced_code_alone() {
        check("```c\nint *p = a[1", "```c\nint *p = a[1");
        check("```c\nx;\n``", "```c\nx;\n");
    }

    #[test]
    fn rewrites_maths_outside_code() {
        assert_eq!(dollar_maths(r"\( a \) `\(b\)` \\( \[c\] \(open"), r"$a$ `\(b\)` \\( $$c$$ \(open");
    }

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn any_text_settles(text in r"[a é`*$\[\]()\\|\n1-]{0,60}") {
            let shown = settle(&dollar_maths(&text));
            prop_assert!(shown.matches('a').count() <= text.matches('a').count());
        }
    }
}
