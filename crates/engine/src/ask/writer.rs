//! Decides who answers a question, and has it answered: by a model, by the book in its own words, or by a refusal.

use std::cell::Cell;
use std::pin::pin;

use askbook_chat::{Answer, Ask, Event, Exchange, NOT_COVERED, Prompt, build_prompt, quote};
use askbook_protocol::{AnswerKind, AnswerOptions, Problem, Progress, PromptOptions, State, Turn};
use futures_util::future::{Either, select};

use super::drafts::Drafts;
use super::sources::Sources;
use crate::ports::{Clock, Model};

pub(super) struct Writer<'a, M, C> {
    pub model: Option<&'a M>,
    pub prompt: &'a PromptOptions,
    pub options: &'a AnswerOptions,
    pub earlier: &'a [Turn],
    pub drafts: Option<Drafts<'a, C>>,
    pub on_progress: &'a dyn Fn(Progress),
}

impl<M: Model, C: Clock> Writer<'_, M, C> {
    /// Gives `turn` its references, and has its answer written.
    pub async fn write(&self, turn: &mut Turn, sources: &Sources) -> Result<Answer, Problem> {
        // Until a prompt says which of them fit, all are kept: whatever fails next, the reader has the passages.
        turn.references = sources.all();
        let options = &self.options.turn;
        // A model that is pressed can say something without passages. A quotation cannot.
        let is_pressed = options.force == Some(true) && (self.model.is_some() || !sources.hits.is_empty());
        if !turn.covered && !is_pressed {
            turn.kind = AnswerKind::NotCovered;
            return Ok(self.say_at_once(turn, Answer { text: NOT_COVERED.into(), ..Answer::default() }));
        }

        let (question, history) = (turn.question.clone(), exchanges(self.earlier));
        let ask = Ask {
            question: &question,
            hits: &sources.hits,
            selection: sources.selection(),
            history: &history,
            language: &sources.language,
            no_retrieval: options.retrieval == Some(false) && sources.selection().is_none(),
            no_citations: options.citations == Some(false),
            json: options.json.as_ref(),
        };
        match self.model {
            Some(model) => {
                let prompt = build_prompt(&ask, self.prompt)?;
                turn.references = sources.taken(&prompt.sources);
                self.start(turn);
                Ok(self.stream(model, &prompt, turn, &sources.language).await)
            }
            None if ask.no_retrieval => Err(Problem::new(
                "llm_required",
                "Without a model, answers come from the book. Turn retrieval on, or set a model.",
            )),
            None => {
                let (quoted, answer) = quote(&ask);
                turn.references = sources.taken(&quoted);
                Ok(self.say_at_once(turn, answer))
            }
        }
    }

    fn start(&self, turn: &mut Turn) {
        turn.state = State::Processing;
        (self.on_progress)(Progress::Turn { turn });
    }

    /// Reports an answer that needs no model in the same steps as one that streams.
    fn say_at_once(&self, turn: &mut Turn, answer: Answer) -> Answer {
        self.start(turn);
        (self.on_progress)(Progress::Text { piece: &answer.text, text: &answer.text });
        answer
    }

    async fn stream(&self, model: &M, prompt: &Prompt, turn: &Turn, language: &str) -> Answer {
        let unsaved_text = Cell::new(Some(String::new()));
        let mut on_event = |event: Event| match event {
            Event::Thinking => (self.on_progress)(Progress::Thinking),
            Event::Text { piece, text } => {
                unsaved_text.set(Some(text.into()));
                (self.on_progress)(Progress::Text { piece, text });
            }
        };
        let answer = pin!(model.generate(prompt, &self.options.sampling, &mut on_event));
        let Some(drafts) = &self.drafts else { return answer.await };
        match select(answer, pin!(drafts.keep(turn.clone(), &unsaved_text, &prompt.sources, language))).await {
            Either::Left((answer, _)) => answer,
            Either::Right((never, _)) => match never {},
        }
    }
}

/// The earlier turns that said something.
fn exchanges(earlier: &[Turn]) -> Vec<Exchange> {
    let answered = earlier.iter().filter(|turn| !turn.text.is_empty() && turn.kind != AnswerKind::NotCovered);
    answered
        .map(|turn| Exchange {
            question: turn.question.clone(),
            selected_text: turn.selected_text.clone(),
            answer: turn.text.clone(),
        })
        .collect()
}
