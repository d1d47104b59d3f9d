//! Recovers the TeX of a rendered formula, which the page holds two or three times over.

use scraper::{ElementRef, Node};

use super::select::selector;

/// A formula as its author typed it.
pub struct Formula {
    pub tex: String,
    pub display: bool,
}

/// The formula that `element` shows, if it is one of KaTeX, MathJax, MathML, Sphinx or MkDocs.
pub fn formula(element: ElementRef) -> Option<Formula> {
    if !selector!(".katex, .katex-display, math, mjx-container, .math, .arithmatex, script[type^='math/tex']")
        .matches(&element)
    {
        return None;
    }
    let first =
        |selector| std::iter::once(element).chain(element.select(selector)).find(|found| selector.matches(found));
    let source =
        first(selector!("annotation[encoding='application/x-tex'], script")).map(|source| source.text().collect());
    let attribute =
        || first(selector!("[alttext], img[alt]")).and_then(|found| found.attr("alttext").or(found.attr("alt")));
    let text: String = source
        .or_else(|| attribute().map(str::to_owned))
        .unwrap_or_else(|| as_tex(first(selector!("math")).unwrap_or(element)));
    let text = text.trim();
    let unwrapped = [("\\(", "\\)"), ("\\[", "\\]"), ("$$", "$$"), ("$", "$")]
        .iter()
        .find_map(|(open, close)| text.strip_prefix(open)?.strip_suffix(close));
    let display =
        first(selector!(".katex-display, [display=block], [display=true], div, .display, script[type*=display]"))
            .is_some();
    Some(Formula { tex: unwrapped.unwrap_or(text).into(), display })
}

/// The text of a formula that keeps no source, with what its layout says of powers, indices, fractions and roots.
fn as_tex(element: ElementRef) -> String {
    let is_scheme = selector!("msup, msub, msubsup, mfrac").matches(&element);
    let parts = element.children().filter_map(|child| match child.value() {
        Node::Text(text) if !is_scheme => Some(text.to_string()),
        _ => ElementRef::wrap(child).filter(|child| !selector!(".eqno").matches(child)).map(as_tex),
    });
    let parts: Vec<String> = parts.collect();
    match (element.value().name(), parts.as_slice()) {
        ("msup", [base, power]) => format!("{base}^{{{power}}}"),
        ("msub", [base, index]) => format!("{base}_{{{index}}}"),
        ("msubsup", [base, index, power]) => format!("{base}_{{{index}}}^{{{power}}}"),
        ("mfrac", [above, below]) => format!("\\frac{{{above}}}{{{below}}}"),
        ("msqrt", _) => format!("\\sqrt{{{}}}", parts.concat()),
        ("sup", _) => format!("^{{{}}}", parts.concat()),
        ("sub", _) => format!("_{{{}}}", parts.concat()),
        _ => parts.concat(),
    }
}
