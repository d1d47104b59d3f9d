//! Finds a turn's sources: the bare question's at once, and better ones when its plan has come.

use askbook_core::Analyzer;
use askbook_protocol::{OpenPage, PlanRequest, Problem, Progress, Reference, Turn, TurnOptions};
use futures_util::future::try_join;

use super::conversation::{Conversation, search_text};
use super::research::{Research, unless_stopped};
use super::sources::Sources;
use super::{Pipeline, Planning};
use crate::ports::{Clock, Model, Retriever};

impl<R: Retriever, M: Model, C: Clock> Pipeline<'_, R, M, C> {
    /// Records the plan in `turn`, and reports the turn whenever there is something new to show.
    pub(super) async fn find_sources(
        &self,
        turn: &mut Turn,
        selections: &[Reference],
        conversation: Conversation<'_>,
        options: &TurnOptions,
    ) -> Result<Sources, Problem> {
        if options.retrieval == Some(false) || options.selection_only == Some(true) {
            return Ok(Sources { selections: selections.to_vec(), covered: true, ..Sources::default() });
        }
        let ranking = options.search.clone().unwrap_or_default().or(&self.settings.search);
        let page = ranking.current_page.as_deref().unwrap_or_default();
        let (question, selected_text) = (turn.question.clone(), turn.selected_text.clone());
        let research = Research {
            retriever: self.retriever,
            settings: self.settings,
            analyzer: Analyzer::new(
                Some(self.retriever.language()).filter(|it| !it.is_empty()).as_deref().unwrap_or("en"),
            ),
            question: &question,
            search_text: search_text(turn),
            selections,
            conversation,
            open_page: unless_stopped(self.retriever.passages(page, 0..1).await)?.pop(),
            ranking,
            has_model: self.model.is_some(),
            is_forced: options.force == Some(true),
        };
        let asks_model = matches!(self.planning, Planning::Model) && self.model.is_some() && !research.is_plain();
        let plans = asks_model || matches!(self.planning, Planning::Own(_));

        let unplanned = async {
            let sources = research.unplanned().await?;
            if plans {
                sources.record_in(turn);
                // Whether the book covers it is still open.
                turn.covered = true;
                (self.on_progress)(Progress::Turn { turn });
            }
            Ok::<_, Problem>(sources)
        };
        let plan = async {
            let open_page = research.open_page.clone();
            let page = open_page.map(|it| OpenPage { url: it.link_to(""), title: it.title, path: it.path });
            let (question, history) = (question.clone(), conversation.in_short());
            let request = PlanRequest { question, selected_text, history, page, outline: String::new() };
            if plans { self.plan(request).await } else { Ok(None) }
        };
        let (mut sources, mut plan) = try_join(unplanned, plan).await?;
        if let Some(plan) = &mut plan {
            if asks_model {
                research.doubt(plan, &sources);
            }
            turn.plan = Some(plan.clone());
            (self.on_progress)(Progress::Turn { turn });
            sources = research.planned(plan, sources).await?;
        }
        research.completed(sources, plan.is_some_and(|plan| !plan.queries.is_empty())).await
    }
}
