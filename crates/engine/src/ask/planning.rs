//! Gets the plan of a search, if one comes in time. No failure of a planner fails the turn.

use std::pin::pin;

use askbook_chat::{plan_prompt, read_plan, sanitize_plan};
use askbook_protocol::{Incomplete, Plan, PlanRequest, Problem, Sampling};
use futures_util::future::{Either, select};

use super::Pipeline;
use crate::gather::outline_text;
use crate::ports::{Clock, Model, Pending, Retriever};

/// A plan takes about 60 tokens. The rest is room for a model that reasons.
const PLAN_TOKENS: u32 = 768;
/// The outline takes this share of the prompt's budget, so that a small model reads it in time.
const OUTLINE_SHARE: usize = 4;
const MOST_OUTLINE_CHARS: usize = 4000;

/// A planner that is not the model which answers.
pub trait OwnPlanner {
    /// Starts on the plan for `request`. It fails only if the reader stops it.
    fn plan(&self, request: PlanRequest) -> Pending<'_, Option<Plan>>;
}

/// Who plans the search.
#[derive(Clone, Copy)]
pub enum Planning<'a> {
    /// Nobody.
    Off,
    /// The model that answers, if there is one.
    Model,
    /// The application. Its work is dropped if it takes too long.
    Own(&'a dyn OwnPlanner),
}

impl<R: Retriever, M: Model, C: Clock> Pipeline<'_, R, M, C> {
    /// Adds the outline to `request`, and has it planned. Only a stop is a failure.
    pub(super) async fn plan(&self, mut request: PlanRequest) -> Result<Option<Plan>, Problem> {
        let settings = self.settings;
        let planned = async {
            let outline = self.retriever.outline().await.unwrap_or_default();
            request.outline = outline_text(&outline, MOST_OUTLINE_CHARS.min(settings.prompt.budget() / OUTLINE_SHARE));
            if let Planning::Own(planner) = self.planning {
                return Ok(planner.plan(request).await?.map(sanitize_plan));
            }
            let Some(model) = self.model else {
                return Ok(None);
            };
            let prompt = plan_prompt(&request, &settings.title, &self.retriever.language(), settings.plan_timeout_ms);
            let sampling = Sampling { max_tokens: Some(PLAN_TOKENS), ..Sampling::default() };
            let reply = model.generate(&prompt, &sampling, &mut |_| {}).await;
            match reply.incomplete {
                Some(Incomplete::Stopped) => Err(Problem::aborted()),
                _ => Ok(read_plan(&reply.text).filter(|_| reply.error.is_none())),
            }
        };
        match select(pin!(planned), pin!(self.clock.sleep(settings.plan_timeout_ms))).await {
            Either::Left((plan, _)) => plan,
            Either::Right(_) => Ok(None),
        }
    }
}
