//! Recovers the TeX of a rendered formula, which the page holds two or three times over.

use scraper::ElementRef;

use super::selector;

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
    let text: String = source.or_else(|| attribute().map(str::to_owned)).unwrap_or_else(|| {
        let is_number = |node: &ElementRef| selector!(".eqno").matches(node);
        let shown = first(selector!("math")).unwrap_or(element);
        let texts = shown
            .descendants()
            .filter(|node| !node.ancestors().take(3).filter_map(ElementRef::wrap).any(|outer| is_number(&outer)));
        texts.filter_map(|node| node.value().as_text()).map(|text| &**text).collect()
    });
    let text = text.trim();
    let unwrapped = [("\\(", "\\)"), ("\\[", "\\]"), ("$$", "$$"), ("$", "$")]
        .iter()
        .find_map(|(open, close)| text.strip_prefix(open)?.strip_suffix(close));
    let display =
        first(selector!(".katex-display, [display=block], [display=true], div, .display, script[type*=display]"))
            .is_some();
    Some(Formula { tex: unwrapped.unwrap_or(text).into(), display })
}
