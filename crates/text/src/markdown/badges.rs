//! Moves a badge that would stand alone on a line into the code, table or formula that it cites.

use crate::tree::{Element, Node};

/// Does so throughout `parent`.
pub fn attach(parent: &mut Element) {
    for mut node in std::mem::take(&mut parent.children) {
        if let Node::Element(block) = &mut node {
            match block.tag {
                "p" => {
                    if let Some(host) = parent.children.last_mut().and_then(host_in) {
                        host.children.extend(take_badges(&mut block.children));
                        if host.tag == "p" {
                            set_beside_formulas(host);
                        }
                        if block.children.is_empty() {
                            continue;
                        }
                    }
                    set_beside_formulas(block);
                }
                "blockquote" | "ul" | "ol" | "li" => attach(block),
                _ => {}
            }
        }
        parent.children.push(node);
    }
}

fn element(node: &mut Node) -> Option<&mut Element> {
    if let Node::Element(element) = node { Some(element) } else { None }
}

/// Where the badges for a block go: in a code block's bar, in a table's header, or after the last words.
fn host_in(node: &mut Node) -> Option<&mut Element> {
    let block = element(node)?;
    match (block.tag, block.get("class")) {
        ("p" | "th", _) | ("span", None) => Some(block),
        ("div" | "table", _) => host_in(block.children.first_mut()?),
        ("blockquote" | "ul" | "ol" | "li" | "tr", _) => host_in(block.children.last_mut()?),
        _ => None,
    }
}

/// Removes the badges that `nodes` start with, unless a sentence goes on from them, as in "[1] says that".
fn take_badges(nodes: &mut Vec<Node>) -> Vec<Node> {
    let is_cite = |node: &Node| matches!(node, Node::Element(cite) if cite.get("class") == Some("cite"));
    let is_blank = |node: &Node| matches!(node, Node::Text(text) if text.trim().is_empty());
    let count = nodes.iter().take_while(|node| is_cite(node) || is_blank(node)).count();
    let goes_on = |text: &str| text.trim_start_matches(' ').starts_with(char::is_lowercase);
    let ends_sentence =
        |node: &Node| matches!(node, Node::Element(cite) if cite.children.last() == Some(&Node::Text(".".into())));
    if !nodes[..count].iter().any(is_cite)
        || (matches!(nodes.get(count), Some(Node::Text(text)) if goes_on(text)) && !ends_sentence(&nodes[count - 1]))
    {
        return Vec::new();
    }
    let without_punctuation = |mut node: Node| {
        element(&mut node)?.children.retain(|child| matches!(child, Node::Element(_)));
        Some(node)
    };
    nodes.drain(..count).filter_map(without_punctuation).collect()
}

/// Sets the badges that follow a displayed formula beside it, where an equation has its number.
fn set_beside_formulas(paragraph: &mut Element) {
    let is_formula = |node: &Node| matches!(node, Node::Element(it) if matches!(it.get("class"), Some("maths display" | "cited-formula")));
    let mut after = Vec::new();
    // From the end, so that each formula is looked at with only what stands between it and the next.
    while let Some(at) = paragraph.children.iter().rposition(is_formula) {
        let mut rest = paragraph.children.split_off(at + 1);
        let badges = take_badges(&mut rest);
        let Some(Node::Element(mut formula)) = paragraph.children.pop() else { break };
        if !badges.is_empty() && formula.get("data-tex").is_some() {
            formula = Element::new("span", "cited-formula").child(formula);
        }
        formula.children.extend(badges);
        after.extend(rest.into_iter().rev().chain([Node::Element(formula)]));
    }
    paragraph.children.extend(after.into_iter().rev());
}
