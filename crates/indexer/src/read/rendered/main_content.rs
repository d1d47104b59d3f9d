//! Cuts a page that Docusaurus built down to what its author wrote.

use scraper::Html;

use crate::read::html::select::selector;

/// What a page was built from.
#[derive(Clone, Copy, PartialEq)]
pub enum SourceKind {
    Markdown,
    React,
}

/// The part of a built page that matters.
pub struct MainContent {
    /// A page with the same head, and no body but the main content.
    pub html: String,
    /// The text in it that names a box, a tab or an API field. The theme may supply that, or word it its own way.
    pub labels: String,
    /// False if no element marks the content, as in an empty shell that the browser fills.
    pub is_marked: bool,
}

pub fn main_content(page: &str, source: SourceKind) -> MainContent {
    let mut page = Html::parse_document(page);
    // What the theme makes of other pages, of this page's headings and of its version.
    let generated = selector!(
        ".theme-doc-card-container, a.card.padding--lg[class*=cardContainer], .table-of-contents, \
         .theme-doc-version-banner, .theme-doc-version-badge"
    );
    let generated: Vec<_> = page.select(generated).map(|element| element.id()).collect();
    for id in generated {
        if let Some(mut node) = page.tree.get_mut(id) {
            node.detach();
        }
    }
    let root = page.root_element();
    // Most exact first. A React page has no element for its text, and may put its headline outside `<main>`.
    let candidates = match source {
        SourceKind::Markdown => {
            [selector!(".theme-doc-markdown, #__blog-post-container"), selector!("article"), selector!("main")]
        }
        SourceKind::React => {
            [selector!("#__docusaurus_skipToContent_fallback"), selector!("#__docusaurus"), selector!("body")]
        }
    };
    let main = candidates.iter().find_map(|candidate| root.select(candidate).next());
    let is_marked = main.is_some();
    let main = main.or_else(|| root.select(selector!("#__docusaurus_skipToContent_fallback")).next());
    let head: String = root.select(selector!("head > title, meta")).map(|element| element.html()).collect();
    let body = match main {
        // The attribute keeps the HTML reader from choosing some part of the content.
        Some(main) => format!("<body><div data-pagefind-body>{}</div>", main.inner_html()),
        // The HTML reader takes away the site's header, sidebar and footer.
        None => root.select(selector!("body")).map(|body| body.html()).collect(),
    };
    let label = selector!(
        "[class*=admonitionHeading], [class*=codeBlockTitle], [role=tab], summary, [class*=openapi-schema], \
         [class*=openapi-params]"
    );
    let labels = main.unwrap_or(root).select(label).flat_map(|label| label.text().chain([" "]));
    MainContent { html: format!("<!doctype html><head>{head}</head>{body}"), labels: labels.collect(), is_marked }
}
