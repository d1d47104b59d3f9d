//! Notes which words of a page are links. The index has no use for that, but the page's Markdown copy has.

use std::ops::Range;

use super::ContentWriter;

/// In a finished line, a link is `START`, its words, `NUMBER`, its number among the page's, and `END`. So it keeps its
/// place through a table's layout.
const START: char = '\u{fdd5}';
const NUMBER: char = '\u{fdd6}';
const END: char = '\u{fdd7}';
pub(super) const MARKS: [char; 3] = [START, NUMBER, END];
const MAX_ADDRESS_BYTES: usize = 2000;

/// The links of the line that is being collected, each with its number.
#[derive(Default)]
pub(super) struct LineLinks {
    closed: Vec<(Range<usize>, usize)>,
    open: Option<(usize, usize)>,
}

impl LineLinks {
    pub fn open(&mut self, start: usize, number: usize) {
        let is_apart = self.closed.last().is_none_or(|(range, _)| range.end <= start);
        self.open = self.open.or(is_apart.then_some((start, number)));
    }

    /// Ends the open link at the end of `line`.
    pub fn close(&mut self, line: &str) {
        let Some((start, number)) = self.open.take() else { return };
        let (words, end) = (line.get(start..).unwrap_or_default().trim(), line.trim_end().len());
        if !words.is_empty() {
            self.closed.push((end - words.len()..end, number));
        }
    }

    /// Forgets the links in what follows `start`, which is about to be rewritten.
    pub fn forget_after(&mut self, start: usize) {
        while self.closed.pop_if(|(range, _)| range.end > start).is_some() {}
        self.open.take_if(|(own, _)| *own > start);
    }

    /// `line` with its links marked. A link that has no words yet, such as one around a card, takes the next line's.
    pub fn mark(&mut self, line: &str) -> String {
        let waiting = self.open.filter(|_| line.trim().is_empty());
        self.close(line);
        self.open = waiting.map(|(_, number)| (0, number));
        let (mut text, mut done) = (String::new(), 0);
        for (Range { start, end }, number) in self.closed.drain(..) {
            if let Some((before, words)) = line.get(done..start).zip(line.get(start..end)) {
                text += &format!("{before}{START}{words}{NUMBER}{number}{END}");
                done = end;
            }
        }
        text + &line[done..]
    }
}

/// The links of a page.
#[derive(Default)]
pub(super) struct Links {
    addresses: Vec<String>,
    pub placed: Vec<(Range<usize>, String)>,
}

impl Links {
    /// Adds `marked` to `content` without its marks, and notes where its links have come to stand.
    pub fn append(&mut self, content: &mut String, marked: &str) {
        for (before, link) in pieces(marked) {
            *content += before;
            let Some((words, number)) = link else { continue };
            let range = content.len()..content.len() + words.len();
            *content += words;
            self.placed.extend(self.addresses.get(number).map(|address| (range, address.clone())));
        }
    }
}

/// `marked` without its marks.
pub(super) fn unmarked(marked: &str) -> String {
    pieces(marked).flat_map(|(before, link)| [before, link.map_or("", |(words, _)| words)]).collect()
}

/// Each stretch of text, with the words and the number of the link that follows it.
fn pieces(marked: &str) -> impl Iterator<Item = (&str, Option<(&str, usize)>)> {
    marked.split(END).map(|piece| {
        let link = piece.split_once(START).and_then(|(before, link)| Some((before, link.split_once(NUMBER)?)));
        link.map_or((piece, None), |(before, (words, number))| {
            (before, Some((words, number.parse().unwrap_or(usize::MAX))))
        })
    })
}

impl ContentWriter {
    /// Opens a link to `address`, as the page gives it. That is empty if only running the page would tell.
    pub fn start_link(&mut self, address: &str) {
        let address = address.trim();
        // Themes make each heading a link to itself.
        let is_permalink = self.in_heading() && address.starts_with('#');
        if !address.is_empty() && address.len() <= MAX_ADDRESS_BYTES && !is_permalink && !self.line.is_hidden() {
            self.line.start_link(self.links.addresses.len());
            self.links.addresses.push(address.into());
        }
    }

    /// Closes the link, if one is open.
    pub fn end_link(&mut self) {
        self.line.end_link();
    }
}
