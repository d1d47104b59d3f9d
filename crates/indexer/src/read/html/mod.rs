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
mod style_sheets;
#[cfg(test)]
mod tests;
mod unsearched;

use encoding_rs::Encoding;
use scraper::{ElementRef, Html};

pub use formula::Formula;
use main_content::main_content;
pub use names::{is_block, is_inline};
use parse::parse;
pub use parse::{MAX_ATTRIBUTES, too_many_attributes};
use select::{selector, with_element};
use style_sheets::LoadSheets;
pub use style_sheets::StyleSheet;

use super::built::SearchEntry;
use super::content::Content;
use super::figures;
use super::omitted::Reason;
use super::writer::ContentWriter;
use crate::site_url::SiteUrl;

/// What was found in a page.
pub struct HtmlPage {
    pub content: Content,
    /// The text of `<title>`.
    pub title: String,
    /// Its description and keywords.
    pub metadata: Vec<(String, String)>,
    pub tags: Vec<String>,
    /// Why no index may hold it, whatever the rest of its site says.
    pub hidden: Option<Reason>,
    /// Some of its text was left out, as the site's own search leaves it out.
    pub has_unsearched_parts: bool,
    pub facts: HtmlFacts,
}

/// What can leave a page out, depending on the other pages of its site.
#[derive(Default)]
pub struct HtmlFacts {
    /// It asks search engines to leave it out.
    pub no_index: bool,
    pub has_pagefind_body: bool,
    /// The tag that it declares, or nothing.
    pub language: String,
    /// Its site has a search file, which lacks it.
    pub is_unsearched: bool,
}

/// Reads a whole page.
pub fn read(source: &str) -> Result<HtmlPage, String> {
    read_as_searched(source, &SearchEntry::Searched, &mut |_| Vec::new())
}

/// Reads a page, less the parts that its site's own search leaves out or its linked style sheets hide.
pub fn read_as_searched(source: &str, search_entry: &SearchEntry, load: LoadSheets) -> Result<HtmlPage, String> {
    let mut page = parse(source)?;
    let has_unsearched_parts =
        matches!(search_entry, SearchEntry::Text(text) if unsearched::remove(&mut page.document, text));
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
    let has = |selector| document.select(selector).next().is_some();
    // What mkdocs-encryptcontent, hexo-blog-encrypt, hugo-encryptor and StatiCrypt put in place of a page's text.
    let encrypted =
        selector!("#mkdocs-encrypted-content, #hexo-blog-encrypt, .hugo-encryptor-container, html.staticrypt-html");
    // The classes of Docusaurus's pages that only list other pages.
    let is_list = has(selector!("html[class*=-list-page], html.blog-archive-page"));
    let hidden = if has(encrypted) {
        Some(Reason::Password)
    } else if has(selector!(".theme-unlisted-banner, .theme-draft-banner")) || meta("quarto:status") == "draft" {
        Some(Reason::Draft)
    } else if meta("askbook") == "false" {
        Some(Reason::OptOut)
    } else if let SearchEntry::Hidden(reason) = search_entry {
        Some(reason.clone())
    } else {
        let is_redirect = meta("refresh").to_lowercase().contains("url");
        (is_list || is_redirect).then_some(Reason::Generated)
    };
    let title = document.select(selector!("head > title")).next();
    let no_index = document.select(selector!("meta")).any(|meta| with_element(meta, |it| it.forbids_indexing()));
    let metadata = ["description", "keywords"].map(|name| (name.to_owned(), meta(name)));
    let mut writer = ContentWriter::default();
    let warnings = convert::convert(&page, &main_content(document), load, &mut writer);
    let mut content = Content { no_index, warnings, ..writer.finish() };
    if let Some(base) = document.select(selector!("base[href^='/'], base[href*='://']")).find_map(|it| it.attr("href"))
    {
        figures::locate(&mut content.annotations, base, None);
        if let Some(base) = SiteUrl::new(None).join(base) {
            content.annotations.links.iter_mut().for_each(|(_, address)| *address = base.link(address));
        }
    }
    Ok(HtmlPage {
        content,
        title: askbook_protocol::one_line(&title.iter().flat_map(ElementRef::text).collect::<String>()),
        metadata: metadata.into_iter().filter(|(_, value)| !value.trim().is_empty()).collect(),
        tags: tags(document, &meta("article:tag")),
        hidden,
        has_unsearched_parts,
        facts: HtmlFacts {
            no_index,
            has_pagefind_body: has(selector!("[data-pagefind-body]")),
            language: document.root_element().attr("lang").unwrap_or_default().trim().replace('_', "-"),
            is_unsearched: *search_entry == SearchEntry::Absent,
        },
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
    let roots = Vec::from_iter(page.document.select(selector!("x-fragment")));
    let warnings = convert::convert(&page, &roots, &mut |_| Vec::new(), writer);
    warnings.into_iter().next().map_or(Ok(()), Err)
}

/// The text of a piece of HTML, without its tags and with its entities resolved.
pub fn fragment_text(html: &str) -> String {
    parse(&format!("<pre>{html}")).map_or_else(|_| html.into(), |page| code::text(page.document.root_element()))
}

/// An attribute's value, in which `<` is text, with its entities resolved.
pub fn unescape(value: &str) -> String {
    if value.contains('&') { fragment_text(&value.replace('<', "&lt;")) } else { value.into() }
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
