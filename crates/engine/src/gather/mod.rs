//! Reads the book around what a search found, or at the place that a question names.

mod outline;
mod place;
mod procedure;
mod surroundings;
mod topics;

use askbook_chat::Purpose;
use askbook_protocol::{Hit, Passage};
pub(crate) use outline::outline_text;
pub(crate) use place::{Reading, read_place};
pub(crate) use surroundings::surround;
pub use topics::topics;

const LEADING_HITS: usize = 3;
const KEPT_HITS: usize = 2;

/// What kind of answer some passages are for. It owns what a [`Purpose`] borrows.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Shape {
    #[default]
    Answer,
    Section(String),
    Steps,
    Overview,
    Contents(String),
}

impl Shape {
    pub fn purpose(&self) -> Purpose<'_> {
        match self {
            Self::Answer => Purpose::Answer,
            Self::Section(name) => Purpose::Section(name),
            Self::Steps => Purpose::Steps,
            Self::Overview => Purpose::Overview,
            Self::Contents(outline) => Purpose::Contents(outline),
        }
    }
}

/// Passages to answer from.
#[derive(Clone, Debug, Default)]
pub(crate) struct Gathered {
    /// Best first, or in reading order if the shape is not `Answer`.
    pub hits: Vec<Hit>,
    /// Passages near them, each with how it ranks beside the scores of the hits.
    pub surrounding: Vec<(f64, Hit)>,
    pub shape: Shape,
}

impl Gathered {
    /// Makes room among the first hits for the best of `others`: behind the leading ones, or else before all.
    pub fn keep(&mut self, others: Vec<Hit>, is_behind: bool) {
        let place = if is_behind { LEADING_HITS.min(self.hits.len()) } else { 0 };
        for hit in others.into_iter().take(KEPT_HITS).rev() {
            if self.hits[..place].iter().all(|leading| leading.passage.id != hit.passage.id) {
                self.hits.retain(|other| other.passage.id != hit.passage.id);
                self.hits.insert(place, hit);
            }
        }
    }

    /// Drops the surroundings that would give a page more than `most` passages.
    pub fn limit_per_page(&mut self, most: usize) {
        let mut pages: Vec<String> = self.hits.iter().map(|hit| hit.passage.document_id.clone()).collect();
        self.surrounding.retain(|(_, Hit { passage, .. })| {
            pages.push(passage.document_id.clone());
            pages.iter().filter(|&page| *page == passage.document_id).count() <= most
        });
    }

    /// The hits, then their surroundings.
    pub fn all(&self) -> Vec<Hit> {
        self.hits.iter().chain(self.surrounding.iter().map(|(_, hit)| hit)).cloned().collect()
    }

    /// All of them, in the order in which they deserve room in a prompt.
    pub fn by_worth(&self) -> Vec<Hit> {
        let mut ranked: Vec<(f64, &Hit)> = self.hits.iter().map(|hit| (hit.score, hit)).collect();
        for (worth, hit) in &self.surrounding {
            let place = ranked.iter().rposition(|(other, _)| other >= worth).map_or(1, |at| at + 1);
            ranked.insert(place.min(ranked.len()), (*worth, hit));
        }
        ranked.into_iter().map(|(_, hit)| hit.clone()).collect()
    }
}

/// The names of the sections that a passage has text of.
fn sections_of(passage: &Passage) -> impl Iterator<Item = &str> {
    [passage.section.as_str()].into_iter().chain(passage.inner_headings.iter().map(|heading| heading.title.as_str()))
}

/// Whether `next` goes on with the section in which `passage` ends.
fn continues(passage: &Passage, next: &Passage) -> bool {
    passage.document_id == next.document_id && sections_of(passage).last() == Some(&next.section)
}
