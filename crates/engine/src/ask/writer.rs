//! Decides who answers a question, and has it answered: by a model, by the book in its own words, or by a refusal.

use std::cell::RefCell;
use std::pin::pin;

use askbook_chat::{Answer, Ask, BookContext, Event, NOT_COVERED, Prompt, Purpose, build_prompt, find_claims, quote};
use askbook_core::is_in_other_language;
use askbook_protocol::{
    AnswerKind, AnswerOptions, Claim, Hit, Problem, Progress, PromptOptions, State, StockReply, Turn, code,
};
use futures_util::future::{Either, select};

use super::conversation::Conversation;
use super::drafts::Drafts;
use super::settings::Settings;
use super::sources::Sources;
use crate::gather::Shape;
use crate::ports::{Clock, Model};

pub(super) struct Writer<'a, M, C> {
    pub model: Option<&'a M>,
    pub settings: &'a Settings,
    /// The book's.
    pub language: &'a str,
    pub options: &'a AnswerOptions,
    pub conversation: Conversation<'a>,
    pub drafts: Option<Drafts<'a, C>>,
    pub on_progress: &'a dyn Fn(Progress),
}

impl<M: Model, C: Clock> Writer<'_, M, C> {
    /// Gives `turn` its references, and has its answer written.
    pub async fn write(&self, turn: &mut Turn, sources: &Sources) -> Result<Answer, Problem> {
        sources.record_in(turn);
        let stock = sources.stock_reply.map(|reply| Answer::stock(reply, self.language));
        if self.refuses(sources) {
            turn.kind = AnswerKind::NotCovered;
            return Ok(
                self.say_at_once(turn, stock.unwrap_or(Answer { text: NOT_COVERED.into(), ..Answer::default() }))
            );
        }

        let options = &self.options.turn;
        let (question, history, selections) =
            (turn.question.clone(), self.conversation.exchanges(), sources.selections());
        let is_talk = sources.covered && stock.is_some();
        let ask = Ask {
            question: &question,
            hits: &sources.passages.all(),
            surrounding: sources.passages.surrounding.len(),
            selections: &selections,
            purpose: if is_talk { Purpose::Talk } else { sources.passages.shape.purpose() },
            subject: &sources.subject,
            book: Some(BookContext { book: &self.settings.title, page: &sources.page_title }),
            history: &history,
            language: self.language_of(sources),
            no_retrieval: options.retrieval == Some(false) && selections.is_empty(),
            no_citations: options.citations == Some(false),
            json: options.json.as_ref(),
        };
        match (self.model, stock) {
            (Some(model), _) => self.generate(model, ask, turn, sources).await,
            (None, Some(stock)) if is_talk => Ok(self.say_at_once(turn, stock)),
            (None, _) if ask.no_retrieval => Err(Problem::new(
                "llm_required",
                "Without a model, answers come from the book. Turn retrieval on, or set a model.",
            )),
            (None, _) => {
                let (quoted, answer) = quote(&ask);
                // With nothing more to quote, the turn still shows what it was about.
                if !quoted.is_empty() {
                    turn.references = sources.taken(&quoted, ask.hits);
                }
                Ok(self.say_at_once(turn, answer))
            }
        }
    }

    /// An application's retriever names no language, so its hits are taken for English unless they plainly are not.
    fn language_of(&self, sources: &Sources) -> &str {
        let is_english = |hit: &Hit| !is_in_other_language(&hit.passage.text, "en");
        if self.language.is_empty() && sources.passages.hits.first().is_some_and(is_english) {
            "en"
        } else {
            self.language
        }
    }

    fn refuses(&self, sources: &Sources) -> bool {
        let is_forced = self.options.turn.force == Some(true);
        // A model can say something without passages, and can judge what follows from a conversation.
        let answers_anyway = match self.model {
            Some(_) => is_forced || self.conversation.has_topic(),
            None => is_forced && !sources.passages.hits.is_empty(),
        };
        sources.stock_reply == Some(StockReply::UnknownPage) || !(sources.covered || answers_anyway)
    }

    /// Has the model answer. If the prompt is too long for it, it gets one of half the length.
    async fn generate(&self, model: &M, ask: Ask<'_>, turn: &mut Turn, sources: &Sources) -> Result<Answer, Problem> {
        let is_whole_part = sources.passages.shape != Shape::Answer;
        let by_worth = sources.passages.by_worth();
        let ask = if is_whole_part { ask } else { Ask { hits: &by_worth, surrounding: 0, ..ask } };
        let ranking = self.options.turn.search.clone().unwrap_or_default().or(&self.settings.search);
        let max_chunks = Some(self.settings.most_passages(&ranking, is_whole_part));
        let mut options = PromptOptions { max_chunks, ..self.settings.prompt.clone() };
        let mut prompt = build_prompt(&ask, &options)?;
        let mut may_shrink = true;
        loop {
            turn.references = sources.taken(&prompt.sources, ask.hits);
            self.start(turn);
            let claims_of = |text: &str| find_claims(text, &prompt.sources, ask.language);
            let answer = self.stream(model, &prompt, turn, &claims_of).await;
            let overflows =
                answer.text.is_empty() && answer.error.as_ref().is_some_and(|it| it.code == code::LLM_CONTEXT_OVERFLOW);
            if !(overflows && std::mem::take(&mut may_shrink)) {
                return Ok(answer);
            }
            let sent: usize = prompt.messages[1..].iter().map(|message| message.content.chars().count()).sum();
            options.max_context_chars = Some(sent.min(options.budget()) / 2);
            match build_prompt(&ask, &options) {
                Ok(shorter) if shorter.messages != prompt.messages => prompt = shorter,
                _ => return Ok(answer),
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

    async fn stream(&self, model: &M, prompt: &Prompt, turn: &Turn, claims_of: &dyn Fn(&str) -> Vec<Claim>) -> Answer {
        let text_so_far = RefCell::new(String::new());
        let mut on_event = |event: Event| match event {
            Event::Thinking => (self.on_progress)(Progress::Thinking),
            Event::Text { piece, text } => {
                let mut copy = text_so_far.borrow_mut();
                copy.truncate(text.len() - piece.len());
                copy.push_str(piece);
                (self.on_progress)(Progress::Text { piece, text });
            }
        };
        let answer = pin!(model.generate(prompt, &self.options.sampling, &mut on_event));
        let Some(drafts) = &self.drafts else { return answer.await };
        match select(answer, pin!(drafts.keep(turn.clone(), &text_so_far, claims_of))).await {
            Either::Left((answer, _)) => answer,
            Either::Right((never, _)) => match never {},
        }
    }
}
