//! Decides who answers: a model, the book in its own words, or nobody.

use std::rc::Rc;

use askbook_chat::{Answer, Ask, Purpose, Selection, Source, Tools, quote};
use askbook_core::is_in_other_language;
use askbook_protocol::{AnswerKind, Caveat, Correction, Hit, Match, Problem, Reference, Turn};

use super::outcome::refusal_of;
use super::research::{Research, Sources};
use super::{Attempt, Pipeline, Planning};
use crate::gather::neighbours;
use crate::ports::{Clock, Model, Retriever};

/// A question whose first sources have been found.
pub(super) struct Answering<'a, R, M, C> {
    pub pipeline: &'a Pipeline<'a, R, M, C>,
    pub attempt: &'a Attempt<'a>,
    pub research: &'a Research<'a, R>,
    pub sources: &'a Sources,
}

impl<R: Retriever, M: Model, C: Clock> Answering<'_, R, M, C> {
    /// Gives `turn` its references, and has its answer written.
    pub async fn write(&self, turn: &mut Turn) -> Result<Answer, Problem> {
        let Self { pipeline, attempt, research, sources } = *self;
        let (options, conversation, quality) = (&attempt.options.turn, research.conversation, sources.found.quality);
        let selections: Vec<_> = (sources.selections.iter())
            .map(|it| Selection { text: &it.full_text, title: &it.source_name, section: &it.section })
            .collect();
        let (mut history, language) = (conversation.exchanges(), self.language(&sources.found.hits));
        let is_alone = options.selection_only == Some(true);
        // Other answers would bring in the rest of the book.
        history.retain(|earlier| !is_alone || earlier.selected_text == turn.selected_text);
        let may_look = matches!(pipeline.planning, Planning::Model) && attempt.uses_book() && !attempt.wants_json();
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
            tools: match (may_look, is_alone && !attempt.wants_json()) {
                (true, _) => Tools::All,
                (_, true) => Tools::Selection,
                _ => Tools::Off,
            },
            may_quiz: attempt.may_quiz(),
            offers_choices: pipeline.settings.prompt.choices != Some(false),
            is_forced: options.force == Some(true),
            history: &history,
            language: &language,
            reader: attempt.reader.clone(),
            no_retrieval: options.retrieval == Some(false) && selections.is_empty(),
            no_citations: options.citations == Some(false),
            json: options.json.as_ref(),
            ..Ask::default()
        };
        // A model can look further, say something without passages, or judge what follows from a conversation.
        let may_answer = quality != Match::None || may_look || ask.is_forced || !conversation.topic().is_empty();
        let needs_model = research.meaning.needs_model && pipeline.model.is_none();
        let answer = match (pipeline.model, sources.stock_reply) {
            (Some(model), _) if may_answer => return self.generate(model, ask, turn).await,
            (None, _) if ask.no_retrieval => {
                let message = "Without a model, answers come from the book. Turn retrieval on, or set a model.";
                return Err(Problem::new("llm_required", message));
            }
            // What such a task finds by its words has no bearing on it.
            _ if needs_model && quality != Match::Good => {
                turn.set_match(Match::Good);
                self.quote(Ask { hits: &[], caveat: Some(Caveat::NeedsModel), ..ask }, turn)
            }
            _ if quality == Match::None && (!ask.is_forced || (ask.hits.is_empty() && !is_alone)) => {
                turn.kind = AnswerKind::NotCovered;
                let refusal = Answer { text: refusal_of(turn).into(), ..Answer::default() };
                sources.stock_reply.map_or(refusal, |reply| Answer::stock(reply, &language))
            }
            (_, Some(reply)) if ask.purpose == Purpose::Talk => Answer::stock(reply, &language),
            _ => {
                let weak = (quality != Match::Good).then_some(Caveat::WeakMatch);
                let offers_choices = ask.offers_choices && attempt.uses_book();
                let quoted =
                    self.quote(Ask { caveat: needs_model.then_some(Caveat::NeedsModel).or(weak), ..ask }, turn);
                let quoted = pipeline.say_at_once(turn, quoted);
                let outline = if offers_choices { research.outline().await.unwrap_or_default() } else { Rc::default() };
                return Ok(Answer { choices: neighbours(&outline, &turn.references), ..quoted });
            }
        };
        Ok(pipeline.say_at_once(turn, answer))
    }

    /// An application's retriever names no language, so its hits are taken for English unless they plainly are not.
    fn language(&self, hits: &[Hit]) -> String {
        let is_english = |hit: &Hit| !is_in_other_language(&hit.passage.text, "en");
        match self.pipeline.retriever.language() {
            language if language.is_empty() && hits.first().is_some_and(is_english) => "en".into(),
            language => language,
        }
    }

    /// Has the book answer the question as it was searched for.
    pub fn quote(&self, ask: Ask<'_>, turn: &mut Turn) -> Answer {
        let found = &self.sources.found;
        let as_searched = |question: String, it: &Correction| question.replace(&it.typed, &it.searched);
        let corrected = found.corrections.iter().fold(ask.question.into(), as_searched);
        let question = found.borrowed_words.as_ref().unwrap_or(&corrected);
        let (quoted, answer) = quote(&Ask { question, ..ask }, &|text| self.pipeline.retriever.embed_sentence(text));
        (turn.kind, turn.references) = (AnswerKind::Quotations, self.references(&quoted, ask.hits));
        answer
    }

    /// Copies of those that a prompt or a quotation has `taken` of the selections and `hits`, under its numbers.
    pub fn references(&self, taken: &[Source], hits: &[Hit]) -> Vec<Reference> {
        let reference = |source: &Source| match source.hit {
            Some(hit) => Some(self.pipeline.retriever.reference(source.number, hits.get(hit)?)),
            None => self.sources.selections.get(source.number - 1).cloned(),
        };
        taken.iter().filter_map(reference).collect()
    }
}
