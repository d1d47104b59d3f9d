//! Counts and groups the reports. The JSON of [`Insights`] is a public format.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use askbook_protocol::{Mode, Problem, QuestionReport, Rating};
use serde::Serialize;

use super::book::{Book, Page, page_of};
use super::outcome::{Outcome, failure};
use super::timeline::Timeline;
use super::topics::Topics;
use crate::host::Host;

/// "Hello" is answered with no passage at all.
fn is_small_talk(report: &QuestionReport) -> bool {
    let has_no_source = report.nearest.is_none() && report.citations.is_empty() && report.mode == Mode::FullBook;
    has_no_source && report.covered && report.error.is_none()
}

/// All that the page shows. Times are milliseconds since 1970.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Insights {
    pub(super) questions: usize,
    pub(super) skipped_lines: usize,
    pub(super) from: u64,
    pub(super) to: u64,
    pub(super) answered: usize,
    pub(super) rated_up: usize,
    pub(super) median_ms: Option<u64>,
    /// How often each error code ended an answer.
    pub(super) errors: BTreeMap<String, usize>,
    pub(super) timeline: Timeline,
    /// False if questions were grouped by the words that they share.
    pub(super) grouped_by_meaning: bool,
    pub(super) unanswered: Topics,
    pub(super) rated_down: Topics,
    pub(super) most_asked: Topics,
    pub(super) most_cited: Vec<CitedPage>,
    /// Absent without the index.
    pub(super) never_cited: Option<Vec<Page>>,
}

#[derive(Serialize)]
pub(super) struct CitedPage {
    #[serde(flatten)]
    pub(super) page: Page,
    /// How many answers cite it.
    pub(super) answers: usize,
}

impl Insights {
    /// `questions` are oldest first.
    pub async fn of<H: Host>(
        questions: &[QuestionReport],
        skipped_lines: usize,
        book: Option<&Book<'_, H>>,
    ) -> Result<Self, Problem> {
        let with = |outcome| questions.iter().filter(move |report| Outcome::of(report) == outcome);
        let rated = |rating| questions.iter().filter(move |report| report.rating == Some(rating));
        let mut times: Vec<_> = with(Outcome::Answered).filter_map(|report| report.processing_ms).collect();
        times.sort_unstable();
        let mut errors = BTreeMap::new();
        with(Outcome::Failed).filter_map(failure).for_each(|code| *errors.entry(code.to_owned()).or_default() += 1);

        let cited = cited_pages(questions, book);
        let uncited = |book: &Book<H>| {
            book.pages.iter().filter(|(id, _)| !cited.contains_key(id.as_str())).map(|(_, page)| page.clone()).collect()
        };
        let never_cited = book.map(uncited);
        let mut most_cited: Vec<_> = cited.into_values().collect();
        most_cited.sort_by_key(|page| Reverse(page.answers));
        Ok(Self {
            questions: questions.len(),
            skipped_lines,
            from: questions.first().map_or(0, |report| report.asked_at),
            to: questions.last().map_or(0, |report| report.asked_at),
            answered: with(Outcome::Answered).count(),
            rated_up: rated(Rating::Up).count(),
            median_ms: times.get(times.len() / 2).copied(),
            errors,
            timeline: Timeline::of(questions),
            grouped_by_meaning: book.is_some_and(Book::has_vectors),
            unanswered: Topics::of(with(Outcome::Unanswered), book).await?,
            rated_down: Topics::of(rated(Rating::Down), book).await?,
            most_asked: Topics::of(questions.iter().filter(|report| !is_small_talk(report)), book).await?,
            most_cited,
            never_cited,
        })
    }
}

/// By document id. An answer counts once for a page, however many of its passages it cites.
fn cited_pages<'a, H>(questions: &'a [QuestionReport], book: Option<&Book<H>>) -> BTreeMap<&'a str, CitedPage> {
    let mut cited = BTreeMap::new();
    for report in questions {
        let pages: BTreeMap<_, _> = report.citations.iter().map(|it| (it.document_id.as_str(), it)).collect();
        for (id, passage) in pages {
            cited.entry(id).or_insert_with(|| CitedPage { page: page_of(book, passage), answers: 0 }).answers += 1;
        }
    }
    cited
}
