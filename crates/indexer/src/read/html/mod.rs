//! Reads a built HTML page: finds its main content, and what its head says about it.

mod convert;
mod formula;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use encoding_rs::Encoding;
use html5ever::tendril::TendrilSink;
use scraper::{ElementRef, Html, HtmlTreeSink, Selector};

pub use convert::{is_block, is_inline};

use super::content::Content;

const MAX_NESTING: usize = 256;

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

/// Declares a CSS selector that is compiled on first use.
macro_rules! selector {
    ($css:expr) => {{
        static SELECTOR: std::sync::LazyLock<scraper::Selector> =
            std::sync::LazyLock::new(|| crate::read::html::compile($css));
        &*SELECTOR
    }};
}
use selector;

fn compile(css: &str) -> Selector {
    Selector::parse(css).expect("selectors are constants that the tests compile")
}

/// What was found in a page.
pub struct HtmlPage {
    pub content: Content,
    /// The text of `<title>`.
    pub title: String,
    pub description: Option<String>,
    /// It asks search engines to leave it out, which a whole site may do as well.
    pub no_index: bool,
    /// It is a draft, unlisted, a list of other pages or a redirect.
    pub is_hidden: bool,
}

/// Reads a whole page.
pub fn read(source: &str) -> Result<HtmlPage, String> {
    let document = parse(source)?;
    let meta = |name: &str| {
        let is_named = |meta: &ElementRef| {
            meta.attr("name").or(meta.attr("http-equiv")).is_some_and(|found| found.eq_ignore_ascii_case(name))
        };
        document
            .select(selector!("meta"))
            .filter(is_named)
            .filter_map(|meta| meta.attr("content"))
            .collect::<Vec<_>>()
            .join(" ")
    };
    // Docusaurus's banners, and the classes of its pages that only list other pages.
    let marks =
        selector!(".theme-unlisted-banner, .theme-draft-banner, html[class*=-list-page], html.blog-archive-page");
    let is_marked = document.select(marks).next().is_some();
    let title: String = document.select(selector!("head > title")).take(1).flat_map(|title| title.text()).collect();
    Ok(HtmlPage {
        content: convert::convert(&main_content(&document)),
        title: askbook_chat::one_line(&title),
        description: Some(meta("description")).filter(|text| !text.trim().is_empty()),
        no_index: meta("robots").to_lowercase().contains("noindex"),
        is_hidden: is_marked || meta("refresh").to_lowercase().contains("url") || meta("askbook") == "false",
    })
}

/// Parses in steps, since the parser's cost grows with the square of the nesting.
fn parse(source: &str) -> Result<Html, String> {
    let too_deep = || format!("its elements nest more than {MAX_NESTING} deep");
    let mut parser = html5ever::parse_document(HtmlTreeSink::new(Html::new_document()), Default::default());
    let mut rest = source;
    while !rest.is_empty() {
        let end = (rest.len().min(8192)..).find(|&end| rest.is_char_boundary(end)).unwrap_or(rest.len());
        parser.process(rest[..end].into());
        rest = &rest[end..];
        let document = parser.tokenizer.sink.sink.0.borrow();
        if document.tree.nodes().next_back().is_some_and(|last| last.ancestors().nth(MAX_NESTING).is_some()) {
            return Err(too_deep());
        }
    }
    let document = parser.finish();
    let is_too_deep =
        document.tree.nodes().any(|node| !node.has_children() && node.ancestors().nth(MAX_NESTING).is_some());
    if is_too_deep { Err(too_deep()) } else { Ok(document) }
}

fn main_content(document: &Html) -> Vec<ElementRef<'_>> {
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
    found.find(|elements| elements.len() == 1).unwrap_or_else(|| document.select(selector!("body")).collect())
}

/// The text of a piece of HTML, without its tags and with its entities resolved.
pub fn fragment_text(html: &str) -> String {
    parse(&format!("<pre>{html}")).map_or_else(|_| html.into(), |document| document.root_element().text().collect())
}

/// The encoding that a `<meta>` near the start of the page declares.
pub fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(2048)]).to_lowercase();
    let label = head.split_once("charset=").or(head.split_once("encoding="))?.1.trim_start_matches(['"', '\'', ' ']);
    Encoding::for_label(label.split(['"', '\'', ' ', ';', '>', '/']).next()?.as_bytes())
}
