//! Asks each question as a reader would, to see what its prompt and its quotations hold.

use std::future::ready;

use askbook_chat::{Answer, Event, Prompt};
use askbook_engine::{Model, OwnPlanner, Pending, Pipeline, Planning, RemoteModel, Settings};
use askbook_protocol::{AskOptions, Plan, PlanRequest, Problem, RankingOptions, Sampling, SearchOptions, Turn};

use crate::cli::ask::ports::{DiskRetriever, HostClock, memory_history};
use crate::host::Host;
use crate::http::HostTransport;
use crate::score::{Answers, Gold};

/// Has the real model plan, if there is one, and writes no answer: only the prompt is scored.
pub struct PlanOnlyModel<'a, H>(pub Option<RemoteModel<HostTransport<'a, H>>>);

impl<H: Host> Model for PlanOnlyModel<'_, H> {
    async fn generate(&self, prompt: &Prompt, sampling: &Sampling, on_event: &mut dyn FnMut(Event)) -> Answer {
        match &self.0 {
            Some(model) if prompt.is_for_plan() => model.generate(prompt, sampling, on_event).await,
            _ => Answer::default(),
        }
    }
}

struct RecordedQueries<'a>(&'a [String]);

impl OwnPlanner for RecordedQueries<'_> {
    fn plan(&self, _: PlanRequest) -> Pending<'_, Option<Plan>> {
        Box::pin(ready(Ok(Some(Plan { queries: self.0.to_vec(), ..Plan::default() }))))
    }
}

pub struct Evaluator<'a, H> {
    pub host: &'a H,
    pub retriever: DiskRetriever<'a, H>,
    pub model: PlanOnlyModel<'a, H>,
    pub settings: Settings,
    pub ranking: RankingOptions,
}

impl<H: Host> Evaluator<'_, H> {
    /// Also gives the plan: the model's if there is a model, and else that of the question's own `queries`.
    pub async fn evaluate(
        &self,
        question: &str,
        options: &SearchOptions,
        gold: &[Gold],
    ) -> Result<(Answers, Option<Plan>), Problem> {
        let recorded = RecordedQueries(&options.queries);
        let planning = match &self.model.0 {
            Some(_) => Some(Planning::Model),
            None => (!options.queries.is_empty()).then_some(Planning::Own(&recorded)),
        };
        let ask = async |model, planning| self.ask(question, &options.history, model, planning).await;
        let unplanned = ask(Some(&self.model), Planning::Off).await?;
        let planned = match planning {
            Some(planning) => Some(ask(Some(&self.model), planning).await?),
            None => None,
        };
        let quoted = ask(None, Planning::Off).await?;

        let given = self.retriever.given.take();
        let path_of = |id: &str| given.iter().find(|passage| passage.id == id).map_or("", |passage| &passage.path);
        let in_prompt = |turn: &Turn| {
            let is_right = |id: &str, text: &str| gold.iter().any(|gold| gold.is_in(path_of(id), text));
            turn.covered && turn.references.iter().any(|it| is_right(&it.chunk_id, &it.full_text))
        };
        let mut cited = quoted.references.iter().filter(|reference| reference.cited);
        let answers = Answers {
            in_prompt: in_prompt(&unplanned),
            in_planned_prompt: planned.as_ref().map(in_prompt),
            in_quotations: cited.any(|it| gold.iter().any(|gold| gold.is_in(path_of(&it.chunk_id), &quoted.text))),
            quotation_chars: quoted.text.chars().count(),
        };
        Ok((answers, planned.and_then(|turn| turn.plan)))
    }

    /// Asks `earlier` and then `question` in one session. Only the last is planned.
    async fn ask(
        &self,
        question: &str,
        earlier: &[String],
        model: Option<&PlanOnlyModel<'_, H>>,
        planning: Planning<'_>,
    ) -> Result<Turn, Problem> {
        let clock = HostClock(self.host);
        let (retriever, settings, history) = (&self.retriever, &self.settings, &memory_history(&clock));
        let pipeline = Pipeline {
            retriever,
            model,
            planning: Planning::Off,
            history,
            clock: &clock,
            settings,
            on_progress: &|_| {},
        };
        let mut options = AskOptions::default();
        options.answer.turn.search = Some(self.ranking.clone());
        for question in earlier.iter().filter(|question| !question.trim().is_empty()) {
            options.session_id = Some(pipeline.ask(question, &options).await?.session_id);
        }
        let turn = Pipeline { planning, ..pipeline }.ask(question, &options).await?;
        turn.error.clone().map_or(Ok(turn), Err)
    }
}
