//! Asks each question as a reader would, to see what its prompts and its quotations hold.

use std::cell::RefCell;
use std::future::ready;

use askbook_chat::{Answer, AnswerWriter, Ending, Event, Prompt};
use askbook_engine::{Model, OwnPlanner, Pending, Pipeline, Planning, RemoteModel, Settings};
use askbook_protocol::{
    AnswerKind, AskOptions, Match, Plan, PlanRequest, Problem, RankingOptions, Sampling, SearchOptions, Turn, one_line,
};

use crate::cli::ask::ports::{HostClock, HostRetriever, memory_history};
use crate::host::Host;
use crate::http::HostTransport;
use crate::score::{Answers, Gold};

/// Asks for the recorded searches of each step and then says a word, or has a real model reply. It counts its calls.
struct Replier<'a, H> {
    model: Option<&'a RemoteModel<HostTransport<'a, H>>>,
    searches: &'a [Vec<String>],
    calls: RefCell<usize>,
}

impl<H: Host> Model for Replier<'_, H> {
    async fn generate(&self, prompt: &Prompt, sampling: &Sampling, on_event: &mut dyn FnMut(Event)) -> Answer {
        let step = self.calls.replace_with(|calls| *calls + 1);
        if let Some(model) = self.model {
            return model.generate(prompt, sampling, on_event).await;
        }
        let lines = self.searches.get(step).into_iter().flatten().map(|words| format!("SEARCH: {}\n", one_line(words)));
        let mut writer = AnswerWriter::new(prompt);
        writer.push(&(lines.collect::<String>() + "Done."), on_event);
        writer.finish(Ending::Complete, on_event)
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
    pub retriever: HostRetriever<'a, H>,
    pub model: Option<RemoteModel<HostTransport<'a, H>>>,
    /// Whether that model may search and read.
    pub may_look: bool,
    pub settings: Settings,
    pub ranking: RankingOptions,
}

impl<H: Host> Evaluator<'_, H> {
    /// Where else to look is said by the model if there is one, or else by the recorded `searches` or `options.queries`.
    pub async fn evaluate(
        &self,
        question: &str,
        options: &SearchOptions,
        searches: Option<&[Vec<String>]>,
        gold: &[Gold],
    ) -> Result<Answers, Problem> {
        let replier = |model, searches| Replier { model, searches, calls: RefCell::new(0) };
        let ask = async |model, planning| self.ask(question, &options.history, model, planning).await;
        let (silent, recorded) = (replier(None, &[]), RecordedQueries(&options.queries));
        let looking = replier(self.model.as_ref(), searches.unwrap_or_default());
        let planning = match &self.model {
            Some(_) => Some(if self.may_look { Planning::Model } else { Planning::Off }),
            None if searches.is_some() => Some(Planning::Model),
            None => (!options.queries.is_empty()).then_some(Planning::Own(&recorded)),
        };
        let quoted = ask(None, Planning::Off).await?;
        let first = ask(Some(&silent), Planning::Model).await?;
        let last = match planning {
            Some(planning) => Some(ask(Some(&looking), planning).await?),
            None => None,
        };

        let given = self.retriever.given.take();
        let path_of = |id: &str| given.iter().find(|passage| passage.id == id).map_or("", |passage| &passage.path);
        let is_right = |id: &str, text: &str| gold.iter().any(|gold| gold.is_in(path_of(id), text));
        let in_prompt = |turn: &Turn| turn.references.iter().any(|it| is_right(&it.chunk_id, &it.full_text));
        let answered = if self.model.is_some() { last.as_ref() } else { None };
        Ok(Answers {
            is_doubted: quoted.quality != Some(Match::Good),
            in_prompt: in_prompt(&first),
            in_planned_prompt: last.as_ref().map(in_prompt),
            in_quotations: quoted.references.iter().any(|it| it.cited && is_right(&it.chunk_id, &quoted.text)),
            quotation_chars: quoted.text.chars().count(),
            is_answered: answered.map(|turn| turn.kind == AnswerKind::Generated && turn.error.is_none()),
            calls: last.is_some().then(|| looking.calls.take()),
        })
    }

    /// Asks `earlier`, which are answered with quotations, and then `question` in one session.
    async fn ask(
        &self,
        question: &str,
        earlier: &[String],
        model: Option<&Replier<'_, H>>,
        planning: Planning<'_>,
    ) -> Result<Turn, Problem> {
        let clock = HostClock(self.host);
        let (retriever, settings, history) = (&self.retriever, &self.settings, &memory_history(&clock));
        let pipeline = Pipeline {
            retriever,
            model: None,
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
        let turn = Pipeline { model, planning, ..pipeline }.ask(question, &options).await?;
        // An empty reply is the model's own fault, and is counted. Any other error would make the figures false.
        turn.error.clone().filter(|error| error.code != "llm_empty_answer").map_or(Ok(turn), Err)
    }
}
