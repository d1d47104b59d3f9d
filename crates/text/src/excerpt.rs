//! Parts of the book's Markdown, as plain text for a single line or as a tree. Code and formulas say what they said.

use std::ops::Range;

use askbook_protocol::{Reference, one_line};

use super::markdown::{self, LabelLookup};
use super::tex;
use super::tree::{Element, Node};

/// Neither a dot nor a bar, which would read as an operator between two numbers or two pieces of code.
const CELL_END: &str = " │ ";
/// Without it, a comment would run on into the next line of code.
const LINE_END: &str = " ↵ ";

/// A title or a heading, with its formulas spelled out.
pub fn plain(name: &str) -> String {
    flattened(&markdown::verbatim(name, 0..name.len(), &|_| String::new()), true)
}

/// A source's snippet, on one line. It is read from the whole passage, since it may start or end in mid-formula.
pub fn snippet(source: &Reference) -> String {
    let text = source.opening.clone() + &source.full_text;
    let Some(part) = place_of(&source.snippet, &text) else {
        return plain_part(&source.snippet, 0..source.snippet.len(), true);
    };
    // A source's heading stands beside its snippet already.
    let words = Some(plain_part(&text, part.clone(), false)).filter(|words| !words.is_empty());
    let words = words.unwrap_or_else(|| plain_part(&text, part, true));
    let ellipsis = |is_cut| if is_cut { "…" } else { "" };
    [ellipsis(source.snippet.starts_with('…')), &words, ellipsis(source.snippet.ends_with('…'))].concat()
}

/// The bytes of `text` that a snippet was cut from. The two differ in their white space.
pub fn place_of(snippet: &str, text: &str) -> Option<Range<usize>> {
    let snippet = snippet.trim_matches('…');
    let (first, _) = snippet.split_once(' ').unwrap_or((snippet, ""));
    if first.is_empty() {
        return None;
    }
    text.match_indices(first).find_map(|(start, _)| {
        let rest = snippet.split(' ').try_fold(&text[start..], |rest, word| rest.trim_start().strip_prefix(word))?;
        Some(start..text.len() - rest.len())
    })
}

/// The bytes `part` of a passage, rendered as what they are there: a line of code, a whole formula, or a row under its
/// table's header.
pub fn rendered(text: &str, part: Range<usize>, labels: LabelLookup) -> Vec<Node> {
    only_marked(markdown::passage(text, part, labels))
}

fn only_marked(nodes: Vec<Node>) -> Vec<Node> {
    let mut kept = Vec::new();
    for node in nodes.into_iter().filter(has_mark) {
        let Node::Element(mut element) = node else { continue };
        let children = std::mem::take(&mut element.children);
        match element.tag {
            "mark" => kept.extend(children),
            // With only some of its items, a list would number them wrongly.
            "ul" | "ol" | "li" => kept.extend(only_marked(children)),
            "table" => {
                let rows = children.into_iter().enumerate().filter(|(at, row)| *at == 0 || has_mark(row));
                kept.push(Node::Element(Element { children: unmarked(rows.map(|(_, row)| row).collect()), ..element }));
            }
            _ => kept.push(Node::Element(Element { children: only_marked(children), ..element })),
        }
    }
    kept
}

fn has_mark(node: &Node) -> bool {
    matches!(node, Node::Element(element) if element.tag == "mark" || element.children.iter().any(has_mark))
}

fn unmarked(nodes: Vec<Node>) -> Vec<Node> {
    let without_marks = |node| match node {
        Node::Element(mark) if mark.tag == "mark" => mark.children,
        Node::Element(element) => vec![Node::Element(Element { children: unmarked(element.children), ..element })],
        text => vec![text],
    };
    nodes.into_iter().flat_map(without_marks).collect()
}

fn plain_part(text: &str, part: Range<usize>, has_headings: bool) -> String {
    flattened(&markdown::passage(text, part, &|_| String::new()), has_headings)
}

fn flattened(nodes: &[Node], has_headings: bool) -> String {
    let mut plain = String::new();
    flatten(nodes, false, has_headings, &mut plain);
    one_line(plain.trim_end_matches([' ', '│', '↵']))
}

/// Adds the text that is marked.
fn flatten(nodes: &[Node], is_marked: bool, has_headings: bool, plain: &mut String) {
    for node in nodes {
        let element = match node {
            Node::Element(element) => element,
            Node::Text(text) => {
                *plain += if is_marked { text } else { "" };
                continue;
            }
        };
        let start = plain.len();
        match (element.tag, element.get("data-tex")) {
            (_, Some(formula)) if is_marked => *plain += &tex::plain(formula),
            ("h3", _) if !has_headings => {}
            (tag, _) => flatten(&element.children, is_marked || tag == "mark", has_headings, plain),
        }
        match element.tag {
            _ if plain.len() == start => {}
            "td" | "th" => *plain += CELL_END,
            "pre" => {
                let code = plain.split_off(start);
                plain.extend(code.lines().filter(|line| !line.trim().is_empty()).flat_map(|line| [line, LINE_END]));
            }
            "tr" => {
                plain.truncate(plain.trim_end_matches(CELL_END).len());
                *plain += LINE_END;
            }
            "p" | "h3" => plain.push(' '),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "## Gains\n\nThe error is $\\frac{a}{b} + c$ here.\n\n| Kind | Size |\n| --- | --- |\n| $\\|e\\|$ | 4 |\n| `a \\| b` | 5 |\n\n```sh\n# - $x$\na | b\n```\n\n1. One.\n2. P(a | b).";

    fn snippet_of(cut: &str) -> String {
        snippet(&Reference { full_text: TEXT.into(), snippet: cut.into(), ..Reference::default() })
    }

    #[test]
    fn markup_goes_and_code_stays_as_it_is() {
        let whole = "The error is a/b + c here. Kind │ Size ↵ |e| │ 4 ↵ a | b │ 5 ↵ # - $x$ ↵ a | b ↵ One. P(a | b).";
        assert_eq!(snippet_of(&one_line(TEXT)), whole);
    }

    #[test]
    fn a_name_is_no_list_or_quote() {
        for name in ["1. Start", "> and >=", "- (minus) › a | b", "# comments"] {
            assert_eq!(plain(name), name);
        }
        assert_eq!(plain("The $\\hat{x}$ of `f`"), "The x\u{302} of f");
    }

    #[test]
    fn a_snippet_may_be_cut_anywhere() {
        assert_eq!(snippet_of("## Gains The error is $\\frac{a}{b}…"), "The error is a/b + c…");
        assert_eq!(snippet_of("…+ c$ here. | Kind | Size | | --- |…"), "…a/b + c here. Kind │ Size…");
        assert_eq!(snippet_of("## Gains"), "Gains");
        assert_eq!(snippet_of("A retriever's `own` words"), "A retriever's own words");
    }

    #[test]
    fn a_part_is_rendered_as_what_it_is_in_its_passage() {
        fn spell(node: &Node) -> String {
            match node {
                Node::Text(text) => text.clone(),
                Node::Element(it) => format!("<{} {}>", it.tag, it.children.iter().map(spell).collect::<String>()),
            }
        }
        let part = |words: &str| {
            let start = TEXT.find(words).unwrap();
            rendered(TEXT, start..start + words.len(), &str::to_owned).iter().map(spell).collect::<String>()
        };
        assert_eq!(part("# - $x$"), "<div <pre <code # - $x$\n>>>");
        assert_eq!(part("+ c$ here."), "<p <span \\frac{a}{b} + c> here.>");
        assert_eq!(part("| 5 |"), "<div <table <tr <th Kind><th Size>><tr <td <code a | b>><td 5>>>>");
        assert_eq!(part("P(a | b)."), "<p P(a | b).>");
    }
}
