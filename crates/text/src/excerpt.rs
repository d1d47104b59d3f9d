//! The book's Markdown as plain text, for snippets and quotes: no fences, bars or TeX.

use std::ops::Range;

use askbook_protocol::{Reference, one_line};

use super::markdown;
use super::tex;
use super::tree::Node;

/// All of `text`, with its lines.
pub fn plain(text: &str) -> String {
    plain_part(text, 0..text.len(), true)
}

/// A source's snippet, on one line. It is read from the whole passage, since it may start or end in mid-formula.
pub fn snippet(source: &Reference) -> String {
    let text = source.opening.clone() + &source.full_text;
    let Some(part) = place_of(&source.snippet, &text) else { return one_line(&plain(&source.snippet)) };
    // A source's heading stands beside its snippet already.
    let words = Some(plain_part(&text, part.clone(), false)).filter(|words| !words.is_empty());
    let words = one_line(&words.unwrap_or_else(|| plain_part(&text, part, true)));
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

fn plain_part(text: &str, part: Range<usize>, has_headings: bool) -> String {
    let mut plain = String::new();
    flatten(&markdown::passage(text, part, &|_| String::new()), "", has_headings, &mut plain);
    plain.trim_end_matches([' ', '·', '\n']).to_owned()
}

/// Adds the text that is marked. `within` is the tag of the nearest mark or code around `nodes`.
fn flatten(nodes: &[Node], within: &str, has_headings: bool, plain: &mut String) {
    for node in nodes {
        let element = match node {
            Node::Element(element) => element,
            Node::Text(text) => {
                match within {
                    // Rows that were selected on the page have no header, and so do not parse as a table.
                    "mark" => *plain += &text.replace(" | ", " · "),
                    "code" => *plain += text,
                    _ => {}
                }
                continue;
            }
        };
        let start = plain.len();
        match (element.tag, element.get("data-tex")) {
            (_, Some(formula)) if within == "mark" => *plain += &tex::plain(formula),
            ("h3", _) if !has_headings => {}
            ("pre", _) => flatten(&element.children, "pre", has_headings, plain),
            ("mark", _) => {
                flatten(&element.children, if within == "pre" { "code" } else { "mark" }, has_headings, plain)
            }
            ("code", _) if within == "mark" => flatten(&element.children, "code", has_headings, plain),
            _ => flatten(&element.children, within, has_headings, plain),
        }
        match element.tag {
            _ if plain.len() == start => {}
            "td" | "th" => *plain += " · ",
            "p" | "h3" | "tr" => {
                plain.truncate(plain.trim_end_matches([' ', '·']).len());
                plain.push('\n');
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "## Gains\n\nThe error is $\\frac{a}{b} + c$ here.\n\n| Kind | Size |\n| --- | --- |\n| $\\|e\\|$ | 4 |\n\n```sh\na | b $x$\n```";

    fn snippet_of(cut: &str) -> String {
        snippet(&Reference { full_text: TEXT.into(), snippet: cut.into(), ..Reference::default() })
    }

    #[test]
    fn markup_goes_and_code_stays_as_it_is() {
        assert_eq!(plain(TEXT), "Gains\nThe error is a/b + c here.\nKind · Size\n|e| · 4\na | b $x$");
        assert_eq!(plain("Sonar | 4 m\nLidar | 90 m"), "Sonar · 4 m\nLidar · 90 m");
    }

    #[test]
    fn a_snippet_may_be_cut_anywhere() {
        assert_eq!(snippet_of("## Gains The error is $\\frac{a}{b}…"), "The error is a/b + c…");
        assert_eq!(snippet_of("…+ c$ here. | Kind | Size | | --- |…"), "…a/b + c here. Kind · Size…");
        assert_eq!(snippet_of("## Gains"), "Gains");
        assert_eq!(snippet_of("A retriever's `own` words"), "A retriever's own words");
    }
}
