//! Cuts a page that Docusaurus built down to what its author wrote.

use std::sync::LazyLock;

use scraper::{ElementRef, Html, Selector};

/// What a page was built from.
#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    Markdown,
    React,
}

/// The part of a built page that matters.
pub struct MainContent {
    /// A page with the same head, and no body but the main content.
    pub html: String,
    /// The text in it that names a box, a tab or an API field. The theme may supply that, or word it its own way.
    pub labels: String,
}

struct Selectors {
    /// Where the text of a doc, a post or a Markdown page is, most exact first.
    markdown: [Selector; 3],
    /// A React page has no such element, and may put its headline outside `<main>`.
    react: [Selector; 3],
    /// What the theme makes of other pages, of this page's headings and of its version.
    generated: Selector,
    labels: Selector,
    head: Selector,
}

static SELECTORS: LazyLock<Selectors> = LazyLock::new(|| {
    let compile = |css| Selector::parse(css).expect("selectors are constants that the tests compile");
    Selectors {
        markdown: [".theme-doc-markdown, #__blog-post-container", "article", "main"].map(compile),
        react: ["#__docusaurus_skipToContent_fallback", "#__docusaurus", "body"].map(compile),
        generated: compile(
            ".theme-doc-card-container, a.card.padding--lg[class*=cardContainer], .table-of-contents, \
             .theme-doc-version-banner, .theme-doc-version-badge",
        ),
        labels: compile(
            "[class*=admonitionHeading], [class*=codeBlockTitle], [role=tab], summary, [class*=openapi-schema], \
             [class*=openapi-params]",
        ),
        head: compile("head > title, meta"),
    }
});

pub fn main_content(page: &str, source: Source) -> MainContent {
    let mut page = Html::parse_document(page);
    let generated: Vec<_> = page.select(&SELECTORS.generated).map(|element| element.id()).collect();
    for id in generated {
        if let Some(mut node) = page.tree.get_mut(id) {
            node.detach();
        }
    }
    let root = page.root_element();
    let candidates = if source == Source::React { &SELECTORS.react } else { &SELECTORS.markdown };
    let main = candidates.iter().find_map(|candidate| root.select(candidate).next());
    let head: String = root.select(&SELECTORS.head).map(|element| element.html()).collect();
    let body = main.as_ref().map(ElementRef::inner_html).unwrap_or_default();
    let labels =
        main.iter().flat_map(|main| main.select(&SELECTORS.labels)).flat_map(|label| label.text().chain([" "]));
    MainContent {
        // The attribute keeps the HTML reader from choosing some part of the content.
        html: format!("<!doctype html><head>{head}</head><body><div data-pagefind-body>{body}</div>"),
        labels: labels.collect(),
    }
}
