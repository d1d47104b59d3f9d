//! Reads a built HTML page: finds its main content, and what its head says about it.

mod anchor;
mod boilerplate;
mod code;
mod convert;
mod formula;
mod main_content;
mod names;
mod parse;
mod scopes;
pub mod select;
#[cfg(test)]
mod tests;

use encoding_rs::Encoding;
use scraper::{ElementRef, Html};

pub use formula::Formula;
use main_content::main_content;
pub use names::{is_block, is_inline};
use parse::parse;
pub use parse::{MAX_ATTRIBUTES, too_many_attributes};
use select::{selector, with_element};

use super::content::Content;
use super::writer::ContentWriter;

/// What was found in a page.
pub struct HtmlPage {
    pub content: Content,
    /// The text of `<title>`.
    pub title: String,
    /// Its description and keywords.
    pub metadata: Vec<(String, String)>,
    pub tags: Vec<String>,
    /// It is a draft, unlisted, a list of other pages or a redirect.
    pub is_hidden: bool,
}

/// Reads a whole page.
pub fn read(source: &str) -> Result<HtmlPage, String> {
    let page = parse(source)?;
    let document = &page.document;
    let meta = |name: &str| {
        let is_named = |meta: &ElementRef| {
            meta.attr("name")
                .or(meta.attr("http-equiv"))
                .or(meta.attr("property"))
                .is_some_and(|found| found.eq_ignore_ascii_case(name))
        };
        document
            .select(selector!("meta"))
            .filter(is_named)
            .filter_map(|meta| meta.attr("content"))
            .collect::<Vec<_>>()
            .join(if name == "description" { " " } else { ", " })
    };
    // Docusaurus's banners, and the classes of its pages that only list other pages.
    let marks =
        selector!(".theme-unlisted-banner, .theme-draft-banner, html[class*=-list-page], html.blog-archive-page");
    let is_marked = document.select(marks).next().is_some();
    let title = document.select(selector!("head > title")).next();
    let no_index = document.select(selector!("meta")).any(|meta| with_element(meta, |it| it.forbids_indexing()));
    let metadata = ["description", "keywords"].map(|name| (name.to_owned(), meta(name)));
    let mut writer = ContentWriter::default();
    let warnings = convert::convert(&page, &main_content(document), &mut writer);
    Ok(HtmlPage {
        content: Content { no_index, warnings, ..writer.finish() },
        title: askbook_protocol::one_line(&title.iter().flat_map(ElementRef::text).collect::<String>()),
        metadata: metadata.into_iter().filter(|(_, value)| !value.trim().is_empty()).collect(),
        tags: tags(document, &meta("article:tag")),
        is_hidden: is_marked || meta("refresh").to_lowercase().contains("url") || meta("askbook") == "false",
    })
}

/// The tags that Docusaurus or Material for MkDocs lists on the page, or else those that its head `declared`.
fn tags(document: &Html, declared: &str) -> Vec<String> {
    let links = document.select(selector!(".theme-doc-footer-tags-row a, .md-tags .md-tag"));
    let mut tags: Vec<String> = links.map(|link| link.text().collect()).collect();
    if tags.is_empty() {
        tags.extend(declared.split(',').map(Into::into));
    }
    tags.iter().map(|tag| askbook_protocol::one_line(tag)).filter(|tag| !tag.is_empty()).collect()
}

/// Writes a piece of HTML that stands in another kind of page, and gives the first thing that is wrong with it.
pub fn write_fragment(html: &str, writer: &mut ContentWriter) -> Result<(), String> {
    let page = parse(&format!("<x-fragment>{html}"))?;
    let warnings = convert::convert(&page, &Vec::from_iter(page.document.select(selector!("x-fragment"))), writer);
    warnings.into_iter().next().map_or(Ok(()), Err)
}

/// The text of a piece of HTML, without its tags and with its entities resolved.
pub fn fragment_text(html: &str) -> String {
    parse(&format!("<pre>{html}")).map_or_else(|_| html.into(), |page| code::text(page.document.root_element()))
}

/// The formula in a piece of MathML.
pub fn fragment_formula(mathml: &str) -> Option<Formula> {
    parse(mathml).ok()?.document.select(selector!("math")).find_map(formula::formula)
}

/// The encoding that a `<meta>` near the start of the page declares.
pub fn declared_encoding(bytes: &[u8]) -> Option<&'static Encoding> {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(2048)]).to_lowercase();
    let label = head.split_once("charset=").or(head.split_once("encoding="))?.1.trim_start_matches(['"', '\'', ' ']);
    Encoding::for_label(label.split(['"', '\'', ' ', ';', '>', '/']).next()?.as_bytes())
}
