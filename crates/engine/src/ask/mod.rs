//! The ask pipeline: accept the question, store it, find its first sources, have it answered, store that.

mod answering;
mod conversation;
mod drafts;
mod figures;
mod generating;
mod outcome;
mod planning;
mod prefetch;
mod quiz;
mod research;
mod rewrite;
mod searching;
mod selections;
mod settings;
mod streaming;
mod syllabus;
mod tools;

use askbook_chat::Answer;
use askbook_core::{parse_json, to_json};
use askbook_protocol::{
    AnswerKind, AnswerOptions, AskOptions, Problem, Progress, PromptOptions, RankingOptions, Reader, Reference,
    SearchResult, State, Turn, TurnOptions,
};

use crate::history::History;
use crate::meaning::Meaning;
use crate::ports::{Clock, Model, Retriever, on_one_edition};
use answering::Answering;
use conversation::Conversation;
pub use planning::{OwnPlanner, Planning};
pub use prefetch::prefetch;
use research::{Research, Sources};
pub use rewrite::plan_rewrite;
pub use settings::Settings;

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
    /// The question's search options, with the book's for what they leave out.
    ranking: RankingOptions,
    /// The same for who is reading.
    reader: Reader,
}

impl Attempt<'_> {
    fn uses_book(&self) -> bool {
        self.options.turn.retrieval != Some(false) && self.options.turn.selection_only != Some(true)
    }

    fn may_quiz(&self) -> bool {
        self.options.turn.quiz != Some(false) && self.options.turn.retrieval != Some(false) && !self.wants_json()
    }

    fn wants_json(&self) -> bool {
        self.options.turn.json.as_ref().is_some_and(|json| *json != false)
    }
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

        let attempt = self.attempt(&options.answer, earlier, selections);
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

        let attempt = self.attempt(options, earlier, selections::stored(&previous));
        let turn = Turn {
            id: previous.id.clone(),
            session_id: previous.session_id.clone(),
            asked_at: previous.asked_at,
            ..self.unanswered(&previous.question, &attempt)?
        };
        self.answer(turn, Attempt { previous: Some(previous), ..attempt }).await
    }

    fn attempt<'a>(&self, options: &'a AnswerOptions, earlier: Vec<Turn>, selections: Vec<Reference>) -> Attempt<'a> {
        let ranking = options.turn.search.clone().unwrap_or_default().or(&self.settings.search);
        let reader = options.reader.clone().unwrap_or_default().or(&self.settings.reader);
        Attempt { options, earlier, selections, previous: None, ranking, reader }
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
        let started = self.clock.now_ms();
        self.report(&turn);
        let answer = self.find_and_write(&mut turn, &attempt).await;
        self.finish(turn, answer, started, attempt).await
    }

    async fn finish(
        &self,
        mut turn: Turn,
        answer: Result<Answer, Problem>,
        started: u64,
        attempt: Attempt<'_>,
    ) -> Result<Turn, Problem> {
        let ended = self.clock.now_ms();
        outcome::conclude(&mut turn, answer, ended);
        figures::choose(&mut turn, &self.retriever.language());
        quiz::add_review(&mut turn, Conversation(&attempt.earlier));
        turn.processing_ms = Some(ended.saturating_sub(started));
        turn.answered_at = Some(turn.asked_at.max(ended));
        self.store(turn, attempt.previous).await
    }

    async fn find_and_write(&self, turn: &mut Turn, attempt: &Attempt<'_>) -> Result<Answer, Problem> {
        if let Some(answer) = Box::pin(self.rewrite_if_asked(turn, attempt)).await? {
            return Ok(answer);
        }
        let (question, conversation) = (turn.question.clone(), Conversation(&attempt.earlier));
        let mut meaning = Meaning::of(&question, !conversation.topic().is_empty(), &self.retriever.language());
        if attempt.options.turn.force == Some(true) {
            meaning.small_talk = None;
        }
        meaning.needs_model |= attempt.options.turn.quiz == Some(true);
        let research = Research {
            retriever: self.retriever,
            question: &question,
            meaning: &meaning,
            selections: &attempt.selections,
            conversation,
            ranking: self.settings.ranking_for(&attempt.ranking, self.model.is_some(), self.retriever.is_external()),
            page_limit: attempt.ranking.max_chunks_per_document,
            has_model: self.model.is_some(),
        };
        if let Some(answer) = self.quiz_if_asked(&research, attempt, turn).await? {
            return Ok(answer);
        }
        let mut sources = if attempt.uses_book() {
            on_one_edition(self.retriever, async || research.first_sources().await).await?
        } else {
            research.selections_alone()
        };
        if let Planning::Own(planner) = self.planning
            && attempt.uses_book()
        {
            self.record(&sources, turn);
            self.report(turn);
            sources = self.planned(planner, &research, turn, sources).await?;
        }
        self.record(&sources, turn);
        Answering { pipeline: self, attempt, research: &research, sources: &sources }.write(turn).await
    }

    /// Until an answer says which sources it takes, the turn has the best: whatever fails next, the reader has those.
    fn record(&self, Sources { selections, found, topic, .. }: &Sources, turn: &mut Turn) {
        let SearchResult { quality, retrieval, notice, hits, .. } = found;
        turn.set_match(*quality);
        (turn.retrieval, turn.notice) = (*retrieval, notice.clone());
        turn.topic = Some(topic.clone()).filter(|topic| !topic.is_empty() && *topic != turn.question);
        let best = hits.iter().take(PromptOptions::DEFAULT_CHUNKS).zip(1 + selections.len()..);
        let passages = best.map(|(hit, number)| self.retriever.reference(number, hit));
        turn.references = selections.iter().cloned().chain(passages).collect();
    }

    fn report(&self, turn: &Turn) {
        (self.on_progress)(Progress::Turn { turn });
    }

    /// Stores `turn`, unless it is worse than the `previous` answer. Gives the one that stays.
    async fn store(&self, turn: Turn, previous: Option<Turn>) -> Result<Turn, Problem> {
        let Some(better) = previous.filter(|previous| !outcome::may_replace(&turn, previous)) else {
            self.history.save(&turn).await?;
            return Ok(turn);
        };
        let refusal =
            || Problem::new("not_covered", "The book no longer seems to cover this, so the earlier answer stays.");
        let kept = Turn { error: Some(turn.error.unwrap_or_else(refusal)), retry_at: turn.retry_at, ..better };
        // A complete answer is stored free of the error. A partial one may have been stored over by a longer draft.
        if kept.state != State::Completed {
            self.history.save(&kept).await?;
        }
        Ok(kept)
    }
}
