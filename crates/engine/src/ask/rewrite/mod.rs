//! Translates or adapts a page, one part at a time. Each part is a turn, so it is streamed and stored as an answer is.

mod parts;
mod plan;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
mod writer;

use askbook_chat::{Answer, Prompt, Rewriting, ToolCall};
use askbook_protocol::{
    Adapt, AnswerKind, AnswerOptions, Incomplete, Match, Problem, Rewrite, RewriteOptions, RewritePartOptions,
    RewrittenPart, StockReply, Turn, code,
};
use askbook_text::figures::with_images;

use super::{Attempt, Pipeline};
use crate::gather::name_of;
use crate::meaning::{RewriteRequest, Scope};
use crate::ports::{Clock, Model, Retriever, on_one_edition};
use parts::{Divided, MAX_PART_BYTES};
use plan::Planned;
pub use plan::plan_rewrite;
use writer::PartWriter;

/// A part that was too much for the model is tried again in pieces of this size.
const RETRY_BYTES: usize = MAX_PART_BYTES / 3;

impl<R: Retriever, M: Model, C: Clock> Pipeline<'_, R, M, C> {
    /// Writes the part at `index` of the plan for `page`, unless that is done. As with a question, a failure after its
    /// turn is stored is recorded there.
    pub async fn rewrite_part(&self, page: &str, index: usize, options: &RewritePartOptions) -> Result<Turn, Problem> {
        let RewritePartOptions { rewrite: options, sampling } = options;
        let answering = AnswerOptions { sampling: *sampling, reader: options.reader.clone(), ..Default::default() };
        let attempt = self.attempt(&answering, Vec::new(), Vec::new());
        let planned = Planned::new(self.retriever, self.history, &attempt.reader, page, options).await?;
        let part = planned.plan.parts.get(index).ok_or_else(|| {
            let last = planned.plan.parts.len().saturating_sub(1);
            Problem::new(
                "part_not_found",
                format!("The page has parts 0 to {last}, and no part {index}. Plan it again."),
            )
        })?;
        if let Some(turn) = part.turn.as_ref().filter(|_| part.done) {
            return Ok(turn.clone());
        }
        self.rewriting_model()?;

        // What is written for a temporary session must not reach another.
        let is_in_session = |turn: &Turn| options.session_id.as_ref().is_none_or(|id| *id == turn.session_id);
        let previous = part.turn.clone().filter(is_in_session);
        let asked = previous.as_ref().and_then(|turn| turn.rewrite.as_ref()).is_some_and(|part| part.asked);
        let mut turn = Turn::new(title(&planned.plan.whole), None);
        self.describe_part(&mut turn, &planned, index, asked);
        let _answering = if let Some(previous) = &previous {
            (turn.id, turn.session_id) = (previous.id.clone(), previous.session_id.clone());
            (turn.question, turn.asked_at) = (previous.question.clone(), previous.asked_at);
            self.history.start_answering_again(&turn.id).await?
        } else {
            let session_id = planned.plan.session_id.as_deref();
            self.history.identify(&mut turn, session_id);
            let answering = self.history.start_answering(&turn.id).await;
            self.history.begin(&mut turn, session_id.is_none()).await?;
            answering
        };
        let (started, attempt) = (self.clock.now_ms(), Attempt { previous, ..attempt });
        self.report(&turn);
        let answer = self.write_part(&turn, &attempt, &planned, index).await;
        self.finish(turn, answer, started, attempt).await
    }

    /// Makes `turn` a part of a page, if it was one before or its question asks for that.
    pub(super) async fn rewrite_if_asked(
        &self,
        turn: &mut Turn,
        attempt: &Attempt<'_>,
    ) -> Result<Option<Answer>, Problem> {
        if let Some(part) = attempt.previous.as_ref().and_then(|previous| previous.rewrite.as_ref()) {
            return self.rewrite_again(turn, attempt, part).await.map(Some);
        }
        let may_rewrite = self.model.is_some() && !self.retriever.is_external() && attempt.uses_book();
        if !may_rewrite || attempt.wants_json() || attempt.options.turn.quiz == Some(true) {
            return Ok(None);
        }
        let request = RewriteRequest::of(&turn.question, !attempt.earlier.is_empty(), !attempt.selections.is_empty());
        let Some(RewriteRequest { scope, language, adapt }) = request else { return Ok(None) };
        match self.page_at(&scope, attempt).await? {
            // What was taken for a title is something else, such as "the last paragraph of the page".
            None if matches!(scope, Scope::Titled(_)) => Ok(None),
            page => self.start_rewrite(turn, attempt, page, language.as_deref(), adapt.as_deref()).await.map(Some),
        }
    }

    /// Makes `turn` the first part of a page, if a model's `calls` ask for that. It is the open one unless they name another.
    pub(super) async fn rewrite_if_called(
        &self,
        turn: &mut Turn,
        attempt: &Attempt<'_>,
        calls: &[ToolCall],
    ) -> Result<Option<Answer>, Problem> {
        let (mut scope, mut language, mut adapt) = (Scope::OpenPage, None, None);
        for call in calls {
            match call {
                ToolCall::Read(name) => scope = Scope::Titled(name.clone()),
                ToolCall::Translate(words) => language = Some(words.as_str()),
                ToolCall::Adapt(words) => adapt = Some(words.as_str()),
                ToolCall::Search(_) | ToolCall::Quiz(_) => {}
            }
        }
        if language.or(adapt).is_none() || self.retriever.is_external() {
            return Ok(None);
        }
        let page = self.page_at(&scope, attempt).await?;
        self.start_rewrite(turn, attempt, page, language, adapt).await.map(Some)
    }

    async fn page_at(&self, scope: &Scope, Attempt { ranking, .. }: &Attempt<'_>) -> Result<Option<String>, Problem> {
        let open_page = ranking.current_page.as_deref().unwrap_or_default();
        let find =
            async || name_of(self.retriever, &self.retriever.outline(ranking.filter()).await?, scope, open_page).await;
        on_one_edition(self.retriever, find).await
    }

    async fn start_rewrite(
        &self,
        turn: &mut Turn,
        attempt: &Attempt<'_>,
        page: Option<String>,
        language: Option<&str>,
        adapt: Option<&str>,
    ) -> Result<Answer, Problem> {
        let Some(page) = page else {
            (turn.kind, turn.references) = (AnswerKind::Quotations, Vec::new());
            return Ok(self.say_at_once(turn, Answer::stock(StockReply::UnknownPage, "")));
        };
        let options = RewriteOptions {
            language: language.map(str::to_owned),
            adapt: adapt.map(|words| Adapt::AsAsked(words.into())),
            session_id: Some(turn.session_id.clone()),
            ..RewriteOptions::default()
        };
        let planned = Planned::new(self.retriever, self.history, &attempt.reader, &page, &options).await?;
        self.describe_part(turn, &planned, 0, true);
        let first = &planned.plan.parts[0];
        match &first.turn {
            Some(Turn { text, model, .. }) if first.done => {
                self.renumber(&planned, turn).await?;
                Ok(self.say_at_once(turn, Answer { text: text.clone(), model: model.clone(), ..Answer::default() }))
            }
            _ => self.write_part(turn, attempt, &planned, 0).await,
        }
    }

    /// Writes anew the `part` that `turn` was, wherever in its page that now stands.
    async fn rewrite_again(
        &self,
        turn: &mut Turn,
        attempt: &Attempt<'_>,
        part: &RewrittenPart,
    ) -> Result<Answer, Problem> {
        turn.rewrite = Some(part.clone());
        let Rewrite { key, page, language, adapt, .. } = part.whole.clone();
        let session_id = Some(turn.session_id.clone());
        let options = RewriteOptions { language: Some(language), adapt, key: Some(key), session_id, reader: None };
        let planned = Planned::new(self.retriever, self.history, &attempt.reader, &page, &options).await?;
        let is_same = |other: &Turn| other.rewrite.as_ref().is_some_and(|other| other.hashes == part.hashes);
        let Some(index) = planned.plan.parts.iter().position(|it| it.turn.as_ref().is_some_and(is_same)) else {
            return Err(Problem::new("part_not_found", "The page no longer has this part. Open the page again."));
        };
        self.describe_part(turn, &planned, index, part.asked);
        self.write_part(turn, attempt, &planned, index).await
    }

    fn describe_part(&self, turn: &mut Turn, planned: &Planned, index: usize, asked: bool) {
        turn.rewrite = Some(planned.part(index, asked));
        turn.references = planned.references(index, self.retriever);
        (turn.kind, turn.plan, turn.topic) = (AnswerKind::Generated, None, None);
        turn.set_match(Match::Good);
    }

    async fn write_part(
        &self,
        turn: &Turn,
        attempt: &Attempt<'_>,
        planned: &Planned,
        index: usize,
    ) -> Result<Answer, Problem> {
        let model = self.rewriting_model()?;
        self.renumber(planned, turn).await?;
        let (parts, part) = (&planned.plan.parts, &planned.plan.parts[index]);
        let figures = Vec::from_iter(turn.references.iter().flat_map(|passage| passage.figures.clone()));
        // Models keep a Markdown image in its place, even when they adapt the paragraphs around it.
        let markdown = with_images(&part.markdown, &figures);
        let pieces = if part.turn.as_ref().is_some_and(was_too_long) {
            let divided = Divided::new(&markdown, RETRY_BYTES);
            divided.parts(&[]).iter().map(|piece| divided.text(piece)).collect()
        } else {
            vec![markdown]
        };
        let task =
            Rewriting { whole: &planned.plan.whole, heading: &part.heading, background: &attempt.reader.background };
        let earlier = parts[..index].iter().filter_map(|part| Some(part.turn.as_ref()?.text.as_str()));
        let preceding = &Vec::from_iter(earlier).join("\n\n");
        Ok(self.stream(&PartWriter { model, task, pieces, preceding }, &Prompt::plain(Vec::new()), attempt, turn).await)
    }

    /// Tells the stored parts in the session of `turn` where they stand in a page that has changed.
    async fn renumber(&self, planned: &Planned, turn: &Turn) -> Result<(), Problem> {
        for (index, part) in planned.plan.parts.iter().enumerate() {
            let Some(other @ Turn { rewrite: Some(then), .. }) = &part.turn else { continue };
            let now = RewrittenPart { hashes: then.hashes.clone(), ..planned.part(index, then.asked) };
            if now != *then && other.session_id == turn.session_id && !other.is_unfinished() {
                self.history.save_quietly(&Turn { rewrite: Some(now), ..other.clone() }).await?;
            }
        }
        Ok(())
    }

    fn rewriting_model(&self) -> Result<&M, Problem> {
        self.model.ok_or_else(|| Problem::new("llm_required", "Only a model can translate or adapt a page. Set one."))
    }
}

fn was_too_long(turn: &Turn) -> bool {
    turn.incomplete == Some(Incomplete::Length)
        || turn.error.as_ref().is_some_and(|it| it.code == code::LLM_CONTEXT_OVERFLOW)
}

/// The question of a part that nobody typed, and so the title of its session.
fn title(Rewrite { title, language, adapt, .. }: &Rewrite) -> String {
    let how = [if adapt.is_some() { "Adapted" } else { "" }, language];
    // A narrow list cuts off the end.
    format!("{}: {title}", how.join(", ").trim_matches([',', ' ']))
}
