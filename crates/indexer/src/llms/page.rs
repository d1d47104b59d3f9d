//! Makes a page's Markdown: the text that the index read, with its links and figures put back.

use std::collections::BTreeMap;
use std::ops::Range;

use askbook_protocol::{Document, Figure, one_line};
use percent_encoding::percent_decode_str;

use super::images::Images;
use crate::paths;
use crate::read::Format;
use crate::site_url::SiteUrl;

/// The pages of a book, which may link to each other by their source files.
pub struct Pages<'a> {
    site: &'a SiteUrl,
    url_by_path: BTreeMap<&'a str, &'a str>,
}

/// What is put in at one byte, in this order, so that a link can hold an image.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Mark {
    ImageEnd,
    LinkEnd,
    LabelEnd,
    Paragraph,
    LabelStart,
    LinkStart,
    ImageStart,
}

type Insertions = Vec<(usize, Mark, String)>;

impl<'a> Pages<'a> {
    pub fn new(documents: impl Iterator<Item = &'a Document>, site: &'a SiteUrl) -> Self {
        Self { site, url_by_path: documents.map(|it| (it.path.as_str(), it.url.as_str())).collect() }
    }

    pub fn markdown(&self, document: &Document, title: &str, images: &mut Images) -> String {
        let Document { content, annotations, .. } = document;
        let page = self.site.join(&document.url).unwrap_or_else(|| self.site.clone());
        let mut insertions = Insertions::new();
        for (range, link) in &annotations.links {
            let (text, url) = (content.get(range.clone()).unwrap_or_default(), self.target(link, document, &page));
            if !url.is_empty() && text != url && fits_in_brackets(text) {
                insertions.push((range.start, Mark::LinkStart, "[".into()));
                insertions.push((range.end, Mark::LinkEnd, format!("]({})", destination(&url))));
            }
        }
        let mut figures = Vec::from_iter(&annotations.figures);
        figures.sort_by_key(|(byte, _)| *byte);
        let mut done = 0;
        for (byte, figure) in figures {
            let url = images.add(&figure.url).unwrap_or_else(|| page.link(&figure.url));
            if !url.is_empty() {
                done = insert_figure(content, done.max(*byte), figure, &destination(&url), &mut insertions);
            }
        }
        // The label of a tab or an aside is its first paragraph.
        for (range, scope) in &annotations.scopes {
            let rest = content.get(range.start..).and_then(|text| text.strip_prefix(&scope.label));
            if rest.is_some_and(|rest| rest.starts_with("\n\n")) {
                insertions.push((range.start, Mark::LabelStart, "**".into()));
                insertions.push((range.start + scope.label.len(), Mark::LabelEnd, "**".into()));
            }
        }
        with_heading(&inserted(content, insertions), title, &self.site.link(&document.url))
    }

    /// Where a link leads on the site. It is empty for the source file of a page that the index does not hold.
    fn target(&self, link: &str, document: &Document, page: &SiteUrl) -> String {
        let (file, rest) = link.split_at(link.find(['?', '#']).unwrap_or(link.len()));
        let is_source = matches!(Format::of(file), Some(Format::Markdown | Format::Notebook));
        if !is_source || file.contains(':') || file.starts_with("//") {
            return page.link(link);
        }
        let file = percent_decode_str(file).decode_utf8_lossy();
        // Generators also take a path from the top of the docs.
        let candidates = [paths::join(paths::parent(&document.path), &file), file.to_string()];
        let url = candidates.iter().find_map(|it| self.url_by_path.get(paths::clean(it).trim_start_matches('/')));
        url.filter(|url| !url.is_empty()).map(|url| self.site.link(&format!("{url}{rest}"))).unwrap_or_default()
    }
}

/// Makes an image of the figure's alt text in the block at `byte`, or else adds one after that block. Gives the byte
/// from which to look for the next.
fn insert_figure(content: &str, byte: usize, figure: &Figure, url: &str, insertions: &mut Insertions) -> usize {
    let rest = content.get(byte..).unwrap_or_default();
    let block = byte.min(content.len())..content.len() - rest.len() + rest.find("\n\n").unwrap_or(rest.len());
    let alt = Some(figure.alt.as_str()).filter(|alt| fits_in_brackets(alt));
    if let Some(text) = alt.and_then(|alt| find_in(content, &block, alt)) {
        insertions.push((text.start, Mark::ImageStart, "![".into()));
        insertions.push((text.end, Mark::ImageEnd, format!("]({url})")));
        return text.end;
    }
    let image = format!("![{}]({url})", alt.unwrap_or_default());
    // An image with no words that opens the page stands before the first block.
    let (at, text) = if byte == 0 { (0, format!("{image}\n\n")) } else { (block.end, format!("\n\n{image}")) };
    insertions.push((at, Mark::Paragraph, text));
    byte
}

fn find_in(content: &str, block: &Range<usize>, text: &str) -> Option<Range<usize>> {
    let words =
        content.get(block.clone()).filter(|words| !words.starts_with(['#', '$']) && !words.starts_with("```"))?;
    words.find(text).map(|at| block.start + at..block.start + at + text.len())
}

fn inserted(content: &str, mut insertions: Insertions) -> String {
    insertions.sort_by(|a, b| (a.0, &a.1).cmp(&(b.0, &b.1)));
    let (mut text, mut done) = (String::new(), 0);
    for (at, mark, inserted) in insertions {
        text += &content[std::mem::replace(&mut done, at)..at];
        // These would make an image of a link, or undo its bracket.
        if matches!(mark, Mark::LinkStart | Mark::ImageStart) && text.ends_with(['!', '\\']) {
            text.insert(text.len() - 1, '\\');
        }
        text += &inserted;
    }
    text + &content[done..]
}

/// `text` under a title and the page's own address.
fn with_heading(text: &str, title: &str, url: &str) -> String {
    let text = text.replace("\n\n\x0c", "").replace('\x0c', "\n");
    let (heading, body) = match text.starts_with("# ") {
        true => text.split_once('\n').map_or((text.clone(), ""), |(heading, body)| (heading.into(), body)),
        false => (format!("# {}", one_line(title)), text.as_str()),
    };
    let source = if url.is_empty() { String::new() } else { format!("Source: {url}\n\n") };
    format!("{heading}\n\n{source}{}", body.trim_start_matches('\n')).trim_end().into()
}

fn fits_in_brackets(text: &str) -> bool {
    let depth = text.chars().try_fold(0_usize, |depth, character| match character {
        '[' => Some(depth + 1),
        ']' => depth.checked_sub(1),
        _ => Some(depth),
    });
    depth == Some(0) && !text.is_empty() && !text.ends_with('\\')
}

/// An address as it can stand in a link's parentheses, and in a table's cell.
pub fn destination(url: &str) -> String {
    url.replace('(', "%28").replace(')', "%29").replace('|', "%7C").replace(' ', "%20").replace('\\', "%5C")
}
