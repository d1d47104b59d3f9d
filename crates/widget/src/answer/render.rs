//! An answer's text as a tree, with a badge for each citation and only the links that its sources vouch for.

use askbook_protocol::{AnswerKind, NOT_FROM_THE_BOOK, Reference, Turn};
use askbook_text::fill;
use askbook_text::markdown::{self, Answer, LabelLookup, LinkCheck};
use askbook_text::markers::{self, Marker};
use askbook_text::numbering::Numbering;
use askbook_text::tree::{Element, Node};

use super::sources::SourceName;

/// Renders `text`, which runs ahead of the turn's own while it is streaming.
pub fn render(
    turn: &Turn,
    text: &str,
    streaming: bool,
    numbering: &Numbering,
    label: LabelLookup,
    safe_link: LinkCheck,
) -> Vec<Node> {
    // The widget has its own words for these.
    if turn.has_fixed_text() && !streaming {
        return Vec::new();
    }
    let marker = |at, number: usize, weak| {
        let source = SourceName::of(turn.references.iter().find(|source| source.number == number)?, label);
        let shown = numbering.shown(number);
        let name = fill(&label("badge"), &[("number", &shown.to_string()), ("title", &source.name)]);
        Some(Marker { at, number, shown, name, weak })
    };
    let markers: Vec<Marker> = if streaming {
        markers::provisional(text).into_iter().filter_map(|(at, number)| marker(at, number, false)).collect()
    } else {
        let placed = markers::of_claims(text, &turn.claims).into_iter().zip(&turn.claims);
        placed.filter_map(|(at, claim)| marker(at, claim.number, claim.weak)).collect()
    };
    let link = |address: &str| known_link(&turn.references, address, safe_link);
    // Quotations are Markdown too: the book's own signs are escaped in them.
    let mut blocks =
        markdown::answer(&Answer { text, markers: &markers, streaming, quoted: false, link: &link }, label);
    // It has its own words for a caveat too.
    if turn.caveat.is_some() && !blocks.is_empty() {
        blocks.remove(0);
    }
    if turn.kind != AnswerKind::Quotations {
        set_own_work_apart(&mut blocks, label);
    }
    blocks
}

/// Marks each block quote that holds the model's own work, and names it in the site's language.
fn set_own_work_apart(nodes: &mut [Node], label: LabelLookup) {
    for node in nodes {
        let Node::Element(element) = node else { continue };
        if element.tag == "blockquote" && take_heading(element) {
            let heading = Element::new("p", "kind").attr("dir", "auto").text(&label("notFromBook"));
            element.children.insert(0, Node::Element(heading));
            element.attributes.extend([("class", "own".into()), ("part", "own".into())]);
        } else {
            set_own_work_apart(&mut element.children, label);
        }
    }
}

/// Removes the words with which such a quote opens, and says whether it had them.
fn take_heading(quote: &mut Element) -> bool {
    let Some(Node::Element(first)) = quote.children.first_mut() else { return false };
    let Some(Node::Element(bold)) = first.children.first() else { return false };
    let [Node::Text(words)] = &bold.children[..] else { return false };
    if !words.trim_end_matches([':', '.']).eq_ignore_ascii_case(NOT_FROM_THE_BOOK) {
        return false;
    }
    first.children.remove(0);
    if first.children.first().is_some_and(|it| matches!(it, Node::Element(it) if it.tag == "br")) {
        first.children.remove(0);
    }
    if first.children.is_empty() {
        quote.children.remove(0);
    }
    true
}

/// A model may invent an address, or be told by a poisoned page to write one. Only the sources' own become links.
pub fn known_link(sources: &[Reference], address: &str, safe_link: LinkCheck) -> Option<String> {
    let url = safe_link(address)?;
    let vouches = |source: &Reference| safe_link(&source.url).as_ref() == Some(&url) || mentions(source, address);
    sources.iter().any(vouches).then_some(url)
}

/// Whether a source spells out exactly this web address.
fn mentions(source: &Reference, address: &str) -> bool {
    let mut words = source.full_text.split([' ', '\n', '(', ')', '<', '>', '`', '"']);
    address.starts_with("http") && words.any(|word| word.trim_end_matches(['.', ',', ';']) == address)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_sources_addresses_become_links() {
        let full_text = "See (https://a.example/tables), /admin or https://a.example/end.".into();
        let sources = [Reference { url: "/gears".into(), full_text, ..Reference::default() }];
        let resolve = |link: &str| Some(link.replace("https://book.example", ""));
        let is_link = |address| known_link(&sources, address, &resolve).is_some();
        assert_eq!(
            ["https://book.example/gears", "https://a.example/tables", "https://a.example/end"].map(is_link),
            [true; 3]
        );
        assert_eq!(["https://a.example/table", "https://a.example/tables?q", "/admin"].map(is_link), [false; 3]);
        assert_eq!(known_link(&sources, "https://a.example/tables", &|_| None), None);
    }
}
