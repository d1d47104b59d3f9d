//! Where a search gets its postings, vector scores and passages. Nothing else differs between the static index and a
//! database.

use askbook_protocol::{IndexError, Passage};

use super::query::Query;
use crate::text::TitleTerms;

/// How each passage matches one query, by passage number.
pub(super) struct Matches {
    /// The passage's own BM25.
    pub bm25: Vec<f32>,
    /// That, with a share of its document's.
    pub keywords: Vec<f32>,
    /// The share of the query's weight that the passage holds at all.
    pub shares: Vec<f32>,
    /// Absent if the query has no vector.
    pub cosines: Option<Vec<f32>>,
}

pub(super) trait Backend {
    type Error: From<IndexError>;

    /// How many of a search's queries, from the first, have their spelling corrected.
    const CORRECTED_QUERIES: usize;

    /// The width of the passages' vectors, if they have any.
    async fn dimensions(&self) -> Result<Option<usize>, IndexError>;

    /// Gives each query the terms of its text, and fetches what [`Self::matches`] and [`Self::titled`] need.
    async fn look_up(&mut self, queries: &mut [Query], title: Option<&TitleTerms>) -> Result<(), Self::Error>;

    /// `position` is that of `query` among those that were looked up.
    fn matches(&self, position: usize, query: &Query) -> Matches;

    /// Groups of the passages that open a page or a section called `title`, the closest match last.
    fn titled(&self, title: &TitleTerms) -> Vec<Vec<usize>>;

    /// Some of the passages that hold `phrase`, from those with the best `scores`.
    async fn with_phrase(&self, phrase: &str, scores: &[f32]) -> Result<Vec<usize>, IndexError>;

    /// `scores`, with 0 for the passages that cannot be hits.
    fn eligible(&self, scores: Vec<f32>) -> Vec<f32>;

    /// The passages with these numbers, in that order. `None` stands for one that it lacks.
    async fn fetch(&self, numbers: &[usize]) -> Result<Vec<Option<Passage>>, Self::Error>;
}
