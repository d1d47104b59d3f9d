//! Decides where a question's passages come from: nowhere, a place in the book, or a search.

mod completing;
mod searching;

use askbook_core::{Analyzer, Dependence};
use askbook_protocol::{Filter, Hit, Intent, Passage, Plan, Problem, RankingOptions, Reference, StockReply, code};

use super::conversation::Conversation;
use super::settings::Settings;
use super::sources::Sources;
use crate::gather::Shape;
use crate::intent::{Place, Scope, small_talk};
use crate::ports::Retriever;

/// A model's plan cannot take a question for talk, or for one on the open page, if a passage scores this well for it…
const CONVINCING_SCORE: f64 = 0.5;
/// …or this well, and has all of its words. A question of one word scores low.
const CONVINCING_WITH_ALL_WORDS: f64 = 0.35;

/// One question, and all that bears on where its answer is.
pub(super) struct Research<'a, R> {
    pub retriever: &'a R,
    pub settings: &'a Settings,
    pub analyzer: Analyzer,
    pub question: &'a str,
    /// The question with its selections.
    pub search_text: String,
    pub selections: &'a [Reference],
    pub conversation: Conversation<'a>,
    pub ranking: RankingOptions,
    /// The first passage of the open page.
    pub open_page: Option<Passage>,
    pub has_model: bool,
    pub is_forced: bool,
}

impl<R: Retriever> Research<'_, R> {
    /// Whether the question's words leave a model's plan nothing to add.
    pub fn is_plain(&self) -> bool {
        self.small_talk().is_some() || self.named_place().is_some_and(|it| it.question.is_none() && it.item.is_none())
    }

    /// The sources for the question as its own words describe it.
    pub async fn unplanned(&self) -> Result<Sources, Problem> {
        if let Some(reply) = self.small_talk() {
            return Ok(Sources::saying(reply));
        }
        if let Some(place) = self.named_place() {
            if let Some(sources) = self.at(&place, self.open_page_id()).await? {
                return Ok(sources);
            }
            if place == Place::whole(Scope::OpenPage) && !self.is_forced {
                return Ok(Sources::saying(StockReply::UnknownPage));
            }
        }
        let found = self.searched(&[]).await?;
        let asks_for_more = self.dependence() == Dependence::Whole;
        // What the book does not cover may be the reply to a model's quiz.
        if (asks_for_more || (self.has_model && !found.covered))
            && self.selections.is_empty()
            && let Some((place, page)) = self.conversation.place(&self.analyzer)
            && let Some(sources) = self.at(&place, page).await?
        {
            return Ok(Sources { covered: asks_for_more, is_settled: asks_for_more, ..sources });
        }
        Ok(found)
    }

    /// Keeps a model's `plan` from overruling what the question plainly `found`. Small models often mistake the intent.
    pub fn doubt(&self, plan: &mut Plan, found: &Sources) {
        let is_convincing = found.passages.hits.first().is_some_and(|Hit { passage, score, .. }| {
            let held = self.analyzer.terms(&passage.text);
            let has_all_words = self.analyzer.terms(self.question).iter().all(|term| held.contains(term));
            *score >= if has_all_words { CONVINCING_WITH_ALL_WORDS } else { CONVINCING_SCORE }
        });
        let follows_up = self.dependence().is_follow_up() && self.conversation.has_topic();
        let contradicts_itself = plan.intent == Intent::Chat && !plan.queries.is_empty();
        if contradicts_itself || (found.covered && (is_convincing || follows_up)) {
            plan.intent = Intent::Book;
        }
    }

    /// The sources for `plan`, given the `first` ones, which were found without it.
    pub async fn planned(&self, plan: &Plan, first: Sources) -> Result<Sources, Problem> {
        match plan.intent {
            _ if first.is_settled => return Ok(first),
            _ if !self.selections.is_empty() => {}
            Intent::Chat if !self.is_forced => return Ok(Sources::saying(StockReply::Abilities)),
            Intent::Page => {
                if let Some(sources) = self.at(&Place::whole(Scope::OpenPage), self.open_page_id()).await? {
                    return Ok(sources);
                }
            }
            _ => {}
        }
        if plan.queries.is_empty() {
            return Ok(first);
        }
        let mut sources = unless_stopped(self.searched(&plan.queries).await)?;
        if sources.passages.hits.is_empty() {
            return Ok(first);
        }
        // This bounds what a bad plan can cost.
        if first.covered && first.passages.shape == Shape::Answer {
            sources.passages.keep(first.passages.hits, true);
        }
        Ok(sources)
    }

    fn small_talk(&self) -> Option<StockReply> {
        small_talk(self.question).filter(|_| self.selections.is_empty() && !self.is_forced)
    }

    fn named_place(&self) -> Option<Place> {
        let has_pages = self.selections.is_empty() && !self.retriever.index_version().is_empty();
        Place::of(self.question, self.conversation.has_topic(), &self.analyzer).filter(|_| has_pages)
    }

    fn dependence(&self) -> Dependence {
        Dependence::of(&self.search_text, &self.analyzer)
    }

    fn open_page_id(&self) -> &str {
        self.open_page.as_ref().map_or("", |passage| &passage.document_id)
    }

    fn filter(&self) -> Filter {
        self.ranking.filter.clone().unwrap_or_default()
    }
}

/// For what an answer can do without: only a stop is a failure.
pub(super) fn unless_stopped<T: Default>(outcome: Result<T, Problem>) -> Result<T, Problem> {
    outcome.or_else(|problem| if problem.code == code::ABORTED { Err(problem) } else { Ok(T::default()) })
}
