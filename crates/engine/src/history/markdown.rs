//! Conversations as Markdown, for people to read in other programs.

use std::cmp::Reverse;

use askbook_protocol::{AnswerKind, Incomplete, Reference, Rewrite, RewrittenPart, Session, State, Turn, safe_link};
use askbook_text::export::{self, fenced, plain};
use askbook_text::numbering::Numbering;

use super::written_at;

/// What stands above a conversation's turns.
pub fn of_session(session: &Session) -> String {
    let title = plain(if session.title.is_empty() { "Conversation" } else { &session.title });
    format!("# {title}\n\nStarted on {}.", date(session.started_at))
}

/// Links are resolved against `page_url`, if that is a web address. The parts of a rewritten page come together, where
/// the first of them was written.
pub fn of_turns(turns: &[Turn], page_url: &str) -> impl Iterator<Item = String> {
    let mut keys = Vec::new();
    turns.iter().filter_map(move |turn| {
        let Some(RewrittenPart { whole: Rewrite { key, .. }, .. }) = &turn.rewrite else {
            return Some(of_turn(turn, page_url));
        };
        if keys.contains(&key) {
            return None;
        }
        keys.push(key);
        let parts =
            turns.iter().filter_map(|turn| Some((turn, turn.rewrite.as_ref().filter(|it| it.whole.key == *key)?)));
        of_rewrite(parts.collect(), page_url)
    })
}

fn of_rewrite(mut parts: Vec<(&Turn, &RewrittenPart)>, page_url: &str) -> Option<String> {
    let (_, RewrittenPart { whole, count, .. }) = *parts.iter().max_by_key(|(turn, _)| written_at(turn))?;
    // Writing a part renumbers those that the page still has. One of a section that is gone makes way for them.
    let is_gone = |part: &RewrittenPart| part.whole.version != whole.version;
    parts.retain(|(turn, part)| !turn.text.is_empty() && part.index < *count);
    parts.sort_by_key(|(turn, part)| {
        (part.index, is_gone(part), turn.state != State::Completed, Reverse(written_at(turn)))
    });
    parts.dedup_by_key(|(_, part)| part.index);

    let made =
        if whole.adapt.is_some() { "adapted".into() } else { format!("translated into {}", plain(&whole.language)) };
    let mut blocks = vec![format!("*“{}”, {made} by a model. It may have mistakes.*", plain(&whole.title))];
    if parts.len() < *count {
        blocks.push(format!("*Parts written: {} of {count}.*", parts.len()));
    }
    for (turn, part) in parts {
        blocks.push(export::answer(&turn.text, &|link| absolute(link, page_url)));
        blocks.extend((turn.state != State::Completed).then(|| "*This part is unfinished.*".into()));
        blocks.push(format!("*Original:* {}", linked(plain(&part.heading), &part.url, page_url)));
    }
    Some(blocks.join("\n\n"))
}

fn of_turn(turn: &Turn, page_url: &str) -> String {
    let numbering = Numbering::of(turn);
    let mut blocks = vec![format!("## {}", plain(&turn.question))];
    if turn.kind == AnswerKind::Quotations {
        blocks.push("*Quotations from the book:*".into());
    }
    blocks.push(export::answer(&numbering.text(turn), &|link| absolute(link, page_url)));
    if let Some(error) = &turn.error {
        blocks.push(format!("*No full answer:* {}", plain(&error.message)));
    } else if turn.incomplete == Some(Incomplete::Length) {
        blocks.push("*The answer ends at the model's length limit.*".into());
    }
    for (number, reference) in numbering.sources(turn) {
        blocks.push(source_line(number, reference, page_url));
        blocks.push(fenced("text", &(reference.opening.clone() + &reference.full_text)));
    }
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n")
}

fn source_line(number: usize, reference: &Reference, page_url: &str) -> String {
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
    let name = linked(name, &reference.url, page_url);
    format!("**Source {number}** ({}): {name}", if reference.cited { "cited" } else { "consulted" })
}

fn linked(name: String, link: &str, page_url: &str) -> String {
    match absolute(link, page_url) {
        Some(url) => format!("[{name}](<{}>)", export::address(&url).replace('&', "\\&")),
        None => name,
    }
}

/// Where `link` leads from the page at `page_url`. With no such page, as in Node, it stays as it is.
fn absolute(link: &str, page_url: &str) -> Option<String> {
    let link = Some(safe_link(link)).filter(|link| !link.is_empty())?;
    let page = page_url.split(['?', '#']).next().unwrap_or_default();
    let Some((scheme @ ("http" | "https"), place)) = page.split_once("://") else { return Some(link) };
    let (host, path) = place.split_once('/').unwrap_or((place, ""));
    Some(match link.as_bytes() {
        _ if link.split(['/', '?', '#']).next().is_some_and(|head| head.contains(':')) => link,
        [b'/', b'/', ..] => format!("{scheme}:{link}"),
        [b'/', ..] => format!("{scheme}://{host}{link}"),
        [b'?' | b'#', ..] => format!("{page}{link}"),
        _ => format!("{scheme}://{host}/{}{link}", &path[..path.rfind('/').map_or(0, |slash| slash + 1)]),
    })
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
    use askbook_protocol::{Claim, Span};

    use super::*;

    #[test]
    fn dates_follow_the_calendar() {
        assert_eq!(date(0), "1970-01-01");
        assert_eq!(date(951_782_400_000), "2000-02-29");
        assert_eq!(date(4_107_542_400_000), "2100-03-01");
        assert_eq!(date(8_640_000_000_000_000), "275760-09-13");
    }

    #[test]
    fn links_lead_where_they_do_from_the_page() {
        for (link, expected) in [
            ("/gears#a:b", "https://book.example/gears#a:b"),
            ("gears.html", "https://book.example/docs/gears.html"),
            ("../gears", "https://book.example/docs/../gears"),
            ("#play", "https://book.example/docs/intro#play"),
            ("//cdn.example/a.pdf", "https://cdn.example/a.pdf"),
            ("http://other.example/", "http://other.example/"),
        ] {
            assert_eq!(absolute(link, "https://book.example/docs/intro?a=b/c#top").unwrap(), expected);
        }
        assert_eq!([absolute("/gears", ""), absolute("javascript:x()", "")], [Some("/gears".into()), None]);
    }

    #[test]
    fn sources_have_the_numbers_that_the_reader_saw() {
        let source = |number, name: &str, cited| Reference {
            number,
            source_name: name.into(),
            url: format!("/{name}"),
            cited,
            ..Reference::default()
        };
        let turn = Turn {
            text: "So [2].".into(),
            claims: vec![Claim { number: 2, marker: Span { start: 3, end: 6 }, support: Span::default(), weak: false }],
            references: vec![source(1, "a", false), source(2, "b", true)],
            ..Turn::default()
        };
        let written = of_turn(&turn, "https://book.example");
        assert_eq!(
            written.lines().filter(|line| line.contains('[')).collect::<Vec<_>>(),
            [
                "So [1].",
                "**Source 1** (cited): [b](<https://book.example/b>)",
                "**Source 2** (consulted): [a](<https://book.example/a>)"
            ]
        );
    }

    #[test]
    fn a_source_that_continues_a_table_has_its_header() {
        let source =
            Reference { opening: "| kg |\n| --- |\n".into(), full_text: "| 7 |".into(), ..Reference::default() };
        let written = of_turn(&Turn { references: vec![source], ..Turn::default() }, "");
        assert!(written.ends_with("\n\n```text\n| kg |\n| --- |\n| 7 |\n```"), "{written}");
    }
}
