//! Removes what Material for MkDocs keeps out of its search. It strips `data-search-exclude` from the built page.

use scraper::{ElementRef, Html};

use super::select::selector;

/// Removes each block of the page's content that `searched` lacks, and says if the author's own text was among them.
pub fn remove(document: &mut Html, searched: &str) -> bool {
    // What the theme adds, what the search always skips, and marks that have survived, which the converter obeys.
    let unsearchable = selector!(
        "nav, aside, form, footer, .md-content__button, .md-post, .headerlink, .linenodiv, object, script, style, \
         h1:not([id]), h1#__skip, [data-search-exclude]"
    );
    let blocks = selector!(
        "address, article, aside, blockquote, dd, details, div, dt, figcaption, figure, form, h1, h2, h3, h4, h5, h6, \
         label, li, nav, p, pre, section, summary, td, th"
    );
    let Some(content) = document.select(selector!(".md-content__inner")).next() else { return false };
    // Each text node, with the innermost block that holds it.
    let texts = content.descendants().filter_map(|node| {
        let letters = letters(node.value().as_text()?);
        let outer = || node.ancestors().filter_map(ElementRef::wrap).take_while(|outer| *outer != content);
        let is_searchable = !letters.is_empty() && !outer().any(|outer| unsearchable.matches(&outer));
        is_searchable.then(|| (outer().find(|outer| blocks.matches(outer)).map(|it| it.id()), node.id(), letters))
    });
    let texts: Vec<_> = texts.collect();

    let (searched, mut at, mut missing) = (letters(searched), 0, Vec::new());
    for run in texts.chunk_by(|a, b| a.0 == b.0) {
        let text: String = run.iter().map(|(_, _, letters)| letters.as_str()).collect();
        // Both are in nearly the same order, so that a search seldom starts from the top.
        match searched[at..].find(&text).map(|found| at + found).or_else(|| searched.find(&text)) {
            Some(found) => at = found + text.len(),
            None => missing.extend(run.iter().map(|&(block, node, _)| (block, node))),
        }
    }
    // A blog's lists repeat the start of each post, even of one that opts out.
    let excerpts: Vec<_> = content.select(selector!(".md-post--excerpt")).map(|excerpt| excerpt.id()).collect();
    let is_leaf =
        |id: &_| document.tree.get(*id).and_then(ElementRef::wrap).is_some_and(|it| it.select(blocks).next().is_none());
    let nodes: Vec<_> = missing.iter().map(|&(block, node)| block.filter(is_leaf).unwrap_or(node)).collect();
    for id in nodes.into_iter().chain(excerpts) {
        if let Some(mut node) = document.tree.get_mut(id) {
            node.detach();
        }
    }
    !missing.is_empty()
}

fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).collect()
}
