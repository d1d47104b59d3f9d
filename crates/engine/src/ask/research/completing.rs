//! Adds to the hits of a search what else the answer may need.

use askbook_core::{Topic, is_in_other_language, matches_filter};
use askbook_protocol::{Hit, Problem, Reference, StockReply};

use super::{Research, unless_stopped};
use crate::ask::sources::Sources;
use crate::gather::{Shape, surround};
use crate::hits::unscored;
use crate::ports::Retriever;

impl<R: Retriever> Research<'_, R> {
    /// `has_queries` says that a plan has spelt out what the question leaves to the conversation.
    pub async fn completed(&self, mut sources: Sources, has_queries: bool) -> Result<Sources, Problem> {
        sources.page_title = self.open_page.as_ref().map(|it| it.title.clone()).unwrap_or_default();
        if sources.is_settled || sources.passages.shape != Shape::Answer {
            return Ok(sources);
        }
        // No list of words knows every follow-up, so a model gets the topic's passages too, and judges.
        if self.has_model
            && !(has_queries && sources.covered)
            && let Some(topic) = Topic::of(self.question, &self.conversation.searches(), &self.analyzer)
            && !(topic.dependence.is_follow_up() && sources.covered)
        {
            let found = unless_stopped(self.search(&topic.query, Vec::new(), &[], None).await)?;
            sources.passages.keep(found.result.hits, sources.covered);
        }
        for selection in sources.selections.iter_mut().rev() {
            self.lead_with_passage_of(selection, &mut sources.passages.hits).await?;
        }
        if sources.covered {
            let question = if self.selections.is_empty() { self.question } else { "" };
            unless_stopped(
                surround(self.retriever, &mut sources.passages, question, &self.filter(), &self.analyzer).await,
            )?;
            if let Some(most) = self.ranking.max_chunks_per_document {
                sources.passages.limit_per_page(most);
            }
        } else if is_in_other_language(self.question, &self.retriever.language()) {
            sources.stock_reply = Some(StockReply::OtherLanguage);
        }
        Ok(sources)
    }

    /// Puts the passage that `selection` stands in first. No search finds a formula or a symbol, but its page has it.
    async fn lead_with_passage_of(&self, selection: &mut Reference, hits: &mut Vec<Hit>) -> Result<(), Problem> {
        let page = if selection.url.is_empty() { self.open_page_id() } else { &selection.url };
        let (filter, passages) = (self.filter(), unless_stopped(self.retriever.passages(page, 0..u32::MAX).await)?);
        let mut known: Vec<Hit> = passages.into_iter().filter(|it| matches_filter(&filter, it)).map(unscored).collect();
        known.extend(hits.iter().cloned());
        if let Some(own) = selection.position_among(&known).map(|at| known.swap_remove(at)) {
            let found = hits.iter().position(|hit| hit.passage.id == own.passage.id).map(|at| hits.remove(at));
            hits.insert(0, found.unwrap_or(own));
        }
        selection.locate(hits);
        Ok(())
    }
}
