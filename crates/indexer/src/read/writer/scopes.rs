//! Notes where tabs, asides and what only a browser draws start and end.

use std::ops::Range;

use askbook_core::bullet_length;
use askbook_protocol::{Scope, ScopeKind, one_line, shorten};

use super::ContentWriter;
use crate::read::content::Content;

/// Each block of a scope carries its label.
const MAX_LABEL_CHARS: usize = 120;

/// A part of a page that is more than its text.
#[derive(Clone, Copy, PartialEq)]
pub enum Region {
    Scope(ScopeKind),
    /// The built HTML lacks it, though readers see it.
    DrawnInBrowser,
}

#[derive(Default)]
pub(super) struct Regions {
    /// In the order in which they open, each with its label. One that is still open ends at `usize::MAX`.
    all: Vec<(Range<usize>, Region, Option<String>)>,
    /// Positions in `all`.
    open: Vec<usize>,
}

impl Regions {
    /// Gives `content` the scopes that have a label, and what is drawn in the browser.
    pub fn finish(self, content: &mut Content) {
        for (range, region, label) in self.all {
            let range = range.start..range.end.min(content.text.len());
            match (region, label.filter(|label| !label.is_empty())) {
                (Region::Scope(kind), Some(label)) => content.annotations.scopes.push((range, Scope { kind, label })),
                (Region::DrawnInBrowser, _) => content.drawn_in_browser.push(range),
                _ => {}
            }
        }
    }

    /// Notes a diagram, which is written in one go.
    pub fn add_diagram(&mut self, range: Range<usize>) {
        self.all.push((range, Region::DrawnInBrowser, None));
    }
}

impl ContentWriter {
    /// Opens a region. What a scope holds before [`Self::end_label`] is its label.
    pub fn start_region(&mut self, region: Region) {
        self.end_block();
        self.after_item = false;
        let start = self.next_block_start();
        self.regions.open.push(self.regions.all.len());
        // A cell or a heading has no blocks.
        self.regions.all.push((start..usize::MAX, region, self.in_one_line().then(String::new)));
    }

    /// Ends the label of the innermost scope, unless it has one.
    ///
    /// The label stays in the text, for whoever reads only that. As a field, it reaches a quotation of one sentence.
    pub fn end_label(&mut self) {
        self.end_block();
        let Some((range, _, label @ None)) = self.regions.open.last().map(|&at| &mut self.regions.all[at]) else {
            return;
        };
        let written = self.content.get(range.start..).unwrap_or_default();
        let words = written[bullet_length(written).unwrap_or(0)..].trim_start_matches('#');
        let start: String = words.chars().take(2 * MAX_LABEL_CHARS).collect();
        *label = Some(shorten(&one_line(&start), MAX_LABEL_CHARS));
    }

    /// Closes the innermost region.
    pub fn end_region(&mut self) {
        self.end_block();
        self.after_item = false;
        if let Some(at) = self.regions.open.pop() {
            self.regions.all[at].0.end = self.content.len();
        }
    }

    pub(super) fn next_block_start(&self) -> usize {
        if self.content.is_empty() { 0 } else { self.content.len() + 2 }
    }
}
