//! Finds the elements that hold a page's own text.

use std::sync::LazyLock;

use scraper::{ElementRef, Html, Selector};

use super::select::{compile, selector};

/// Where generators put a page's own text, most exact first. One counts only if the page has it once.
const MAIN_CONTENT: &[&str] = &[
    ".theme-doc-markdown",
    ".md-content__inner",
    "[itemprop=articleBody]",
    ".vp-doc",
    ".bd-article",
    "main",
    "[role=main]",
    "article",
    "#content, #main, #main-content",
];

pub fn main_content(document: &Html) -> Vec<ElementRef<'_>> {
    static CANDIDATES: LazyLock<Vec<Selector>> =
        LazyLock::new(|| MAIN_CONTENT.iter().map(|css| compile(css)).collect());
    let body = selector!("[data-pagefind-body]");
    let is_outermost =
        |part: &ElementRef| !part.ancestors().filter_map(ElementRef::wrap).any(|outer| body.matches(&outer));
    let marked: Vec<_> = document.select(body).filter(is_outermost).collect();
    if !marked.is_empty() {
        return marked;
    }
    let mut found = CANDIDATES.iter().map(|candidate| document.select(candidate).collect::<Vec<_>>());
    // An article that has little of the page's prose is a card or a teaser.
    let prose =
        |element: ElementRef| element.select(selector!("p")).flat_map(|it| it.text()).map(str::len).sum::<usize>();
    let is_card = |element: ElementRef| {
        element.value().name() == "article"
            && prose(element) * 2 < prose(document.root_element())
            && element.select(selector!("h1")).next().is_none()
    };
    match found.find(|elements| elements.len() == 1 && !is_card(elements[0])) {
        Some(main) => sole_article(main[0]).unwrap_or(main),
        None => document.select(selector!("body")).collect(),
    }
}

/// Some themes put their menus and buttons in `<main>` too. This is its title and its one article, if it has no other prose.
fn sole_article(main: ElementRef<'_>) -> Option<Vec<ElementRef<'_>>> {
    let [article] = main.select(selector!("article")).collect::<Vec<_>>()[..] else { return None };
    let is_outside = |element: &ElementRef| element.ancestors().all(|outer| outer.id() != article.id());
    let prose = selector!(":is(p, pre, table, li, dd):not(header *, footer *, aside *, nav *)");
    if main.select(prose).any(|element| is_outside(&element)) {
        return None;
    }
    let title = main.select(selector!("h1")).last().filter(is_outside);
    Some(title.into_iter().chain([article]).collect())
}
