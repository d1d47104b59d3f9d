//! Reads the `SUMMARY.md` of mdBook and GitBook.

use askbook_protocol::{ContentsEntry, one_line};
use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use crate::paths;
use crate::read::decode::normalize;
use crate::read::front_matter;

const MAX_DEPTH: usize = 32;
/// The title that GitBook gives the file. It shows no numbers.
const GITBOOK_TITLE: &str = "Table of contents";

/// A heading, a link or an item of a list.
struct SummaryLine {
    kind: LineKind,
    label: String,
    target: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum LineKind {
    Part,
    /// Three dashes, which end a part in GitBook.
    Rule,
    /// A chapter before or after the numbered ones.
    Unnumbered,
    /// Within so many lists.
    Item(usize),
}

/// What a `SUMMARY.md` says.
pub struct Summary {
    pub entries: Vec<ContentsEntry>,
    /// The id of each document that it lists.
    pub targets: Vec<String>,
    /// It is more prose than links, as a chapter of that name would be.
    pub is_prose: bool,
    pub has_gitbook_title: bool,
}

/// Reads the summary in `folder`.
pub fn parse(source: &str, folder: &str, is_numbered: bool) -> Summary {
    let (lines, is_prose) = lines(front_matter::split(source).body).unwrap_or((Vec::new(), true));
    let targets = lines.iter().filter_map(|line| document_id(folder, line.target.as_ref()?)).collect();
    let mut lines = lines.into_iter().peekable();
    let title = lines.next_if(|line| line.kind == LineKind::Part);
    let is_gitbook = title.is_some_and(|title| title.label == GITBOOK_TITLE);
    let (mut contents, mut numbers, mut in_part) = (Vec::new(), Vec::new(), false);
    for SummaryLine { kind, mut label, target } in lines {
        let depth = match kind {
            LineKind::Rule => {
                in_part &= is_numbered && !is_gitbook;
                continue;
            }
            LineKind::Item(depth) => {
                numbers.resize(depth, 0);
                numbers[depth - 1] += 1;
                if is_numbered && !is_gitbook {
                    label = numbered(&numbers, label);
                }
                depth - 1 + usize::from(in_part)
            }
            LineKind::Part | LineKind::Unnumbered => {
                in_part = kind == LineKind::Part;
                0
            }
        };
        let document_id = target.and_then(|target| document_id(folder, &target));
        push(&mut contents, depth, ContentsEntry { label, document_id, children: Vec::new() });
    }
    Summary { entries: contents, targets, is_prose, has_gitbook_title: is_gitbook }
}

/// The lines, and whether they are more prose than links.
fn lines(source: &str) -> Option<(Vec<SummaryLine>, bool)> {
    let mut lines: Vec<SummaryLine> = Vec::new();
    let (mut depth, mut is_open, mut prose, mut links) = (0, false, 0, 0);
    let line = |kind| SummaryLine { kind, label: String::new(), target: None };
    // The first link of an item names it, and other text only serves an item that has no link.
    let mut awaits_link = false;
    for event in Parser::new(source) {
        match event {
            Event::Start(Tag::List(_)) => depth += 1,
            Event::End(TagEnd::List(_)) => depth -= 1,
            Event::Rule if depth == 0 => lines.push(line(LineKind::Rule)),
            Event::Start(Tag::Heading { .. }) if depth == 0 => {
                lines.push(line(LineKind::Part));
                is_open = true;
            }
            Event::Start(Tag::Item) => {
                lines.push(line(LineKind::Item(depth.clamp(1, MAX_DEPTH))));
                (is_open, awaits_link) = (true, true);
            }
            Event::Start(Tag::Link { dest_url, title, .. }) if awaits_link || (depth == 0 && !is_open) => {
                let kind = if awaits_link { lines.pop()?.kind } else { LineKind::Unnumbered };
                // GitBook shows a link's title in place of its text.
                lines.push(SummaryLine { kind, label: title.to_string(), target: Some(dest_url.to_string()) });
                (is_open, awaits_link) = (title.is_empty(), false);
                links += 1;
            }
            Event::End(TagEnd::Link) if lines.last().is_some_and(|line| line.kind == LineKind::Part) => {}
            Event::End(TagEnd::Link | TagEnd::Heading(_) | TagEnd::Item) => (is_open, awaits_link) = (false, false),
            Event::Text(text) | Event::Code(text) if is_open => lines.last_mut()?.label += &text,
            Event::SoftBreak if is_open => lines.last_mut()?.label += " ",
            Event::Text(text) => prose += text.len(),
            _ => {}
        }
    }
    lines.iter_mut().for_each(|line| line.label = one_line(&line.label));
    let length = |line: &SummaryLine| line.label.len() + line.target.as_ref().map_or(0, String::len);
    let linked: usize = lines.iter().filter(|line| line.target.is_some()).map(length).sum();
    let unlinked: usize =
        lines.iter().filter(|line| line.target.is_none() && line.kind != LineKind::Part).map(length).sum();
    // Its only links may be commented out.
    Some((lines, (links == 0 && !source.contains("](")) || 2 * linked < prose + unlinked))
}

/// `label` after its number, unless the author has typed one.
fn numbered(numbers: &[usize], label: String) -> String {
    let number = numbers.iter().map(usize::to_string).collect::<Vec<_>>().join(".");
    let first_word = label.split(' ').next().unwrap_or_default();
    if first_word.trim_end_matches(['.', ')', ':']) == number { label } else { format!("{number} {label}") }
}

/// `None` for a draft, whose link is empty.
fn document_id(folder: &str, target: &str) -> Option<String> {
    let path = percent_decode_str(target.split('#').next()?.trim()).decode_utf8_lossy().replace('\\', "/");
    let readme = if path.ends_with('/') { "README.md" } else { "" };
    let path = paths::join(folder, path.trim_start_matches('/')) + readme;
    (!target.is_empty()).then(|| normalize(&paths::clean(&path)))
}

/// Adds `entry` under the last entry of each of `depth` levels.
fn push(entries: &mut Vec<ContentsEntry>, depth: usize, entry: ContentsEntry) {
    match entries.last_mut() {
        Some(last) if depth > 0 => push(&mut last.children, depth - 1, entry),
        _ => entries.push(entry),
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn show(entries: &[ContentsEntry]) -> String {
        let one = |ContentsEntry { label, document_id, children }: &ContentsEntry| {
            let page = document_id.as_ref().map(|id| format!("={id}")).unwrap_or_default();
            if children.is_empty() { format!("{label}{page}") } else { format!("{label}{page} ({})", show(children)) }
        };
        entries.iter().map(one).collect::<Vec<_>>().join(", ")
    }

    fn check(source: &str, expected: &str) {
        assert_eq!(show(&parse(source, "", true).entries), expected);
    }

    #[test]
    fn mdbook_numbers_run_through_parts_rules_and_drafts() {
        check(
            "# Summary\n\n[Foreword](pre.md)\n[Thanks](./thanks.md)\n\n# Basics\n\n- [The `arm`](a/index.md)\n    - [Soon]()\n    \
             - [Reach](a/far%20reach.md#top)\n\n---\n\n- [Legs](<b c.md>)\n<!-- - [Old](old.md) -->\n\n# More\n\n* [3. Gait](g.md)\n\n[Index](z.md)",
            "Foreword=pre.md, Thanks=thanks.md, Basics (1 The arm=a/index.md (1.1 Soon, 1.2 Reach=a/far reach.md), \
             2 Legs=b c.md), More (3. Gait=g.md), Index=z.md",
        );
    }

    #[test]
    fn gitbook_has_groups_and_no_numbers() {
        check(
            "# Table of contents\n\n* [Home](README.md)\n\n## Use <a href=\"#u\" id=\"u\"></a>\n\n* [Long name](use/ \"Short\")\n* Plain\n  \
             * [Deep](d.md)\n\n***\n\n* [Last](l.md)",
            "Home=README.md, Use (Short=use/README.md, Plain (Deep=d.md)), Last=l.md",
        );
    }

    #[test]
    fn a_summary_in_prose_is_a_page() {
        let prose = "# Summary\n\nWe saw that gears trade speed for torque, and that belts slip. See [gears](g.md).";
        assert!(parse(prose, "", true).is_prose);
        assert!(parse("# Summary\n\n- Gears trade speed for torque.", "", true).is_prose);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn links_keep_their_order_however_they_nest(starts in prop::collection::vec("( {0,6}[-*] |1\\. |\n|\n# P\n- )", 1..12)) {
            let source: String = starts.iter().enumerate().map(|(n, start)| format!("{start}[L]({n}.md)\n")).collect();
            let shown = show(&parse(&source, "", true).entries);
            let pages: Vec<usize> = shown.split('=').skip(1).map(|rest| rest.split('.').next().unwrap().parse().unwrap()).collect();
            prop_assert!(pages.is_sorted(), "{shown}");
        }
    }
}
