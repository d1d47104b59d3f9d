//! The loop: calls the model, runs what it asks for and calls it again, until it answers or declines.

use askbook_chat::{Answer, Ask, BookContext, Decision, Purpose, ToolCall, Tools, build_prompt};
use askbook_protocol::{AnswerKind, Caveat, Incomplete, Match, Problem, Retrieval, StockReply, Turn, code};
use futures_util::future::try_join;

use super::Pipeline;
use super::answering::Answering;
use super::outcome::{count_tokens, refusal_of};
use super::research::{LEADING_HITS, unless_stopped};
use super::syllabus::Syllabus;
use crate::gather::outline_text;
use crate::hits::in_turn;
use crate::ports::{Clock, Model, Retriever};

/// The most calls to the model for one question. The last must answer.
const MAX_CALLS: usize = 3;

impl<R: Retriever, M: Model, C: Clock> Answering<'_, R, M, C> {
    /// Each call adds to the messages of the one before, so that a provider can cache those.
    pub async fn generate(&self, model: &M, ask: Ask<'_>, turn: &mut Turn) -> Result<Answer, Problem> {
        let Self { pipeline: Pipeline { settings, .. }, attempt, research, .. } = *self;
        let shows_outline =
            (ask.tools == Tools::All && ask.purpose != Purpose::Talk) || ask.purpose == Purpose::Contents;
        let outline =
            async { if shows_outline { unless_stopped(research.outline().await) } else { Ok(Default::default()) } };
        let (outline, page) = try_join(outline, async { unless_stopped(research.open_page().await) }).await?;
        let leading = ask.hits.iter().take(LEADING_HITS).map(|hit| &hit.passage);
        let near: Vec<&str> = page.iter().chain(leading).map(|it| &*it.document_id).collect();
        let book = Some(BookContext { book: &settings.title, page: page.as_ref().map_or("", |it| &it.title) });
        let mut ask = Ask { book, outline: &outline_text(&outline, &near, settings.outline_chars()), ..ask };
        let mut options =
            settings.prompt_for(&attempt.ranking, ask.purpose != Purpose::Answer || !ask.extents.is_empty());
        let mut prompt = build_prompt(&ask, &options)?;
        turn.references = self.references(&prompt.sources, ask.hits);

        // All later steps together may add as much as the first had.
        let (mut room, mut found) = (options.budget(), vec![ask.hits.to_vec()]);
        let mut has_shrunk = false;
        loop {
            let mut answer = self.pipeline.stream(model, &prompt, attempt, turn).await;
            count_tokens(turn, &mut answer);
            let overflows = answer.error.as_ref().is_some_and(|it| it.code == code::LLM_CONTEXT_OVERFLOW);
            let calls = match answer.decision.clone() {
                // It gets the best of all that was found, in half the length, and must answer from that.
                _ if overflows && answer.text.is_empty() && !std::mem::replace(&mut has_shrunk, true) => {
                    let sent: usize = prompt.messages[1..].iter().map(|message| message.content.chars().count()).sum();
                    options.max_context_chars = Some(sent.min(options.budget()) / 2);
                    ask.tools = if ask.tools == Tools::All { Tools::Spent } else { ask.tools };
                    let hits = in_turn(found.clone());
                    match build_prompt(&Ask { hits: &hits, ..ask.clone() }, &options) {
                        Ok(shorter) if shorter.messages != prompt.messages => prompt = shorter,
                        _ => return Ok(answer),
                    }
                    turn.references = self.references(&prompt.sources, &hits);
                    continue;
                }
                Decision::Look(calls) if !answer.is_broken_off() => calls,
                // The reader has something to read, and the turn still fails, so a program finds the cause in `error`.
                _ if settings.quotes_on_failure && answer.error.is_some() && answer.text.is_empty() => {
                    return Ok(self.quote_instead(turn, answer, Ask { hits: &in_turn(found), ..ask }));
                }
                _ => return Ok(self.settle(turn, answer, &ask)),
            };
            if ask.tools != Tools::All {
                // The model will not answer, so the book does.
                let quoted = self.quote(Ask { hits: &in_turn(found), caveat: Some(Caveat::WeakMatch), ..ask }, turn);
                return Ok(self.pipeline.say_at_once(turn, quoted));
            }
            if let Some(answer) = self.hand_over(model, &calls, turn).await? {
                return Ok(answer);
            }

            record(&calls, turn);
            self.pipeline.report(turn);
            let seen: Vec<_> = prompt.sources.iter().map(|source| source.chunk_id.as_str()).collect();
            let step = unless_stopped(research.look(&calls, &outline, &near, &seen).await.map(Some))?;
            if found.len() + 1 == MAX_CALLS || calls.is_empty() || step.is_none() {
                ask.tools = Tools::Spent;
            }
            let (is_out_of_reach, step) = (step.is_none(), step.unwrap_or_default());
            let (hits, extents, missing_words) = (&step.found.hits, &step.extents, &step.found.missing_words);
            let further = Ask {
                hits,
                extents,
                missing_words,
                is_out_of_reach,
                selections: &[],
                purpose: Purpose::Answer,
                ..ask.clone()
            };
            let (limits, known) = (settings.prompt_for(&attempt.ranking, !extents.is_empty()), seen.len());
            room -= prompt.extend(&calls, &further, &limits, room.min(options.budget() * 2 / 3));
            turn.references.extend(self.references(&prompt.sources[known..], hits));
            turn.set_match(step.found.quality.max(turn.quality.unwrap_or_default()));
            if step.found.notice.is_some() {
                (turn.retrieval, turn.notice) = (Retrieval::Keyword, step.found.notice);
            }
            found.push(step.found.hits);
        }
    }

    /// The answer, if `calls` ask for a task that has prompts of its own, and the book has what that needs.
    async fn hand_over(&self, model: &M, calls: &[ToolCall], turn: &mut Turn) -> Result<Option<Answer>, Problem> {
        let Self { pipeline, attempt, research, .. } = *self;
        match Syllabus::called_for(calls).filter(|_| attempt.may_quiz()) {
            Some(syllabus) => pipeline.start_quiz(model, research, syllabus, attempt, turn).await,
            None => Box::pin(pipeline.rewrite_if_called(turn, attempt, calls)).await,
        }
    }

    /// The fixed reply, if the question is small talk. One about a selection never is.
    fn small_talk(&self) -> Option<StockReply> {
        if self.sources.selections.is_empty() { self.research.meaning.small_talk } else { None }
    }

    /// Adds the book's own words to the answer of a model that has `failed`, if the question is one that they can answer.
    /// Small talk gets its fixed reply, and no error.
    fn quote_instead(&self, turn: &mut Turn, failed: Answer, ask: Ask<'_>) -> Answer {
        if let Some(reply) = self.small_talk() {
            (turn.kind, turn.references) = (AnswerKind::Quotations, Vec::new());
            return self.pipeline.say_at_once(turn, Answer::stock(reply, ask.language));
        }
        let is_task = self.research.meaning.needs_model || ask.purpose == Purpose::Talk || self.attempt.wants_json();
        if is_task || !turn.covered || ask.hits.is_empty() || failed.incomplete == Some(Incomplete::Interrupted) {
            return failed;
        }
        let caveat = (turn.quality != Some(Match::Good)).then_some(Caveat::WeakMatch);
        let Answer { text, claims, caveat, .. } = self.quote(Ask { caveat, ..ask }, turn);
        self.pipeline.say_at_once(turn, Answer { text, claims, caveat, model: None, incomplete: None, ..failed })
    }

    /// Records the model's own verdict on the sources, which outranks their scores.
    fn settle(&self, turn: &mut Turn, mut answer: Answer, ask: &Ask) -> Answer {
        if answer.decision == Decision::Decline && answer.error.is_none() {
            turn.set_match(Match::None);
            turn.kind = if ask.is_forced { AnswerKind::Generated } else { AnswerKind::NotCovered };
            if answer.text.is_empty() {
                answer.text = refusal_of(turn).into();
            }
        } else if !answer.claims.is_empty() && !turn.covered {
            turn.set_match(Match::Weak);
        } else if answer.claims.is_empty() && self.small_talk().is_some() && !ask.no_citations {
            turn.references.clear();
        }
        answer
    }
}

/// Adds what the model asked for to the turn's plan, and to the conversation's topic.
fn record(calls: &[ToolCall], turn: &mut Turn) {
    for call in calls {
        let (list, words) = match call {
            ToolCall::Search(words) => (&mut turn.plan.get_or_insert_default().queries, words),
            ToolCall::Read(name) => (&mut turn.plan.get_or_insert_default().pages, name),
            _ => continue,
        };
        if !list.contains(words) {
            list.push(words.clone());
        }
    }
    // The model's words are in the book's language, as the question may not be.
    if let Some(first) = turn.plan.as_ref().and_then(|plan| plan.queries.first().or(plan.pages.first())) {
        turn.topic = Some(format!("{first} {}", turn.question));
    }
}
