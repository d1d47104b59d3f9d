//! Conversations as Markdown. Whatever a book, a reader or a model wrote stays text: it cannot become HTML,
//! an image or a link in the program that shows the file.

use askbook_protocol::{AnswerKind, Incomplete, Reference, Session, Turn};

/// What stands above a conversation's turns.
pub fn of_session(session: &Session) -> String {
    let title = plain(if session.title.is_empty() { "Conversation" } else { &session.title });
    format!("# {title}\n\nStarted on {}.", date(session.started_at))
}

pub fn of_turn(turn: &Turn) -> String {
    let mut blocks = vec![format!("## {}", plain(&turn.question))];
    if turn.kind == AnswerKind::Quotations {
        blocks.push("*Quotations from the book:*".into());
    }
    blocks.push(prose(&turn.text));
    if let Some(error) = &turn.error {
        blocks.push(format!("*No full answer:* {}", plain(&error.message)));
    } else if turn.incomplete == Some(Incomplete::Length) {
        blocks.push("*The answer ends at the model's length limit.*".into());
    }
    for reference in &turn.references {
        blocks.push(source_line(reference));
        blocks.push(fenced("text", &(reference.opening.clone() + &reference.full_text)));
    }
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n")
}

fn source_line(reference: &Reference) -> String {
    let mut name = plain(&reference.source_name);
    if !reference.section.is_empty() && reference.section != reference.source_name {
        name = format!("{name}, {}", plain(&reference.section));
    }
    if let Some(pages) = &reference.pages {
        name += &match pages.printed().map(|page| plain(&page)) {
            [first, last] if first == last => format!(", page {first}"),
            [first, last] => format!(", pages {first} to {last}"),
        };
    }
    if !reference.url.is_empty() {
        name = format!("[{name}](<{}>)", escape(&reference.url, |c| "<>\\&".contains(c)));
    }
    format!("**Source {}** ({}): {name}", reference.number, if reference.cited { "cited" } else { "consulted" })
}

fn escape(text: &str, is_special: impl Fn(char) -> bool) -> String {
    let mut escaped = String::new();
    for c in text.chars() {
        if is_special(c) {
            escaped.push('\\');
        }
        escaped.push(if c.is_control() { ' ' } else { c });
    }
    escaped
}

/// Text on one line, with no Markdown in force.
fn plain(text: &str) -> String {
    escape(text, |c| "\\`*_[]<>#&~|$".contains(c))
}

/// A code block whose fence is longer than any run of backticks inside it.
fn fenced(language: &str, code: &str) -> String {
    let longest = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{code}\n{fence}")
}

/// An answer, which is Markdown already. Lists, emphasis, tables and code survive.
///
/// Code is fenced anew and every other backtick is escaped, so no reader can disagree about where code ends.
fn prose(text: &str) -> String {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let (mut lines, mut out) = (text.split('\n'), Vec::new());
    while let Some(line) = lines.next() {
        let opening = line.trim_start_matches(' ');
        let info = opening.trim_start_matches('`');
        let (indent, fence) = (&line[..line.len() - opening.len()], &opening[..opening.len() - info.len()]);
        if fence.len() < 3 || info.contains('`') {
            out.push(inline(line));
            continue;
        }
        let closes = |line: &str| line.trim().starts_with(fence) && line.trim().bytes().all(|byte| byte == b'`');
        let code: Vec<&str> = lines
            .by_ref()
            .take_while(|line| !closes(line))
            .map(|line| line.strip_prefix(indent).unwrap_or(line))
            .collect();
        let language = info.trim().split(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or_default();
        out.push(fenced(language, &code.join("\n")));
    }
    out.join("\n")
}

fn inline(line: &str) -> String {
    let (mut out, mut rest) = (String::new(), line);
    while let Some(c) = rest.chars().next() {
        rest = &rest[c.len_utf8()..];
        // A table splits its cells before it looks for code, so a span with a bar in it is not safe.
        if c == '`'
            && !out.ends_with('`')
            && let Some((code, after)) = rest.split_once('`')
            && !(code.is_empty() || code.contains('|') || after.starts_with('`'))
        {
            out += &format!("`{code}`");
            rest = after;
            continue;
        }
        let is_special = match c {
            '`' | '<' => true,
            '~' => rest.starts_with('~'),
            '(' | ':' => out.ends_with(']'),
            '\\' => rest.starts_with(|next: char| next.is_ascii_punctuation()),
            _ => false,
        };
        if is_special {
            out.push('\\');
        }
        out.push(c);
    }
    out
}

/// The day in UTC, as `2026-03-01`.
fn date(ms: u64) -> String {
    const DAYS_IN_400_YEARS: u64 = 146_097;
    let days = ms / 86_400_000;
    let (mut year, mut month, mut day) = (1970 + days / DAYS_IN_400_YEARS * 400, 1, days % DAYS_IN_400_YEARS);
    loop {
        let is_leap = year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400));
        let length = match month {
            2 => 28 + u64::from(is_leap),
            4 | 6 | 9 | 11 => 30,
            _ => 31,
        };
        if day < length {
            return format!("{year}-{month:02}-{:02}", day + 1);
        }
        day -= length;
        (year, month) = if month == 12 { (year + 1, 1u64) } else { (year, month + 1) };
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use pulldown_cmark::{Event, Options, Parser, Tag};

    use super::{Reference, Turn, date, fenced, of_turn, plain, prose};

    #[test]
    fn dates_follow_the_calendar() {
        assert_eq!(date(0), "1970-01-01");
        assert_eq!(date(951_782_400_000), "2000-02-29");
        assert_eq!(date(4_107_542_400_000), "2100-03-01");
        assert_eq!(date(8_640_000_000_000_000), "275760-09-13");
    }

    #[test]
    fn ordinary_answers_are_left_as_they_are() {
        let answer = "Use **`Rc<T>`** [1][2].\n\n- one\n- $\\frac{a}{b}$\n\n```rust\nlet a: Vec<u8> = b[1](2);\n```";
        assert_eq!(prose(answer), answer);
    }

    #[test]
    fn a_code_block_that_was_cut_off_is_closed() {
        assert_eq!(prose("```js\nf(<b>"), "```js\nf(<b>\n```");
    }

    #[test]
    fn a_source_that_continues_a_table_has_its_header() {
        let source =
            Reference { opening: "| kg |\n| --- |\n".into(), full_text: "| 7 |".into(), ..Reference::default() };
        let written = of_turn(&Turn { references: vec![source], ..Turn::default() });
        assert!(written.ends_with("\n\n```text\n| kg |\n| --- |\n| 7 |\n```"), "{written}");
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 4000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn untrusted_text_never_becomes_html_or_a_link(
            pieces in prop::collection::vec(prop::sample::select(&[
                "`", "``", "```", "~~~", "\n", "\n\n", "\r", " ", "    ", "\\", "<b>", "<a:b>", "[x]", "![x]", "(u)",
                ": u", "|", "\n|-|-|\n", "> ", "- ", "a", "[", "]",
            ][..]), 0..16)
        ) {
            let text = pieces.concat();
            let file = format!("# {}\n\n{}\n\n{}\n\n# end", plain(&text), prose(&text), fenced("text", &text));
            let events: Vec<Event> = Parser::new_ext(&file, Options::ENABLE_TABLES).collect();
            let is_active = |event: &Event| {
                matches!(event, Event::Html(_) | Event::InlineHtml(_) | Event::Start(Tag::Link { .. } | Tag::Image { .. }))
            };
            prop_assert!(!events.iter().any(is_active), "{file}");
            prop_assert_eq!(&events[events.len() - 2], &Event::Text("end".into()), "{}", file);
        }
    }
}
