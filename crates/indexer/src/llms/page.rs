//! Makes a page's Markdown: the text that the index read, with its links and figures put back.
//!
//! Links are noted beside the text and are in no index: only this copy needs them, so readers are spared them.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use askbook_core::scan_blocks;
use askbook_protocol::{BlockKind, Document, Figure, Scope, one_line};
use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, Options, Parser, Tag};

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
    Escape,
}

type Insertions = Vec<(usize, Mark, String)>;

impl<'a> Pages<'a> {
    pub fn new(documents: impl Iterator<Item = &'a Document>, site: &'a SiteUrl) -> Self {
        Self { site, url_by_path: documents.map(|it| (it.path.as_str(), it.url.as_str())).collect() }
    }

    /// The page under its title and its own address.
    pub fn markdown(&self, document: &Document, title: &str, images: &mut Images) -> String {
        let Document { content, annotations, .. } = document;
        let page = self.site.join(&document.url).unwrap_or_else(|| self.site.clone());
        let (blocks, mut insertions) = (scan_blocks(content), Insertions::new());
        let headings: BTreeSet<_> = document.headings.iter().flatten().map(|heading| heading.offset).collect();
        for (block, kind) in blocks.iter().filter(|(_, kind)| !matches!(kind, BlockKind::Code | BlockKind::Formula)) {
            insertions.extend(escapes(&content[block.clone()], block.start));
            if *kind == BlockKind::Heading && document.headings.is_some() && !headings.contains(&block.start) {
                insertions.push((block.start, Mark::Escape, "\\".into()));
            }
        }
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
            let block = blocks.get(blocks.partition_point(|(range, _)| range.end < *byte)).or(blocks.last());
            if let Some((block, kind)) = block.filter(|_| !url.is_empty()) {
                let rest = done.max(*byte).clamp(block.start, block.end)..block.end;
                done = insert_figure(content, rest, *kind, figure, &destination(&url), &mut insertions);
            }
        }
        // The label of a tab or an aside is its first paragraph.
        for (range, scope) in annotations.scopes.iter().rev() {
            let rest = content.get(range.start..).and_then(|text| text.strip_prefix(&scope.label));
            if rest.is_some_and(|rest| rest.starts_with("\n\n")) {
                insertions.push((range.start, Mark::LabelStart, "**".into()));
                insertions.push((range.start + scope.label.len(), Mark::LabelEnd, "**".into()));
                insertions.push((range.end, Mark::Paragraph, end_of(scope)));
            }
        }
        let first = document.headings.iter().flatten().next().filter(|heading| heading.offset == 0);
        let has_title = first.is_some_and(|heading| heading.level == 1 || heading.title == title);
        let text = inserted(content, insertions).replace("\n\n\x0c", "").replace('\x0c', "\n");
        let (heading, body) = match text.split_once('\n').unwrap_or((&text, "")) {
            (line, body) if has_title => (line.trim_start_matches('#').trim().into(), body),
            _ => (as_text(&one_line(title)), text.as_str()),
        };
        let url = self.site.link(&document.url);
        let source = if url.is_empty() { url } else { format!("Source: {url}\n\n") };
        format!("# {heading}\n\n{source}{}", body.trim_start_matches('\n')).trim_end().into()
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

/// Keeps what a renderer would take for markup, such as `Vec<T>` or `__init__`, the text that it is on the page.
/// `words` stand at the byte `start`.
fn escapes(words: &str, start: usize) -> Insertions {
    let (mut marks, indent) = (BTreeSet::new(), words.len() - words.trim_start().len());
    // An item that is indented would pass for code.
    let (words, start) = (&words[indent..], start + indent);
    for (event, range) in Parser::new_ext(words, Options::ENABLE_TABLES | Options::ENABLE_MATH).into_offset_iter() {
        let (Range { start, end }, text) = (start + range.start..start + range.end, &words[range]);
        match event {
            Event::Html(_) | Event::InlineHtml(_) | Event::Start(Tag::Link { .. } | Tag::Image { .. }) => {
                marks.extend(text.match_indices(['<', '[']).map(|(at, _)| start + at));
            }
            Event::Start(Tag::Emphasis) => marks.extend([start, end - 1]),
            Event::Start(Tag::Strong) => marks.extend([start, start + 1, end - 2, end - 1]),
            Event::Start(Tag::BlockQuote(_)) => marks.extend([start]),
            _ => {}
        }
    }
    marks.into_iter().map(|at| (at, Mark::Escape, "\\".into())).collect()
}

/// Makes an image of the figure's alt text in the `rest` of a block, or else adds one after that block. Gives the byte
/// from which to look for the next.
fn insert_figure(
    content: &str,
    rest: Range<usize>,
    kind: BlockKind,
    figure: &Figure,
    url: &str,
    insertions: &mut Insertions,
) -> usize {
    let alt = Some(figure.alt.as_str()).filter(|alt| fits_in_brackets(alt));
    let words =
        content.get(rest.clone()).filter(|_| matches!(kind, BlockKind::Prose | BlockKind::List | BlockKind::Table));
    if let Some((at, alt)) = alt.and_then(|alt| Some((rest.start + words?.find(alt)?, alt))) {
        insertions.push((at, Mark::ImageStart, "![".into()));
        insertions.push((at + alt.len(), Mark::ImageEnd, format!("]({url})")));
        return at + alt.len();
    }
    insertions.push((rest.end, Mark::Paragraph, format!("\n\n![{}]({url})", alt.unwrap_or_default())));
    rest.start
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

/// A paragraph for the end of a tab or an aside. Without it, what follows would seem to hold only under that label.
pub fn end_of(scope: &Scope) -> String {
    format!("\n\n<!-- end of: {} -->", scope.label.replace(['<', '>'], " "))
}

/// `line` with its [`escapes`].
pub fn as_text(line: &str) -> String {
    inserted(line, escapes(line, 0))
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
