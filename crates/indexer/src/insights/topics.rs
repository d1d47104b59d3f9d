//! Gathers the questions that ask the same thing.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use askbook_core::{Analyzer, plain_words};
use askbook_protocol::{Problem, QuestionReport, Rating};
use serde::Serialize;

use super::book::{Book, Page, analyzer_of, page_of};
use crate::host::Host;

/// Each wording is compared with each topic, so only the most asked and then the newest are taken.
const MAX_WORDINGS: usize = 2000;
const MAX_TOPICS: usize = 100;
/// Rewordings of a question are mostly closer than this, and different questions on one subject mostly farther.
const SAME_COSINE: f32 = 0.68;
const SAME_SHARE_OF_WORDS: f32 = 0.6;

/// Questions in topics, the most asked first.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Topics {
    /// How many questions there are.
    pub count: usize,
    /// How many of them are in none of the topics listed.
    pub unlisted: usize,
    pub topics: Vec<Topic>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Topic {
    pub count: usize,
    pub last_asked_at: u64,
    /// The most used first.
    pub wordings: Vec<Wording>,
    /// The newest first.
    pub comments: Vec<Comment>,
    /// The paths of the pages on which readers asked.
    pub asked_on: BTreeSet<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nearest: Option<Page>,
}

#[derive(Serialize)]
pub struct Wording {
    pub question: String,
    pub count: usize,
}

#[derive(Serialize)]
pub struct Comment {
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rating: Option<Rating>,
}

/// The reports with one wording, oldest first. There is at least one.
pub(super) type SameQuestion<'a> = Vec<&'a QuestionReport>;

/// The most asked first, and then the newest. Case and punctuation make no difference.
pub(super) fn by_wording<'a>(questions: impl Iterator<Item = &'a QuestionReport>) -> Vec<SameQuestion<'a>> {
    let mut wordings = BTreeMap::<String, SameQuestion>::new();
    questions.for_each(|report| wordings.entry(plain_words(&report.question)).or_default().push(report));
    let mut wordings: Vec<_> = wordings.into_values().collect();
    wordings.sort_by_key(|asked| Reverse((asked.len(), asked[asked.len() - 1].asked_at)));
    wordings
}

enum Features {
    /// Of length 1.
    Vector(Vec<f32>),
    Words(BTreeSet<String>),
}

impl Features {
    fn new(question: &str, vector: Option<Vec<f32>>, analyzer: &Analyzer) -> Self {
        let Some(vector) = vector else { return Self::Words(analyzer.terms(question).into_iter().collect()) };
        let length = vector.iter().map(|value| value * value).sum::<f32>().sqrt();
        Self::Vector(vector.iter().map(|value| value / length).collect())
    }

    /// How close the two are, if they are close enough to ask the same thing.
    fn similarity(&self, other: &Self) -> Option<f32> {
        let (similarity, least) = match (self, other) {
            (Self::Vector(a), Self::Vector(b)) => (a.iter().zip(b).map(|(a, b)| a * b).sum(), SAME_COSINE),
            (Self::Words(a), Self::Words(b)) => {
                (a.intersection(b).count() as f32 / ((a.len() * b.len()) as f32).sqrt(), SAME_SHARE_OF_WORDS)
            }
            _ => return None,
        };
        (similarity >= least).then_some(similarity)
    }
}

impl Topics {
    /// A wording joins the topic whose first wording is closest, so that a chain of near misses cannot form one.
    pub(super) async fn of<'a, H: Host>(
        questions: impl Iterator<Item = &'a QuestionReport>,
        book: Option<&Book<'_, H>>,
    ) -> Result<Self, Problem> {
        let (wordings, analyzer) = (by_wording(questions), analyzer_of(book));
        let count = wordings.iter().map(Vec::len).sum();
        let mut groups: Vec<(Features, Vec<SameQuestion>)> = Vec::new();
        for asked in wordings.into_iter().take(MAX_WORDINGS) {
            let question = &asked[0].question;
            let vector = if let Some(book) = book { book.embed(question).await? } else { None };
            let features = Features::new(question, vector, &analyzer);
            let close = groups.iter_mut().filter_map(|(first, members)| Some((first.similarity(&features)?, members)));
            match close.max_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((_, members)) => members.push(asked),
                None => groups.push((features, vec![asked])),
            }
        }
        groups.sort_by_key(|(_, members)| Reverse(members.iter().map(Vec::len).sum::<usize>()));
        let mut topics = Vec::new();
        for (_, members) in groups.iter().take(MAX_TOPICS) {
            topics.push(Topic::of(members, book).await?);
        }
        Ok(Self { count, unlisted: count - topics.iter().map(|topic| topic.count).sum::<usize>(), topics })
    }
}

impl Topic {
    async fn of<H: Host>(members: &[SameQuestion<'_>], book: Option<&Book<'_, H>>) -> Result<Self, Problem> {
        let mut reports = members.concat();
        reports.sort_by_key(|report| Reverse(report.asked_at));
        // The reader's own search knew the conversation and the selection, so a new one is the second resort.
        let nearest = match (members[0].iter().rev().find_map(|report| report.nearest.as_ref()), book) {
            (Some(passage), _) if book.is_none_or(|book| book.pages.contains_key(&passage.document_id)) => {
                Some(page_of(book, passage))
            }
            (_, Some(book)) => book.nearest_page(&members[0][0].question).await?,
            (_, None) => None,
        };
        let comment = |it: &&QuestionReport| {
            Some(Comment { text: it.comment.clone().filter(|text| !text.trim().is_empty())?, rating: it.rating })
        };
        Ok(Self {
            count: reports.len(),
            last_asked_at: reports[0].asked_at,
            wordings: members.iter().map(|it| Wording { question: it[0].question.clone(), count: it.len() }).collect(),
            comments: reports.iter().filter_map(comment).collect(),
            asked_on: reports.iter().filter_map(|report| report.page.clone()).collect(),
            nearest,
        })
    }
}
