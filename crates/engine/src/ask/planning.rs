//! Follows the plan of an application's own planner, if one comes in time. No failure of it fails the turn.

use std::pin::pin;

use askbook_chat::{Purpose, sanitize_queries};
use askbook_protocol::{Intent, OpenPage, Plan, PlanRequest, Problem, StockReply, Turn};
use futures_util::future::{Either, select};

use super::Pipeline;
use super::research::{LEADING_HITS, Research, Sources, insert, unless_stopped};
use crate::gather::outline_text;
use crate::meaning::{Location, Scope};
use crate::ports::{Clock, Model, Pending, Retriever};

const PLAN_TIMEOUT_MS: u32 = 4000;

/// A planner that is not the model which answers.
pub trait OwnPlanner {
    /// Starts on the plan for `request`. It fails only if the reader stops it.
    fn plan(&self, request: PlanRequest) -> Pending<'_, Option<Plan>>;
}

/// Who says where else to look.
#[derive(Clone, Copy)]
pub enum Planning<'a> {
    /// Nobody.
    Off,
    /// The model that answers, once it has seen the first sources.
    Model,
    /// The application. Its work is dropped if it takes too long.
    Own(&'a dyn OwnPlanner),
}

impl<R: Retriever, M: Model, C: Clock> Pipeline<'_, R, M, C> {
    /// The sources for `planner`'s plan, which is recorded in `turn`. The `first` were found without it.
    pub(super) async fn planned(
        &self,
        planner: &dyn OwnPlanner,
        research: &Research<'_, R>,
        turn: &mut Turn,
        first: Sources,
    ) -> Result<Sources, Problem> {
        let page = unless_stopped(research.open_page().await)?;
        let request = PlanRequest {
            question: turn.question.clone(),
            selected_text: turn.selected_text.clone(),
            history: research.conversation.in_short(),
            page: page.map(|it| OpenPage { url: it.link_to(""), title: it.title, path: it.path }),
            outline: outline_text(&unless_stopped(research.outline().await)?, &[], self.settings.outline_chars()),
        };
        let Either::Left((plan, _)) = select(planner.plan(request), pin!(self.clock.sleep(PLAN_TIMEOUT_MS))).await
        else {
            return Ok(first);
        };
        let Some(Plan { intent, queries, .. }) = plan? else { return Ok(first) };
        let queries = sanitize_queries(&queries);
        turn.plan = Some(Plan { intent, queries: queries.clone(), pages: Vec::new() });
        self.report(turn);

        let is_searched = first.extents.is_empty() && matches!(first.purpose, Purpose::Answer | Purpose::Steps(_));
        let planned = match intent {
            _ if !is_searched => None,
            _ if !first.selections.is_empty() => unless_stopped(research.around_selections(&queries).await.map(Some))?,
            Intent::Chat => return Ok(Sources::talk(StockReply::Abilities)),
            Intent::Page => return Ok(research.at(&Location::whole(Scope::OpenPage)).await?.unwrap_or(first)),
            Intent::Book if queries.is_empty() => None,
            Intent::Book => unless_stopped(research.searched(&queries).await.map(Some))?,
        };
        let Some(mut sources) = planned.filter(|it| !it.found.hits.is_empty()) else { return Ok(first) };
        // This bounds what a bad plan can cost.
        if first.found.covered && sources.purpose == Purpose::Answer {
            insert(&mut sources.found.hits, LEADING_HITS, first.found.hits.into_iter().take(2).collect());
        }
        Ok(sources)
    }
}
