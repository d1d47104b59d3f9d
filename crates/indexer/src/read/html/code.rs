//! Reads a highlighted code block: its language, its title and its lines.

use askbook_protocol::markup::{Inline, spelled};
use scraper::{ElementRef, Node};

use super::boilerplate::is_boilerplate;
use super::select::{selector, with_element};
use crate::read::code::DIFF_MARK;
use crate::read::decode::normalize;

/// Whether `element` titles the next code block, in Docusaurus, MkDocs, VitePress, Sphinx, Starlight or Quarto.
pub fn is_title(element: ElementRef) -> bool {
    selector!(
        "[class*=codeBlockTitle], .highlight span.filename, .vp-code-group > .tabs > label, .vp-code-block-title-text, \
         .code-block-caption, .expressive-code figcaption > .title:not(:empty), .code-with-filename-file"
    )
    .matches(&element)
}

/// The language that the block or a class near it names, if any.
pub fn language(block: ElementRef<'_>) -> &str {
    let outer = block.ancestors().take(7).filter_map(ElementRef::wrap);
    let mut classes =
        block.child_elements().take(2).chain([block]).chain(outer).flat_map(|near| near.value().classes());
    let language = classes.find_map(|class| {
        class.strip_prefix("language-").or(class.strip_prefix("highlight-")).or((class == "mermaid").then_some(class))
    });
    let language = block.attr("data-language").filter(|name| !name.contains(char::is_whitespace)).or(language);
    language.filter(|name| !matches!(*name, "default" | "none") && !name.contains('`')).unwrap_or_default()
}

/// The text of `block`, with its white space.
pub fn text(block: ElementRef) -> String {
    let mut code = String::new();
    push(block, &mut code);
    code
}

/// Highlighters end lines with `<br>` or wrap each in a `<div>`.
fn push(element: ElementRef, code: &mut String) {
    for child in element.children() {
        match (child.value(), ElementRef::wrap(child)) {
            (Node::Text(text), _) => code.push_str(&normalize(text)),
            (_, Some(child)) if !is_boilerplate(child) && !is_annotation(child) => {
                let start = code.len();
                match with_element(child, |it| it.span()) {
                    Some(Inline::Hidden | Inline::Decorative | Inline::Struck | Inline::Picture(_)) => continue,
                    Some(span @ (Inline::Superscript | Inline::Subscript)) => {
                        push(child, code);
                        let content = code.split_off(start);
                        code.push_str(&spelled(&span, code, &content));
                    }
                    _ => push(child, code),
                }
                // The highlighter of a diff may have left the mark in the text.
                if let Some(mark) = with_element(child, |it| it.diff_mark())
                    && (start == 0 || code[..start].ends_with('\n'))
                    && !code[start..].starts_with([mark, DIFF_MARK])
                {
                    code.insert_str(start, &format!("{DIFF_MARK}{mark}"));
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

/// The number of a line, or of a note on it. Highlighters keep readers from selecting these.
fn is_annotation(element: ElementRef) -> bool {
    let known = selector!(".code-annotation-anchor, .conum, .conum + b, .ln, .lnt, .line-number, .gutter, .linenr");
    let is_unselectable =
        element.attr("style").is_some_and(|style| style.replace(' ', "").contains("user-select:none"));
    (known.matches(&element) || is_unselectable) && !element.text().any(|text| text.contains(char::is_alphabetic))
}
