//! Finds the sources of a question: in the whole book, or at one place.

use askbook_core::Topic;
use askbook_protocol::{Filter, Problem, PromptOptions, SearchOptions, code};

use super::Research;
use crate::ask::sources::Sources;
use crate::gather::{Gathered, Reading, Shape, read_place};
use crate::hits::search;
use crate::intent::Place;
use crate::ports::{Found, Retriever};

impl<R: Retriever> Research<'_, R> {
    /// The sources at `place`, if the book has it. What is asked there is searched for in it.
    pub(super) async fn at(&self, place: &Place, open_page: &str) -> Result<Option<Sources>, Problem> {
        let (filter, outline_chars) = (&self.filter(), self.settings.prompt.budget() / 3);
        let reading = Reading { open_page, discussed_page: self.conversation.page(), filter, outline_chars };
        let Some(passages) = read_place(self.retriever, place, &reading).await? else { return Ok(None) };
        let mut sources = Sources {
            passages,
            covered: true,
            is_settled: true,
            index_version: self.retriever.index_version(),
            ..Sources::default()
        };
        if let Some(question) = place.question.as_ref().filter(|_| sources.passages.shape == Shape::Overview) {
            let mut paths: Vec<_> = sources.passages.hits.iter().map(|hit| hit.passage.path.clone()).collect();
            paths.dedup();
            let Found { result, .. } =
                self.search(question, Vec::new(), &[], Some(Filter { paths, ..self.filter() })).await?;
            if result.covered {
                let surrounding = sources.passages.hits.into_iter().map(|hit| (0.0, hit)).collect();
                sources.passages = Gathered { hits: result.hits, surrounding, shape: Shape::Answer };
                (sources.retrieval, sources.notice) = (result.retrieval, result.notice);
            }
        }
        Ok(Some(sources))
    }

    pub(super) async fn searched(&self, queries: &[String]) -> Result<Sources, Problem> {
        let history = self.conversation.searches();
        let topic = Topic::of(&self.search_text, &history, &self.analyzer).filter(|it| it.dependence.is_follow_up());
        let subject = topic.map(|it| it.query).unwrap_or_default() + &queries.join(" ");
        // The reader is looking at the selection, so the book covers it whatever the scores say.
        let (selections, has_selection) = (self.selections.to_vec(), !self.selections.is_empty());
        match self.search(&self.search_text, history, queries, None).await {
            Ok(Found { result, index_version }) => Ok(Sources {
                passages: Gathered { hits: result.hits, ..Gathered::default() },
                covered: result.covered || has_selection,
                retrieval: result.retrieval,
                notice: result.notice,
                index_version,
                subject,
                selections,
                ..Sources::default()
            }),
            Err(problem) if has_selection && problem.code != code::ABORTED => {
                Ok(Sources { covered: true, notice: Some(problem), selections, ..Sources::default() })
            }
            Err(problem) => Err(problem),
        }
    }

    pub(super) async fn search(
        &self,
        text: &str,
        history: Vec<String>,
        queries: &[String],
        within: Option<Filter>,
    ) -> Result<Found, Problem> {
        let mut ranking = self.ranking.clone();
        let wanted =
            if self.has_model { self.settings.most_passages(&ranking, false) } else { PromptOptions::DEFAULT_CHUNKS };
        ranking.top_k.get_or_insert(wanted);
        ranking.filter = within.or(ranking.filter);
        // A chapter may be one long page, and hold all of the answer.
        if !self.retriever.index_version().is_empty() {
            ranking.max_chunks_per_document.get_or_insert(wanted);
        }
        search(self.retriever, text, &SearchOptions { ranking, history, queries: queries.to_vec() }).await
    }
}
