//! Has a chapter's parts written, one at a time.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use askbook_protocol::{Problem, Reference, Rewrite, RewriteOptions, RewritePlan, State, Turn};
use js_sys::{Date, JsString};
use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::{AbortController, AbortSignal};

use crate::answer::rewriting::{Status, first_gap, is_written};
use crate::api::book::AnswerListener;
use crate::api::values::{JsResult, problem_of};
use crate::browser::persistence;
use crate::browser::timer::Timer;
use crate::stores::chat::Chat;
use crate::stores::current_book::CurrentBook;
use crate::stores::model::Model;
use crate::stores::profile::Profile;

/// A tab that dies while it writes a part sends no event, so that part is looked at again after this.
const FOLLOWING_PATIENCE: Duration = Duration::from_secs(5);

/// The open chapter's parts, and the work on the next one.
#[derive(Clone, Copy)]
pub struct Writing {
    book: CurrentBook,
    chat: Chat,
    model: Model,
    profile: Profile,
    pub plan: RwSignal<Option<RewritePlan>>,
    pub status: RwSignal<Status>,
    /// The text so far of the part that this screen is writing.
    pub draft: RwSignal<String>,
    /// The passages of that part.
    pub passages: RwSignal<Vec<Reference>>,
    /// The parts that the reader chose to read in the original.
    pub skipped: RwSignal<Vec<usize>>,
    /// A part that the reader asked for, which does not wait for them to near it.
    pub wanted: RwSignal<Option<usize>>,
    /// The plan should be made again.
    pub(super) outdated: Trigger,
    stopper: StoredValue<Option<AbortController>>,
    /// How many rate limits have come in a row.
    waits: StoredValue<u32>,
    timer: Timer,
    /// When this visit began.
    since: u64,
}

impl Writing {
    pub(super) fn new() -> Self {
        Self {
            book: expect_context(),
            chat: expect_context(),
            model: expect_context(),
            profile: expect_context(),
            plan: RwSignal::default(),
            status: RwSignal::default(),
            draft: RwSignal::default(),
            passages: RwSignal::default(),
            skipped: RwSignal::default(),
            wanted: RwSignal::default(),
            outdated: Trigger::new(),
            stopper: StoredValue::default(),
            waits: StoredValue::default(),
            timer: Timer::default(),
            since: Date::now() as u64,
        }
    }

    /// The last part to show, unless the chapter is whole.
    pub fn gap(self) -> Option<usize> {
        first_gap(&self.plan.read().as_ref()?.parts, &self.skipped.read())
    }

    /// The part that the status is about.
    pub fn next(self) -> Option<usize> {
        self.wanted.get().or_else(|| self.gap())
    }

    /// Whether that part may be written now.
    pub fn is_ready(self) -> bool {
        *self.status.read() == Status::Idle && self.next().is_some() && self.model.is_present()
    }

    /// Writes it, if so. The screen calls this and the store never does, so only a screen in view can spend a call.
    pub fn write_next(self) {
        let Some(index) = untrack(|| self.next().filter(|_| self.is_ready())) else { return };
        let whole = self.plan.read_untracked().as_ref().map(|plan| plan.whole.clone());
        let (Some(whole), Ok(stopper)) = (whole, AbortController::new()) else { return };
        self.status.set(Status::Writing);
        self.stopper.set_value(Some(stopper.clone()));
        spawn_local(async move {
            let draft = Rc::new(Draft {
                text: self.draft,
                passages: self.passages,
                undrawn: RefCell::default(),
                signal: stopper.signal(),
            });
            let written = self.write(index, &whole, &stopper.signal(), draft.clone()).await;
            draft.undrawn.take();
            // Otherwise another chapter has opened meanwhile.
            if self.stopper.write_value().take_if(|own| *own == stopper).is_some() {
                self.draft.set(String::new());
                self.finish(index, &whole, written.map_err(|error| problem_of(&error)));
            }
        });
    }

    /// Asks for a part, whatever became of the last try.
    pub fn ask_for(self, index: usize) {
        if !self.status.read_untracked().is_under_way() {
            self.waits.set_value(0);
            self.wanted.set(Some(index));
            self.set_status(Status::Idle);
        }
    }

    /// Leaves the next part as it is, and goes on after it.
    pub fn skip(self) {
        if let Some(index) = untrack(|| self.next()) {
            self.skipped.write().push(index);
        }
        self.wanted.set(None);
        self.set_status(Status::Idle);
    }

    /// Stops the part under way. What it has written is kept.
    pub fn stop(self) {
        if let Some(stopper) = self.stopper.get_value() {
            return stopper.abort();
        }
        let followed = self.next_turn().map(|turn| turn.session_id);
        if self.status.get_untracked() == Status::Following && followed == self.chat.thread().session_id() {
            self.chat.thread().stop();
        } else {
            self.set_status(Status::Stopped);
        }
    }

    /// Stops, and lets go of the chapter.
    pub(super) fn reset(self) {
        let stopper = self.stopper.write_value().take();
        stopper.inspect(AbortController::abort);
        self.plan.set(None);
        self.draft.set(String::new());
        self.skipped.set(Vec::new());
        self.wanted.set(None);
        self.waits.set_value(0);
        self.set_status(Status::Idle);
    }

    /// Takes up a chapter, and with `tries_again` also a part of it that was stopped or failed.
    pub(super) fn begin(self, plan: RewritePlan, tries_again: bool) {
        let is_same = self.plan.read_untracked().as_ref().is_some_and(|open| open.whole == plan.whole);
        if is_same && self.status.get_untracked() == Status::Writing {
            return;
        }
        if !is_same {
            self.reset();
        }
        self.plan.set(Some(plan));
        self.wanted.set(None);
        let status = self.status_of_next();
        // The model may well have recovered since an earlier visit.
        let is_old = !is_same && self.next_turn().is_some_and(|turn| turn.asked_at < self.since);
        let tries_again = tries_again || (is_old && matches!(status, Status::Failed { .. }));
        self.set_status(if tries_again && !status.is_under_way() { Status::Idle } else { status });
    }

    /// Takes up a later plan of the same chapter.
    pub(super) fn catch_up(self, planned: Result<RewritePlan, Problem>) {
        if self.status.get_untracked() != Status::Following {
            return;
        }
        match planned {
            Ok(mut plan) => {
                if let Some(old) = self.plan.write().take() {
                    // Writing a part may clear it, and the reader should still know.
                    plan.changed |= old.changed;
                    if old.whole.version != plan.whole.version {
                        self.skipped.set(Vec::new());
                    }
                }
                self.plan.set(Some(plan));
                self.wanted.set(None);
                self.set_status(self.status_of_next());
            }
            Err(problem) => self.set_status(Status::of_problem(problem, None)),
        }
    }

    async fn write(self, index: usize, whole: &Rewrite, signal: &AbortSignal, draft: Rc<Draft>) -> JsResult<Turn> {
        self.model.reload_choice();
        let book = self.book.open_unless_stopped(signal).await?;
        self.book.apply_model();
        let thread = self.chat.thread();
        let options = RewriteOptions {
            language: Some(whole.language.clone()),
            adapt: whole.adapt.clone(),
            key: Some(whole.key.clone()),
            reader: Some(untrack(|| self.profile.get())),
            session_id: self.chat.temporary_session(&thread, &book).await?,
        };
        let turn = book.rewrite_part(&whole.page, index, &options, signal, draft).await?;
        if !thread.is_temporary() && turn.state == State::Completed {
            spawn_local(persistence::request());
        }
        Ok(turn)
    }

    fn finish(self, index: usize, whole: &Rewrite, written: Result<Turn, Problem>) {
        let is_current = |turn: &Turn| turn.rewrite.as_ref().is_some_and(|it| it.whole.version == whole.version);
        let status = match written {
            // The page was deployed anew, so the parts may be others.
            Ok(turn) if turn.error.is_none() && !is_current(&turn) => return self.follow(),
            Ok(turn) if turn.error.is_none() && turn.state == State::Completed => {
                self.store(index, turn);
                self.wanted.set(None);
                self.waits.set_value(0);
                Status::Idle
            }
            Ok(turn) => {
                let status = Status::after(&turn, Date::now() as u64, self.waits.get_value());
                *self.waits.write_value() += 1;
                self.store(index, turn);
                // Nothing is tried again at once.
                if status == Status::Idle { Status::Stopped } else { status }
            }
            Err(problem) if problem.code == "turn_busy" => Status::Following,
            Err(problem) if problem.code == "part_not_found" => return self.follow(),
            Err(problem) => Status::of_problem(problem, None),
        };
        self.set_status(status);
    }

    fn follow(self) {
        self.set_status(Status::Following);
        self.outdated.notify();
    }

    /// A part that can be read to its end is replaced only by a try that went well.
    fn store(self, index: usize, turn: Turn) {
        if let Some(plan) = &mut *self.plan.write() {
            plan.session_id = Some(turn.session_id.clone());
            if let Some(part) = plan.parts.get_mut(index)
                && (turn.error.is_none() || !is_written(part))
            {
                let had_changed = part.changed;
                part.set_turn(turn, false);
                if had_changed {
                    plan.changed = plan.parts.iter().any(|part| part.changed);
                }
            }
        }
    }

    fn next_turn(self) -> Option<Turn> {
        untrack(|| self.plan.read().as_ref()?.parts.get(self.next()?)?.turn.clone())
    }

    fn status_of_next(self) -> Status {
        self.next_turn().map(|turn| Status::after(&turn, Date::now() as u64, 0)).unwrap_or_default()
    }

    fn set_status(self, status: Status) {
        match status {
            Status::Waiting(until) => {
                let wait = Duration::from_millis(until.saturating_sub(Date::now() as u64));
                self.timer.restart(wait, move || self.status.set(Status::Idle));
            }
            Status::Following => self.timer.restart(FOLLOWING_PATIENCE, move || self.outdated.notify()),
            _ => self.timer.cancel(),
        }
        self.status.set(status);
    }
}

/// Draws a part's text as it comes, once for each frame.
struct Draft {
    text: RwSignal<String>,
    passages: RwSignal<Vec<Reference>>,
    undrawn: RefCell<Option<JsString>>,
    signal: AbortSignal,
}

impl AnswerListener for Draft {
    fn on_turn(&self, turn: Turn) {
        if !self.signal.aborted() {
            self.passages.set(turn.references);
        }
    }

    fn on_thinking(&self) {}

    fn on_text(self: Rc<Self>, text: JsString) {
        if self.undrawn.replace(Some(text)).is_none() {
            request_animation_frame(move || {
                if let Some(text) = self.undrawn.take()
                    && !self.signal.aborted()
                {
                    self.text.set(text.into());
                }
            });
        }
    }
}
