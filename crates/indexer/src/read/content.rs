//! What every reader makes of a file, and how that becomes a document.

use std::ops::Range;

use askbook_protocol::{Annotations, Document, Heading};

use super::decode::normalize;
use super::route;
use crate::paths;

/// How large a page may be.
pub const MAX_PAGE_BYTES: u64 = 20_000_000;
/// How long a heading or a title may be, since each of its passages carries it.
pub const MAX_TITLE_CHARS: usize = 300;

/// The clean text of one page.
#[derive(Default)]
pub struct Content {
    pub text: String,
    pub headings: Vec<Heading>,
    pub annotations: Annotations,
    /// The bytes that the built HTML lacks, though readers see them.
    pub drawn_in_browser: Vec<Range<usize>>,
    /// Each starts with its line, as in "line 3: ".
    pub warnings: Vec<String>,
    /// The page has a `<meta>` that keeps search engines off it.
    pub no_index: bool,
    /// Its source has text that the page hides, or shows only under a condition. That was left out.
    pub has_hidden_text: bool,
}

impl Content {
    /// The heading that the page opens with, or else its first of level one.
    pub fn title(&self) -> Option<String> {
        let heading = self.headings.iter().find(|heading| heading.offset == 0 || heading.level == 1)?;
        Some(heading.title.clone())
    }

    /// Takes out these bytes, which are in order, and the headings, scopes and links that start among them.
    pub fn remove(&mut self, ranges: &[Range<usize>]) {
        let next = |byte: usize| ranges.partition_point(|range| range.end <= byte);
        let stays = |byte: usize| ranges.get(next(byte)).is_none_or(|range| byte < range.start);
        self.headings.retain(|heading| stays(heading.offset));
        self.annotations.scopes.retain(|(range, _)| stays(range.start));
        self.annotations.links.retain(|(range, _)| stays(range.start));
        // The place to which the start of each range moves, and then the end of the text.
        let (mut text, mut moved, mut done) = (String::new(), Vec::new(), 0);
        for range in ranges.iter().chain([&(self.text.len()..self.text.len())]) {
            text += &self.text[done..range.start];
            moved.push((range.start, text.len()));
            done = range.end;
        }
        self.text = text;
        self.move_places(|byte| {
            let (from, to) = moved[next(byte)];
            to - from.saturating_sub(byte)
        });
    }

    fn move_places(&mut self, to: impl Fn(usize) -> usize) {
        let Annotations { scopes, figures, links, .. } = &mut self.annotations;
        let ranges = scopes.iter_mut().map(|(range, _)| range).chain(&mut self.drawn_in_browser);
        let ranges = ranges.chain(links.iter_mut().map(|(range, _)| range));
        let edges = ranges.flat_map(|Range { start, end }| [start, end]);
        let headings = self.headings.iter_mut().map(|heading| &mut heading.offset);
        edges.chain(headings).chain(figures.iter_mut().map(|(byte, _)| byte)).for_each(|byte| *byte = to(*byte));
    }

    /// A `title` that is too long is cut, and opens the text whole.
    pub fn into_document(mut self, path: &str, mut title: Option<String>) -> Document {
        if let Some(short) = title.as_deref().and_then(truncate_title) {
            let opening = askbook_protocol::one_line(&title.replace(short).unwrap_or_default()) + "\n\n";
            self.move_places(|byte| byte + opening.len());
            self.text.insert_str(0, &opening);
        }
        let path = normalize(path);
        Document {
            title: title
                .or_else(|| self.title())
                .unwrap_or_else(|| route::without_number_prefix(paths::stem(&path)).into()),
            id: path.clone(),
            path,
            content: self.text,
            headings: Some(self.headings),
            annotations: self.annotations,
            ..Document::default()
        }
    }
}

/// The first words of `title` and an ellipsis; `None` if it is short enough as it is.
pub fn truncate_title(title: &str) -> Option<String> {
    let mut last = title.char_indices().skip(MAX_TITLE_CHARS - 1);
    let start = &title[..last.next()?.0];
    last.next()?;
    let words = start.rsplit_once(' ').map(|(words, _)| words).filter(|words| words.len() > start.len() / 2);
    Some(format!("{}…", words.unwrap_or(start)))
}
