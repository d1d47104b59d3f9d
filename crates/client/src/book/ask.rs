//! From a question to a stored, cited answer: accept, store, retrieve, prompt, stream, store.

use askbook_chat::{Answer, Ask, Exchange, Incomplete, NOT_COVERED, Sampling, Selection, Source, build_prompt, quote};
use askbook_core::{Hit, Problem, SearchOptions};
use js_sys::Date;
use serde_json::Value;
use wasm_bindgen::JsValue;

use super::Book;
use super::stream::SetText;
use crate::history::{AnswerKind, Reference, ReferenceKind, State, Turn};
use crate::host::{Caller, cancelled};
use crate::llm::Llm;
use crate::question::accept_selection;
use crate::{js, to_json};
use askbook_protocol::preview;

/// How much of a selection joins the question in a search.
const SEARCHED_SELECTION_CHARS: usize = 400;

/// `AskOptions`, less what belongs to the question itself.
pub(super) struct Request<'a> {
    pub caller: &'a Caller,
    pub sampling: Sampling,
    llm: Option<Llm>,
    search: SearchOptions,
    wants_retrieval: bool,
    selection_only: bool,
    wants_citations: bool,
    force: bool,
    json: Option<Value>,
    approach: Option<Value>,
    /// The answer that this one is to replace.
    pub previous: Option<Turn>,
}

impl<'a> Request<'a> {
    fn read(args: &JsValue, caller: &'a Caller) -> Result<Self, Problem> {
        let flag = |name, default| js::get(args, name).as_bool().unwrap_or(default);
        let llm = js::get(args, "llm");
        let llm = if llm.is_string() { caller.llm().into() } else { llm };
        Ok(Self {
            caller,
            sampling: js::from_js(args)?,
            llm: (!llm.is_undefined()).then(|| Llm::from_js(&llm)).transpose()?,
            search: js::field::<Option<_>>(args, "search")?.unwrap_or_default(),
            wants_retrieval: flag("retrieval", true),
            selection_only: flag("selectionOnly", false),
            wants_citations: flag("citations", true),
            force: flag("force", false),
            json: js::field(args, "json")?,
            approach: js::field(args, "approach")?,
            previous: None,
        })
    }

    /// A turn that awaits its answer.
    fn start(&self, question: &str, selection: Option<Reference>) -> Result<Turn, Problem> {
        if self.selection_only && selection.is_none() {
            return Err(Problem::new("selection_required", "Select some text first, or ask the whole book."));
        }
        Ok(Turn {
            kind: if self.llm.is_some() { AnswerKind::Generated } else { AnswerKind::Quotations },
            options: self.approach.clone(),
            references: selection.iter().cloned().collect(),
            ..Turn::new(question.into(), selection.map(|selection| selection.full_text))
        })
    }

    /// Whether `turn` may be stored over the previous answer. Nothing better is ever lost to something worse.
    pub fn may_store(&self, turn: &Turn) -> bool {
        let worth = |turn: &Turn| match turn.state {
            _ if turn.kind == AnswerKind::NotCovered => 0,
            State::Completed => usize::MAX,
            _ => turn.text.len(),
        };
        self.previous.as_ref().is_none_or(|previous| worth(turn) >= worth(previous))
    }
}

impl Book {
    /// Fails only if the question is not accepted. Later failures are recorded in the turn.
    pub async fn ask(&self, args: &JsValue, caller: &Caller) -> Result<Turn, Problem> {
        let request = Request::read(args, caller)?;
        let session_id = js::get(args, "sessionId").as_string();
        let earlier = match &session_id {
            Some(id) => self.history.turns_so_far(id).await?,
            None => Vec::new(),
        };
        let (question, selected_text) = (js::text(args, "question"), js::text(args, "selectedText"));
        let question = self.limits.accept(&question, !earlier.is_empty())?;
        let place = |field| js::text(&js::get(args, "selectionSource"), field);
        let selection = accept_selection(&selected_text)?
            .map(|text| Reference::from_selection(text, &place("url"), &place("title"), &place("section")));

        let mut turn = request.start(question, selection)?;
        self.history.identify(&mut turn, session_id.as_deref());
        let _answering = self.tabs.start_answering(&turn.id).await?;
        self.history.begin(&mut turn, session_id.is_none()).await?;
        self.answer(turn, &earlier, request).await
    }

    /// Answers a stored question again, as if the later turns of its session had not been.
    pub async fn regenerate(&self, args: &JsValue, caller: &Caller) -> Result<Turn, Problem> {
        let mut request = Request::read(args, caller)?;
        let id = js::text(args, "id");
        let _answering = self.tabs.start_answering(&id).await?;
        let mut previous = self.history.turn(&id).await?;
        if previous.is_unfinished() {
            previous.interrupt();
        }
        let mut earlier = self.history.turns_so_far(&previous.session_id).await?;
        earlier.retain(|turn| turn.asked_at < previous.asked_at);
        let selection = previous.selected_text.as_ref().map(|text| match previous.references.first() {
            Some(stored) if stored.kind == ReferenceKind::Selection => Reference { cited: false, ..stored.clone() },
            _ => Reference::from_selection(text, "", "", ""),
        });
        let fresh = request.start(&previous.question, selection)?;
        let turn = Turn { id, session_id: previous.session_id.clone(), asked_at: previous.asked_at, ..fresh };
        request.previous = Some(previous);
        self.answer(turn, &earlier, request).await
    }

    async fn answer(&self, mut turn: Turn, earlier: &[Turn], mut request: Request<'_>) -> Result<Turn, Problem> {
        let started = Date::now();
        request.caller.notify("turn", &to_json(&turn));
        match self.compose(&mut turn, earlier, &request).await {
            Ok(answer) => turn.conclude(answer),
            Err(problem) if problem == cancelled() => {
                turn.conclude(Answer { incomplete: Some(Incomplete::Stopped), ..Answer::default() });
            }
            Err(problem) => turn.conclude(Answer { error: Some(problem), ..Answer::default() }),
        }
        turn.processing_ms = Some((Date::now() - started) as u64);
        turn.answered_at = Some(turn.asked_at.max(Date::now() as u64));
        if !request.may_store(&turn)
            && let Some(previous) = request.previous.take()
        {
            let refusal =
                || Problem::new("not_covered", "The book no longer seems to cover this, so the earlier answer stays.");
            let kept = Turn { error: turn.error.or_else(|| Some(refusal())), ..previous };
            // A complete answer stays free of the error. A partial one may have been stored over by a longer draft.
            if kept.state != State::Completed {
                self.history.save(&kept).await?;
            }
            return Ok(kept);
        }
        self.history.save(&turn).await?;
        Ok(turn)
    }

    /// Finds the turn's sources and has its answer written.
    async fn compose(&self, turn: &mut Turn, earlier: &[Turn], request: &Request<'_>) -> Result<Answer, Problem> {
        let (hits, version) = self.retrieve(turn, earlier, request).await?;
        let mut selection = turn.references.pop();
        if let Some(selection) = &mut selection {
            selection.locate(&hits);
        }
        // Until a prompt says which of them fit, all are kept: whatever fails next, the reader has the passages.
        let numbered = hits.iter().zip(1 + usize::from(selection.is_some())..);
        turn.references.extend(selection.clone());
        turn.references.extend(numbered.map(|(hit, number)| Reference::from_hit(number, hit, &version)));
        if !turn.covered && (!request.force || (request.llm.is_none() && hits.is_empty())) {
            turn.kind = AnswerKind::NotCovered;
            return Ok(say(turn, Answer { text: NOT_COVERED.into(), ..Answer::default() }, request.caller));
        }

        let (question, language, history) = (turn.question.clone(), self.language(), exchanges(earlier));
        let ask = Ask {
            question: &question,
            hits: &hits,
            selection: selection.as_ref().map(|selection| Selection {
                text: &selection.full_text,
                title: &selection.source_name,
                section: &selection.section,
            }),
            history: &history,
            language: &language,
            no_retrieval: !request.wants_retrieval && selection.is_none(),
            no_citations: !request.wants_citations,
            json: request.json.as_ref(),
        };
        let references = |sources: &[Source]| {
            let reference = |source: &Source| match source.hit {
                Some(hit) => Some(Reference::from_hit(source.number, hits.get(hit)?, &version)),
                None => selection.clone(),
            };
            sources.iter().filter_map(reference).collect()
        };
        match &request.llm {
            Some(llm) => {
                let prompt = build_prompt(&ask, &self.prompt)?;
                turn.references = references(&prompt.sources);
                turn.state = State::Processing;
                Ok(self.stream(turn, llm, &prompt, request).await)
            }
            None if ask.no_retrieval => Err(Problem::new(
                "llm_required",
                "Without a model, answers come from the book. Turn retrieval on, or set a model.",
            )),
            None => {
                let (sources, answer) = quote(&ask);
                turn.references = references(&sources);
                Ok(say(turn, answer, request.caller))
            }
        }
    }

    async fn retrieve(
        &self,
        turn: &mut Turn,
        earlier: &[Turn],
        request: &Request<'_>,
    ) -> Result<(Vec<Hit>, String), Problem> {
        if !request.wants_retrieval || request.selection_only {
            return Ok(Default::default());
        }
        let options = SearchOptions { history: earlier.iter().map(search_text).collect(), ..request.search.clone() };
        let has_selection = turn.selected_text.is_some();
        match self.search(&search_text(turn), &options, request.caller).await {
            Ok((result, version)) => {
                // The reader is looking at the selection, so the book covers it whatever the scores say.
                (turn.covered, turn.retrieval, turn.notice) =
                    (result.covered || has_selection, result.retrieval, result.notice);
                Ok((result.hits, version))
            }
            Err(problem) if has_selection && problem != cancelled() => {
                turn.notice = Some(problem);
                Ok(Default::default())
            }
            Err(problem) => Err(problem),
        }
    }
}

/// Reports an answer that needs no model in the same steps as one that streams.
fn say(turn: &mut Turn, answer: Answer, caller: &Caller) -> Answer {
    turn.state = State::Processing;
    caller.notify("turn", &to_json(turn));
    caller.notify_text(&answer.text, &answer.text);
    answer
}

trait Conclude {
    fn conclude(&mut self, answer: Answer);
}

impl Conclude for Turn {
    fn conclude(&mut self, answer: Answer) {
        self.error = if answer.incomplete == Some(Incomplete::Stopped) { Some(cancelled()) } else { answer.error };
        self.state = if self.error.is_some() { State::Failed } else { State::Completed };
        (self.incomplete, self.model) = (answer.incomplete, answer.model);
        (self.token_count, self.confidence) = (answer.token_count, answer.confidence);
        self.structured = answer.structured;
        self.set_text(answer.text, answer.claims);
    }
}

/// "Explain this" says nothing of its subject, so a selection is searched for along with its question.
fn search_text(turn: &Turn) -> String {
    match &turn.selected_text {
        Some(selection) => format!("{} {}", turn.question, preview(selection, SEARCHED_SELECTION_CHARS)),
        None => turn.question.clone(),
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
