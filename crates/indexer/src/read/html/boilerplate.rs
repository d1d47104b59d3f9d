//! Tells a page's controls, navigation and frame from its text.

use scraper::ElementRef;

use super::select::selector;

/// Controls, navigation and decoration.
pub fn is_boilerplate(element: ElementRef) -> bool {
    let known = selector!(
        "script, style, noscript, template, nav, button, select, textarea, iframe, dialog, [role=navigation], \
         [role=search], [class*=language-] > span.lang, .line-numbers-wrapper, \
         .headerlink, .hash-link, .linenos, .lineno, .boring, .viewcode-link, .toctree-wrapper, .toc, \
         .breadcrumbs, .theme-doc-toc-mobile, .theme-doc-footer, .md-content__button, .md-source-file, .md-feedback, \
         .MathJax_Preview, .MathJax, .MathJax_Display, .footnote-backref, [role=doc-backlink], [data-footnote-backref], [data-footnote-ref], \
         .footnote-reference, .footnote-ref, .footnote > .label, .footnote-definition a[href^='#fr-'], \
         [class*=themedComponent--dark], [class*=themedImage--dark], \
         .navheader, .navfooter, footer:not(blockquote *, figure *, section > *, [class*=footnote])"
    );
    let is_permalink = || {
        let shown = element.descendants().filter(|node| {
            node.parent().and_then(ElementRef::wrap).is_none_or(|parent| parent.value().name() != "title")
        });
        let mut texts = shown.filter_map(|node| node.value().as_text());
        selector!("a[href^='#']").matches(&element) && !texts.any(|text| text.contains(char::is_alphanumeric))
    };
    let is_in_heading = || {
        element
            .parent()
            .and_then(ElementRef::wrap)
            .is_some_and(|parent| selector!("h1, h2, h3, h4, h5, h6").matches(&parent))
    };
    // An accordion keeps its title in a button.
    let is_title = || selector!("[aria-controls], [class*=accordion]").matches(&element) || is_in_heading();
    let is_in_sentence = || {
        let mut neighbours = element.prev_sibling().into_iter().chain(element.next_sibling());
        neighbours.any(|node| node.value().as_text().is_some_and(|text| !text.trim().is_empty()))
            && !selector!("pre *").matches(&element)
    };
    let is_text = || element.value().name() == "button" && (is_title() || is_in_sentence());
    (known.matches(&element) && !is_text()) || (is_in_heading() && is_permalink())
}

/// The header, sidebar and footer around a page that does not mark its main content.
pub fn is_site_chrome(element: ElementRef) -> bool {
    let frame = selector!(
        "body > aside, body > * > aside, [role=banner], [role=contentinfo], .sidebar, \
         #sidebar, .navbar, .footer, #footer"
    );
    // A header that holds the page's title stays, less its navigation.
    frame.matches(&element)
        || (selector!("body > header").matches(&element) && element.select(selector!("h1")).next().is_none())
}
