//! The ask pipeline: accept the question, store it, plan, find its sources, write the answer, store that.

mod conversation;
mod drafts;
mod finding;
mod outcome;
mod planning;
mod research;
mod selections;
mod settings;
mod sources;
mod writer;

use askbook_core::{parse_json, to_json};
use askbook_protocol::{AnswerKind, AnswerOptions, AskOptions, Problem, Progress, Reference, State, Turn, TurnOptions};

use crate::history::History;
use crate::ports::{Clock, Model, Retriever};
use conversation::Conversation;
use drafts::Drafts;
pub use planning::{OwnPlanner, Planning};
pub use settings::Settings;
use writer::Writer;

/// Answers questions, and keeps them in a history.
pub struct Pipeline<'a, R, M, C> {
    /// Finds the passages.
    pub retriever: &'a R,
    /// Without one, answers are quotations.
    pub model: Option<&'a M>,
    /// Says where to look, beside the question itself.
    pub planning: Planning<'a>,
    /// Holds the conversation so far, and receives the new turn.
    pub history: &'a History,
    /// Times the answer, and paces its drafts.
    pub clock: &'a C,
    /// The book's own.
    pub settings: &'a Settings,
    /// Is told of each step.
    pub on_progress: &'a dyn Fn(Progress),
}

/// One try at answering a question.
struct Attempt<'a> {
    options: &'a AnswerOptions,
    /// The latest turns before it in its session.
    earlier: Vec<Turn>,
    selections: Vec<Reference>,
    /// The answer that it is to replace.
    previous: Option<Turn>,
}

impl<R: Retriever, M: Model, C: Clock> Pipeline<'_, R, M, C> {
    /// Fails only if the question is not accepted. Later failures are recorded in the turn.
    pub async fn ask(&self, question: &str, options: &AskOptions) -> Result<Turn, Problem> {
        let session_id = options.session_id.as_deref();
        let earlier = match session_id {
            Some(id) => self.history.turns_so_far(id).await?,
            None => Vec::new(),
        };
        let question = self.settings.limits.accept(question, !earlier.is_empty())?;
        let selections = selections::accept(options)?;

        let attempt = Attempt { options: &options.answer, earlier, selections, previous: None };
        let mut turn = self.unanswered(question, &attempt)?;
        self.history.identify(&mut turn, session_id);
        let _answering = self.history.start_answering(&turn.id).await;
        self.history.begin(&mut turn, session_id.is_none()).await?;
        self.answer(turn, attempt).await
    }

    /// Answers a stored question again, as if the later turns of its session had not been.
    pub async fn regenerate(&self, turn_id: &str, options: &AnswerOptions) -> Result<Turn, Problem> {
        let _answering = self.history.start_answering_again(turn_id).await?;
        let mut previous = self.history.turn(turn_id).await?;
        if previous.is_unfinished() {
            previous.interrupt();
        }
        let earlier = self.history.turns_before(&previous).await?;

        let attempt = Attempt { options, earlier, selections: selections::stored(&previous), previous: None };
        let turn = Turn {
            id: previous.id.clone(),
            session_id: previous.session_id.clone(),
            asked_at: previous.asked_at,
            ..self.unanswered(&previous.question, &attempt)?
        };
        self.answer(turn, Attempt { previous: Some(previous), ..attempt }).await
    }

    fn unanswered(&self, question: &str, Attempt { options, selections, .. }: &Attempt) -> Result<Turn, Problem> {
        if options.turn.selection_only == Some(true) && selections.is_empty() {
            return Err(Problem::new("selection_required", "Select some text first, or ask the whole book."));
        }
        let remembered = Some(&options.turn).filter(|&given| *given != TurnOptions::default());
        Ok(Turn {
            kind: if self.model.is_some() { AnswerKind::Generated } else { AnswerKind::Quotations },
            options: remembered.and_then(|options| parse_json(&to_json(options)).ok()),
            references: selections.clone(),
            ..Turn::new(question.into(), selections::joined(selections))
        })
    }

    async fn answer(&self, mut turn: Turn, attempt: Attempt<'_>) -> Result<Turn, Problem> {
        let Attempt { options, earlier, selections, previous } = attempt;
        let started = self.clock.now_ms();
        (self.on_progress)(Progress::Turn { turn: &turn });

        let drafts = Drafts { history: self.history, clock: self.clock, previous: previous.as_ref() };
        let writer = Writer {
            model: self.model,
            settings: self.settings,
            language: &self.retriever.language(),
            options,
            conversation: Conversation(&earlier),
            drafts: self.settings.saves_drafts.then_some(drafts),
            on_progress: self.on_progress,
        };
        let answer = match self.find_sources(&mut turn, &selections, Conversation(&earlier), &options.turn).await {
            Ok(sources) => writer.write(&mut turn, &sources).await,
            Err(problem) => Err(problem),
        };

        outcome::conclude(&mut turn, answer);
        let ended = self.clock.now_ms();
        turn.processing_ms = Some(ended.saturating_sub(started));
        turn.answered_at = Some(turn.asked_at.max(ended));
        self.store(turn, previous).await
    }

    /// Stores `turn`, unless it is worse than the `previous` answer. Gives the one that stays.
    async fn store(&self, turn: Turn, previous: Option<Turn>) -> Result<Turn, Problem> {
        let Some(better) = previous.filter(|previous| !outcome::may_replace(&turn, previous)) else {
            self.history.save(&turn).await?;
            return Ok(turn);
        };
        let refusal =
            || Problem::new("not_covered", "The book no longer seems to cover this, so the earlier answer stays.");
        let kept = Turn { error: Some(turn.error.unwrap_or_else(refusal)), ..better };
        // A complete answer is stored free of the error. A partial one may have been stored over by a longer draft.
        if kept.state != State::Completed {
            self.history.save(&kept).await?;
        }
        Ok(kept)
    }
}
