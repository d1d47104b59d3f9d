//! Has a model write one part, with its code and formulas put back as the text comes.

use askbook_chat::{Answer, Event, Prompt, Restorer, Rewriting};
use askbook_protocol::{Incomplete, Problem, Sampling};

use crate::ports::Model;

/// Stands in for the model of a pipeline, so that what is reported and stored is always the restored text.
pub(super) struct PartWriter<'a, M> {
    pub model: &'a M,
    pub task: Rewriting<'a>,
    /// The original: all in one, or in several if the model could not manage that. Each takes a call.
    pub pieces: Vec<String>,
    /// What was written of the parts before.
    pub preceding: &'a str,
}

impl<M: Model> Model for PartWriter<'_, M> {
    async fn generate(&self, _: &Prompt, sampling: &Sampling, on_event: &mut dyn FnMut(Event)) -> Answer {
        let mut whole = Answer::default();
        for piece in &self.pieces {
            let prompt = self.task.prompt(piece, &[self.preceding, &whole.text].join("\n\n"));
            let mut shown = Shown { start: whole.text.len(), length: 0, text: whole.text, on_event };
            let answer = if let Some((prompt, restorer)) = prompt {
                self.call(&prompt, &restorer, sampling, &mut shown).await
            } else {
                shown.extend_to(piece);
                Answer { model: whole.model, ..Answer::default() }
            };
            let token_count = [whole.token_count, answer.token_count].into_iter().flatten().reduce(u32::saturating_add);
            whole = Answer { text: shown.text, token_count, ..answer };
            if whole.is_broken_off() {
                whole.incomplete = whole.incomplete.or((!whole.text.is_empty()).then_some(Incomplete::Failed));
                break;
            }
        }
        whole
    }
}

impl<M: Model> PartWriter<'_, M> {
    /// One call, whose text goes to `shown`. A reply that is cut short or has no words fails, lest it pass as the part.
    async fn call(&self, prompt: &Prompt, fresh: &Restorer, sampling: &Sampling, shown: &mut Shown<'_>) -> Answer {
        let mut restorer = fresh.clone();
        let mut on_event = |event: Event| match event {
            Event::Text { piece: "", .. } => {
                restorer = fresh.clone();
                shown.retract();
            }
            Event::Text { piece, .. } => {
                restorer.push(piece);
                shown.extend_to(restorer.text());
            }
            Event::Thinking => (shown.on_event)(event),
        };
        let mut answer = self.model.generate(prompt, sampling, &mut on_event).await;
        let is_complete = !answer.is_broken_off();
        restorer.finish(is_complete);
        shown.extend_to(restorer.text());
        if answer.incomplete == Some(Incomplete::Length) {
            let message = "The model reached its output limit in this part. Try again to have it written in smaller \
                           pieces, or raise maxTokens.";
            answer.error = Some(Problem::new("llm_output_limit", message));
        } else if is_complete && !restorer.has_words() {
            answer.error = Some(Problem::new("llm_empty_answer", "The model wrote no words for this part. Try again."));
        }
        answer
    }
}

/// The text that has been reported: that of the earlier pieces, and then the start of the current one's.
struct Shown<'a> {
    text: String,
    /// Where the earlier pieces end.
    start: usize,
    /// How much of the current piece it has.
    length: usize,
    on_event: &'a mut dyn FnMut(Event),
}

impl Shown<'_> {
    fn extend_to(&mut self, current: &str) {
        let end = self.text.len();
        if current.len() > self.length {
            self.text += if self.length == 0 && self.start > 0 { "\n\n" } else { "" };
            self.text += &current[std::mem::replace(&mut self.length, current.len())..];
            (self.on_event)(Event::Text { piece: &self.text[end..], text: &self.text });
        }
    }

    /// Takes back the current piece, which has turned out to be reasoning.
    fn retract(&mut self) {
        self.text.truncate(self.start);
        self.length = 0;
        (self.on_event)(Event::Text { piece: "", text: "" });
        if self.start > 0 {
            (self.on_event)(Event::Text { piece: &self.text, text: &self.text });
        }
    }
}
