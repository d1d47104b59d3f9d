//! Makes one call to the model, and reports and stores its text as that comes.

use std::cell::RefCell;
use std::pin::pin;

use askbook_chat::{Answer, Event, Prompt, Tools, find_claims};
use askbook_protocol::{Progress, State, Turn};
use futures_util::future::{Either, select};

use super::drafts::Drafts;
use super::{Attempt, Pipeline};
use crate::ports::{Clock, Model, Retriever};

impl<R: Retriever, M: Model, C: Clock> Pipeline<'_, R, M, C> {
    /// While the model may still look further, the sources are settled only by its first text.
    pub(super) async fn stream(
        &self,
        model: &impl Model,
        prompt: &Prompt,
        attempt: &Attempt<'_>,
        turn: &Turn,
    ) -> Answer {
        let Pipeline { history, clock, settings, on_progress, .. } = *self;
        let draft = Turn { state: State::Processing, ..turn.clone() };
        let mut is_settled = prompt.tools != Tools::All;
        self.report(if is_settled { &draft } else { turn });
        let text_so_far = RefCell::new(String::new());
        let mut on_event = |event: Event| match event {
            Event::Thinking => on_progress(Progress::Thinking),
            Event::Text { piece, text } => {
                if !std::mem::replace(&mut is_settled, true) {
                    self.report(&draft);
                }
                let mut copy = text_so_far.borrow_mut();
                copy.truncate(text.len() - piece.len());
                copy.push_str(piece);
                on_progress(Progress::Text { piece, text });
            }
        };
        let answer = pin!(model.generate(prompt, &attempt.options.sampling, &mut on_event));
        if !settings.saves_drafts {
            return answer.await;
        }
        let drafts = Drafts { history, clock, previous: attempt.previous.as_ref() };
        let claims_of = |text: &str| find_claims(text, &prompt.sources, &prompt.language);
        match select(answer, pin!(drafts.keep(draft.clone(), &text_so_far, &claims_of))).await {
            Either::Left((answer, _)) => answer,
            Either::Right((never, _)) => match never {},
        }
    }

    /// Reports an answer that needs no model in the same steps as one that streams.
    pub(super) fn say_at_once(&self, turn: &mut Turn, answer: Answer) -> Answer {
        (turn.state, turn.caveat) = (State::Processing, answer.caveat);
        self.report(turn);
        (self.on_progress)(Progress::Text { piece: &answer.text, text: &answer.text });
        answer
    }
}
