//! Has a question answered: by a model, which may look further first, by the book in its own words, or by a refusal.

use std::cell::RefCell;
use std::pin::pin;

use askbook_chat::{
    Answer, Ask, BookContext, Decision, Event, Prompt, Purpose, Selection, Source, ToolCall, Tools, build_prompt,
    find_claims, quote,
};
use askbook_core::is_in_other_language;
use askbook_protocol::{
    AnswerKind, Caveat, Correction, Hit, Match, NOT_COVERED, Problem, Progress, Reference, State, Turn, code,
};
use futures_util::future::{Either, select, try_join};

use super::drafts::Drafts;
use super::research::{Research, Sources, unless_stopped};
use super::{Attempt, Pipeline, Planning};
use crate::gather::outline_text;
use crate::hits::in_turn;
use crate::ports::{Clock, Model, Retriever};

/// The most calls to the model for one question. The last must answer.
const MAX_CALLS: usize = 3;

impl<R: Retriever, M: Model, C: Clock> Pipeline<'_, R, M, C> {
    /// Gives `turn` its references, and has its answer written.
    pub(super) async fn write(
        &self,
        turn: &mut Turn,
        sources: &Sources,
        research: &Research<'_, R>,
        attempt: &Attempt<'_>,
    ) -> Result<Answer, Problem> {
        let (options, conversation, quality) = (&attempt.options.turn, research.conversation, sources.found.quality);
        let selections: Vec<_> = (sources.selections.iter())
            .map(|it| Selection { text: &it.full_text, title: &it.source_name, section: &it.section })
            .collect();
        let (history, language) = (conversation.exchanges(), self.language(&sources.found.hits));
        let wants_json = options.json.as_ref().is_some_and(|json| *json != false);
        let may_look = matches!(self.planning, Planning::Model) && attempt.uses_book() && !wants_json;
        let ask = Ask {
            question: research.question,
            hits: &sources.found.hits,
            selections: &selections,
            purpose: sources.purpose.clone(),
            wanted: sources.wanted,
            subject: &sources.subject,
            topic: if sources.is_follow_up { conversation.topic() } else { "" },
            focus: &sources.focus,
            extents: &sources.extents,
            missing_words: &sources.found.missing_words,
            tools: if may_look { Tools::All } else { Tools::Off },
            is_forced: options.force == Some(true),
            history: &history,
            language: &language,
            no_retrieval: options.retrieval == Some(false) && selections.is_empty(),
            no_citations: options.citations == Some(false),
            json: options.json.as_ref(),
            ..Ask::default()
        };
        // A model can look further, say something without passages, or judge what follows from a conversation.
        let may_answer = quality != Match::None || may_look || ask.is_forced || !conversation.topic().is_empty();
        let needs_model = research.meaning.needs_model && self.model.is_none();
        let answer = match (self.model, sources.stock_reply) {
            (Some(model), _) if may_answer => return self.generate(model, ask, turn, sources, research, attempt).await,
            (None, _) if ask.no_retrieval => {
                let message = "Without a model, answers come from the book. Turn retrieval on, or set a model.";
                return Err(Problem::new("llm_required", message));
            }
            // What such a task finds by its words has no bearing on it.
            _ if needs_model && quality != Match::Good => {
                turn.set_match(Match::Good);
                self.quote(Ask { hits: &[], caveat: Some(Caveat::NeedsModel), ..ask }, turn, sources)
            }
            _ if quality == Match::None && (!ask.is_forced || ask.hits.is_empty()) => {
                turn.kind = AnswerKind::NotCovered;
                let refusal = Answer { text: NOT_COVERED.into(), ..Answer::default() };
                sources.stock_reply.map_or(refusal, |reply| Answer::stock(reply, &language))
            }
            (_, Some(reply)) if ask.purpose == Purpose::Talk => Answer::stock(reply, &language),
            _ => {
                let weak = (quality != Match::Good).then_some(Caveat::WeakMatch);
                self.quote(Ask { caveat: needs_model.then_some(Caveat::NeedsModel).or(weak), ..ask }, turn, sources)
            }
        };
        Ok(self.say_at_once(turn, answer))
    }

    /// An application's retriever names no language, so its hits are taken for English unless they plainly are not.
    fn language(&self, hits: &[Hit]) -> String {
        let is_english = |hit: &Hit| !is_in_other_language(&hit.passage.text, "en");
        match self.retriever.language() {
            language if language.is_empty() && hits.first().is_some_and(is_english) => "en".into(),
            language => language,
        }
    }

    fn quote(&self, ask: Ask<'_>, turn: &mut Turn, sources: &Sources) -> Answer {
        let as_searched = |question: String, it: &Correction| question.replace(&it.typed, &it.searched);
        let corrected = sources.found.corrections.iter().fold(ask.question.into(), as_searched);
        let question = sources.found.borrowed_words.as_ref().unwrap_or(&corrected);
        let (quoted, answer) = quote(&Ask { question, ..ask }, &|text| self.retriever.embed_sentence(text));
        (turn.kind, turn.references) = (AnswerKind::Quotations, self.references(&quoted, ask.hits, sources));
        answer
    }

    /// Calls the model until it answers or declines. Each call adds to the messages of the one before.
    async fn generate(
        &self,
        model: &M,
        ask: Ask<'_>,
        turn: &mut Turn,
        first: &Sources,
        research: &Research<'_, R>,
        attempt: &Attempt<'_>,
    ) -> Result<Answer, Problem> {
        let shows_outline = ask.tools == Tools::All || ask.purpose == Purpose::Contents;
        let outline = async { if shows_outline { unless_stopped(research.outline().await) } else { Ok(Vec::new()) } };
        let (outline, page) = try_join(outline, async { unless_stopped(research.open_page().await) }).await?;
        let near: Vec<&str> =
            page.iter().chain(ask.hits.iter().take(3).map(|hit| &hit.passage)).map(|it| &*it.document_id).collect();
        let book = Some(BookContext { book: &self.settings.title, page: page.as_ref().map_or("", |it| &it.title) });
        let is_whole_part = ask.purpose != Purpose::Answer || !ask.extents.is_empty();
        let ask = Ask { book, outline: &outline_text(&outline, &near, self.settings.outline_chars()), ..ask };
        let mut options = self.settings.prompt_for(&attempt.ranking, is_whole_part);
        let mut prompt = build_prompt(&ask, &options)?;
        turn.references = self.references(&prompt.sources, ask.hits, first);

        // All later steps together may add as much as the first had.
        let (mut room, mut found, mut tools) = (options.budget(), vec![ask.hits.to_vec()], ask.tools);
        let (mut tokens, mut has_shrunk) = (None, false);
        loop {
            let mut answer = self.stream(model, &prompt, tools, turn, ask.language, attempt).await;
            tokens = [tokens, answer.token_count].into_iter().flatten().reduce(u32::saturating_add);
            answer.token_count = tokens;
            let overflows = answer.error.as_ref().is_some_and(|it| it.code == code::LLM_CONTEXT_OVERFLOW);
            let calls = match answer.decision.clone() {
                // It gets the best of all that was found, in half the length, and must answer from that.
                _ if overflows && answer.text.is_empty() && !std::mem::replace(&mut has_shrunk, true) => {
                    let sent: usize = prompt.messages[1..].iter().map(|message| message.content.chars().count()).sum();
                    options.max_context_chars = Some(sent.min(options.budget()) / 2);
                    let hits = in_turn(found.clone());
                    tools = if tools == Tools::Off { tools } else { Tools::Spent };
                    match build_prompt(&Ask { hits: &hits, tools, ..ask.clone() }, &options) {
                        Ok(shorter) if shorter.messages != prompt.messages => prompt = shorter,
                        _ => return Ok(answer),
                    }
                    turn.references = self.references(&prompt.sources, &hits, first);
                    continue;
                }
                Decision::Look(calls) if answer.error.is_none() && answer.incomplete.is_none() => calls,
                _ => return Ok(settle(turn, answer, &ask, research.meaning.small_talk.is_some())),
            };
            if tools == Tools::Spent {
                // The model will not answer, so the book does.
                let ask = Ask { hits: &in_turn(found), caveat: Some(Caveat::WeakMatch), ..ask };
                let quoted = Answer { token_count: tokens, ..self.quote(ask, turn, first) };
                return Ok(self.say_at_once(turn, quoted));
            }

            record(&calls, turn);
            self.report(turn);
            let seen: Vec<_> = prompt.sources.iter().map(|source| source.chunk_id.as_str()).collect();
            let step = unless_stopped(research.look(&calls, &outline, &near, &seen).await)?;
            let is_last = found.len() + 1 == MAX_CALLS || calls.is_empty();
            tools = if is_last { Tools::Spent } else { Tools::All };
            let (hits, extents, missing_words) = (&step.found.hits, &step.extents, &step.found.missing_words);
            let further =
                Ask { hits, extents, missing_words, tools, selections: &[], purpose: Purpose::Answer, ..ask.clone() };
            let limits = self.settings.prompt_for(&attempt.ranking, !extents.is_empty());
            let known = prompt.sources.len();
            room -= prompt.extend(&calls, &further, &limits, room.min(options.budget() * 2 / 3));
            turn.references.extend(self.references(&prompt.sources[known..], hits, first));
            turn.set_match(step.found.quality.max(turn.quality.unwrap_or_default()));
            self.report(turn);
            found.push(step.found.hits);
        }
    }

    /// Copies of those that a prompt or a quotation has `taken` of the selections and `hits`, under its numbers.
    fn references(&self, taken: &[Source], hits: &[Hit], sources: &Sources) -> Vec<Reference> {
        let version = self.retriever.index_version();
        let reference = |source: &Source| match source.hit {
            Some(hit) => Some(Reference::from_hit(source.number, hits.get(hit)?, &version)),
            None => sources.selections.get(source.number - 1).cloned(),
        };
        taken.iter().filter_map(reference).collect()
    }

    /// Reports an answer that needs no model in the same steps as one that streams.
    fn say_at_once(&self, turn: &mut Turn, answer: Answer) -> Answer {
        (turn.state, turn.caveat) = (State::Processing, answer.caveat);
        self.report(turn);
        (self.on_progress)(Progress::Text { piece: &answer.text, text: &answer.text });
        answer
    }

    /// One call. While the model may still look further, the sources are settled only by its first text.
    async fn stream(
        &self,
        model: &M,
        prompt: &Prompt,
        tools: Tools,
        turn: &Turn,
        language: &str,
        attempt: &Attempt<'_>,
    ) -> Answer {
        let draft = Turn { state: State::Processing, ..turn.clone() };
        let mut is_settled = tools != Tools::All;
        self.report(if is_settled { &draft } else { turn });
        let text_so_far = RefCell::new(String::new());
        let mut on_event = |event: Event| match event {
            Event::Thinking => (self.on_progress)(Progress::Thinking),
            Event::Text { piece, text } => {
                if !std::mem::replace(&mut is_settled, true) {
                    self.report(&draft);
                }
                let mut copy = text_so_far.borrow_mut();
                copy.truncate(text.len() - piece.len());
                copy.push_str(piece);
                (self.on_progress)(Progress::Text { piece, text });
            }
        };
        let answer = pin!(model.generate(prompt, &attempt.options.sampling, &mut on_event));
        if !self.settings.saves_drafts {
            return answer.await;
        }
        let drafts = Drafts { history: self.history, clock: self.clock, previous: attempt.previous.as_ref() };
        let claims_of = |text: &str| find_claims(text, &prompt.sources, language);
        match select(answer, pin!(drafts.keep(draft.clone(), &text_so_far, &claims_of))).await {
            Either::Left((answer, _)) => answer,
            Either::Right((never, _)) => match never {},
        }
    }
}

/// Adds what the model asked for to the turn's plan, and to the conversation's topic.
fn record(calls: &[ToolCall], turn: &mut Turn) {
    for call in calls {
        let plan = turn.plan.get_or_insert_default();
        let (list, words) = match call {
            ToolCall::Search(words) => (&mut plan.queries, words),
            ToolCall::Read(name) => (&mut plan.pages, name),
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

/// Records the model's own verdict on the sources, which outranks their scores.
fn settle(turn: &mut Turn, mut answer: Answer, ask: &Ask, is_small_talk: bool) -> Answer {
    if answer.decision == Decision::Decline && answer.error.is_none() {
        turn.set_match(Match::None);
        turn.kind = if ask.is_forced { AnswerKind::Generated } else { AnswerKind::NotCovered };
        if answer.text.is_empty() {
            answer.text = NOT_COVERED.into();
        }
    } else if !answer.claims.is_empty() && !turn.covered {
        turn.set_match(Match::Weak);
    } else if answer.claims.is_empty() && is_small_talk && ask.selections.is_empty() && !ask.no_citations {
        turn.references.clear();
    }
    answer
}
