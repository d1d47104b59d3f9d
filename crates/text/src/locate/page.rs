//! A page's text, reduced to what a passage is known by, and the tabs that it stands in.

use std::iter::successors;
use std::ops::Range;

use askbook_protocol::one_line;

use super::phrases::Phrase;
use crate::is_word_char;

/// The letters and digits of `text`.
pub fn fold(text: &str) -> String {
    text.chars().filter(|&c| is_word_char(c)).collect()
}

/// The letters and digits of a page, in the order in which the indexer reads it: each tab's label, and then its text.
#[derive(Default)]
pub struct PageText {
    pub folded: String,
    /// Where the passage's heading stands.
    pub anchor: usize,
    /// The bytes at which a word may start or end.
    edges: Vec<usize>,
    tabs: Vec<Tab>,
}

struct Tab {
    /// The number of the first tab beside it.
    group: usize,
    label: String,
    /// Empty, at the start of its group, while the page has no text for it.
    text: Range<usize>,
}

impl PageText {
    /// Adds a piece of text. Nothing tells whether a word goes on in the next.
    pub fn push(&mut self, text: &str) {
        for word in text.split(|c| !is_word_char(c)).filter(|word| !word.is_empty()) {
            self.edges.push(self.folded.len());
            self.folded += word;
            self.edges.push(self.folded.len());
        }
    }

    /// Keeps one stretch from running on into text that the page shows elsewhere.
    pub fn push_break(&mut self) {
        self.folded.push('\n');
    }

    /// Adds a group of tabs that have no text yet. Tabs are numbered in the order in which they are added.
    pub fn add_tabs(&mut self, labels: impl Iterator<Item = String>) {
        let (group, at) = (self.tabs.len(), self.folded.len());
        self.tabs.extend(labels.map(|label| Tab { group, label: plain_label(&label), text: at..at }));
    }

    /// Gives a tab what has been pushed since `start`.
    pub fn end_tab(&mut self, number: usize, start: usize) {
        self.tabs[number].text = start..self.folded.len();
    }

    /// From the anchor to the end, and then from the start.
    pub(super) fn places_of<'a>(&'a self, phrase: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        let step = phrase.chars().next().map_or(1, char::len_utf8);
        let next = move |from: usize| Some(from + self.folded.get(from..)?.find(phrase)?);
        let all_from = move |from| successors(next(from), move |at| next(at + step));
        all_from(self.anchor).chain(all_from(0).take_while(|&at| at < self.anchor)).map(|at| at..at + phrase.len())
    }

    pub(super) fn is_blank(&self, bytes: Range<usize>) -> bool {
        self.folded[bytes].trim().is_empty()
    }

    pub(super) fn is_whole_words(&self, bytes: &Range<usize>) -> bool {
        [bytes.start, bytes.end].iter().all(|edge| self.edges.binary_search(edge).is_ok())
    }
}

/// Signs count, since they tell C from C++.
pub(super) fn plain_label(label: &str) -> String {
    one_line(&label.replace(['`', '*', '\\'], "")).to_ascii_lowercase()
}

/// For each group of tabs, the one whose label a passage has given last.
pub(super) struct Choice<'a> {
    page: &'a PageText,
    by_group: Vec<Option<usize>>,
}

impl<'a> Choice<'a> {
    pub fn new(page: &'a PageText) -> Self {
        Self { page, by_group: vec![None; page.tabs.len()] }
    }

    /// Moves on to the passage's next phrase, and says whether that is a tab's label.
    pub fn follow(&mut self, phrase: &Phrase) -> bool {
        let mut is_label = false;
        for (number, tab) in self.page.tabs.iter().enumerate() {
            if phrase.paragraph.as_ref() == Some(&tab.label) {
                (self.by_group[tab.group], is_label) = (Some(number), true);
            }
        }
        is_label
    }

    pub fn is_in_chosen_tab(&self, byte: usize) -> bool {
        self.tabs_around(byte).any(|(tab, chosen)| tab.label == chosen.label)
    }

    pub fn is_in_other_tab(&self, byte: usize) -> bool {
        self.tabs_around(byte).any(|(tab, chosen)| tab.label != chosen.label)
    }

    /// Each tab that holds this byte, with the chosen one of its group.
    fn tabs_around(&self, byte: usize) -> impl Iterator<Item = (&Tab, &Tab)> {
        let around = self.page.tabs.iter().filter(move |tab| tab.text.contains(&byte));
        around.filter_map(|tab| Some((tab, &self.page.tabs[self.by_group[tab.group]?])))
    }

    /// The nearest of the chosen tabs that have no text.
    pub fn undrawn_tab_near(&self, byte: usize) -> Option<usize> {
        let PageText { tabs, anchor, .. } = self.page;
        let undrawn = self.by_group.iter().flatten().copied().filter(|&number| tabs[number].text.is_empty());
        undrawn.min_by_key(|&number| {
            let Tab { group, text, .. } = &tabs[number];
            let is_around = tabs.iter().any(|tab| tab.group == *group && tab.text.contains(&byte));
            (!is_around, text.start < *anchor, text.start.abs_diff(byte))
        })
    }
}
