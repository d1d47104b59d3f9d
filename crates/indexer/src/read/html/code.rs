//! Reads a highlighted code block: its language, its title and its lines.

use askbook_protocol::markup::{Inline, spelled};
use scraper::{ElementRef, Node};

use super::boilerplate::is_boilerplate;
use super::select::{selector, with_element};
use crate::read::decode::normalize;

/// Whether `element` titles the next code block, in Docusaurus, MkDocs, VitePress, Sphinx, Starlight or Quarto.
pub fn is_title(element: ElementRef) -> bool {
    selector!(
        "[class*=codeBlockTitle], .highlight span.filename, .vp-code-group > .tabs > label, .vp-code-block-title-text, \
         .code-block-caption, .expressive-code figcaption > .title:not(:empty), .code-with-filename-file"
    )
    .matches(&element)
}

/// The language that a class on or near the block names, if any.
pub fn language(block: ElementRef<'_>) -> &str {
    let outer = block.ancestors().take(7).filter_map(ElementRef::wrap);
    let mut classes =
        block.child_elements().take(2).chain([block]).chain(outer).flat_map(|near| near.value().classes());
    let language = classes.find_map(|class| {
        class.strip_prefix("language-").or(class.strip_prefix("highlight-")).or((class == "mermaid").then_some(class))
    });
    language.filter(|name| !matches!(*name, "default" | "none") && !name.contains('`')).unwrap_or_default()
}

/// The text of `block`, with its white space.
pub fn text(block: ElementRef) -> String {
    let mut code = String::new();
    push(block, &mut code);
    normalize(&code)
}

/// Highlighters end lines with `<br>` or wrap each in a `<div>`.
fn push(element: ElementRef, code: &mut String) {
    for child in element.children() {
        match (child.value(), ElementRef::wrap(child)) {
            (Node::Text(text), _) => code.push_str(text),
            (_, Some(child)) if !is_boilerplate(child) => {
                let start = code.len();
                match with_element(child, |it| it.span()) {
                    Some(Inline::Hidden | Inline::Struck | Inline::Picture(_)) => continue,
                    Some(span @ (Inline::Superscript | Inline::Subscript)) => {
                        push(child, code);
                        let content = code.split_off(start);
                        code.push_str(&spelled(&span, code, &content));
                    }
                    _ => push(child, code),
                }
                let name = child.value().name();
                if name == "br" || (name == "div" && !code.ends_with('\n')) {
                    code.push('\n');
                }
            }
            _ => {}
        }
    }
}
