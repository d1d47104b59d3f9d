//! The chapter on the reading screen: a page of the book that a model translates or adapts.

mod bookmark;
mod writing;

use askbook_protocol::{Adapt, NextPage, Problem, Reader, Rewrite, RewriteOptions, RewritePlan, code};
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde::Deserialize;

pub use self::bookmark::{Bookmark, Place};
pub use self::writing::Writing;
use super::chat::Chat;
use super::current_book::{BookListener, CurrentBook};
use super::dialog::Dialog;
use super::layout::Layout;
use super::notices::Notices;
use super::profile::Profile;
use super::refresher::Refresher;
use super::screens::{Screen, Screens};
use super::site::Site;
use super::temporary::{Part, Temporary};
use crate::answer::rewriting::{self, Status};
use crate::api::bridge::HistoryChange;
use crate::api::values::{JsResult, problem_of};
use crate::browser::dom;
use crate::seal::Key;

/// What the reader asks for.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Request {
    /// By default the open one.
    pub page: Option<String>,
    /// By default the reader's.
    pub language: Option<String>,
    /// Whether to suit it to the reader's background.
    pub adapt: bool,
}

/// What the screen shows.
#[derive(Clone, Default, PartialEq)]
pub enum Stage {
    #[default]
    Opening,
    /// The form for the reader's language and background.
    Asking,
    Open,
    Failed(Problem),
}

/// How a chapter comes to be opened.
#[derive(Clone, Copy, PartialEq)]
enum Start {
    /// The reader asked for it, so a part that was stopped or failed is tried again.
    Asked,
    /// They have also said all that they want to of themselves.
    Introduced,
    /// It goes on as it was.
    Resumed,
}

/// Which chapter is open.
#[derive(Clone, Copy)]
pub struct Reading {
    site: Site,
    book: CurrentBook,
    chat: Chat,
    dialog: Dialog,
    layout: Layout,
    notices: Notices,
    profile: Profile,
    screens: Screens,
    temporary: Temporary,
    pub writing: Writing,
    pub stage: RwSignal<Stage>,
    bookmark: StoredValue<Bookmark>,
    /// Counts the chapters opened and closed, so that a plan which comes too late is not shown.
    openings: StoredValue<u32>,
    replans: Refresher,
}

impl Reading {
    pub fn new() -> Self {
        let reading = Self {
            site: expect_context(),
            book: expect_context(),
            chat: expect_context(),
            dialog: expect_context(),
            layout: expect_context(),
            notices: expect_context(),
            profile: expect_context(),
            screens: expect_context(),
            temporary: expect_context(),
            writing: Writing::new(),
            stage: RwSignal::default(),
            bookmark: StoredValue::default(),
            openings: StoredValue::default(),
            replans: Refresher::default(),
        };
        reading.book.add_listener(reading);
        reading.note_when_shown();
        reading.return_on_back();
        reading.widen_when_shown();
        reading.close_with_temporary_chat();
        Effect::watch(move || reading.writing.outdated.track(), move |_, _, _| reading.replan(), false);
        reading.site.listen(&window(), &["pageshow"], move |event| {
            // The back-forward cache may have ended the library's worker, and other pages may have written parts.
            if dom::is_restored(&event) && reading.screens.current.get_untracked() == Screen::Reading {
                reading.writing.reset();
                reading.resume(reading.bookmark.get_value());
            }
        });
        reading
    }

    /// Opens the panel on a page, translated or adapted.
    pub fn open(self, Request { page, language, adapt }: Request) {
        let page = page.or_else(location_pathname).unwrap_or_default();
        self.open_at(Bookmark { page, language, adapt: adapt.then_some(Adapt::ToReader(true)), ..Bookmark::default() });
    }

    /// Opens a chapter that the reader has chosen.
    pub fn open_at(self, bookmark: Bookmark) {
        self.start(bookmark, Start::Asked);
    }

    /// Opens a chapter that is under way. If that was stopped or has failed, it stays so.
    pub fn resume(self, bookmark: Bookmark) {
        self.start(bookmark, Start::Resumed);
    }

    /// Opens the last chapter again.
    pub fn reopen(self) {
        self.open_at(self.bookmark.get_value());
    }

    /// Does to the next page what was done to this one.
    pub fn open_next(self, next: NextPage) {
        let Bookmark { language, adapt, .. } = self.bookmark.get_value();
        self.start(Bookmark { page: next.page, language, adapt, ..Bookmark::default() }, Start::Introduced);
    }

    pub fn is_adapting(self) -> bool {
        self.bookmark.read_value().adapt.is_some()
    }

    /// Whom the chapter is for.
    pub fn reader(self) -> Reader {
        let language = self.bookmark.get_value().language.unwrap_or_default();
        Reader { language, ..Reader::default() }.or(&untrack(|| self.profile.get()))
    }

    /// Opens the page for this reader, and remembers what they have changed.
    pub fn introduce(self, reader: Reader) {
        let (before, old) = (self.reader(), untrack(|| self.profile.own()));
        let kept = |new: &String, before, old| if *new == before { old } else { new.clone() };
        let own = Reader {
            background: kept(&reader.background, before.background, old.background),
            language: kept(&reader.language, before.language, old.language),
        };
        let is_stored = self.profile.save(own);
        let Bookmark { page, adapt, .. } = self.bookmark.get_value();
        let language = (!reader.language.is_empty()).then_some(reader.language);
        self.start(Bookmark { page, language, adapt, ..Bookmark::default() }, Start::Introduced);
        if !is_stored {
            self.notices.warn("settingsUnsaved", &[]);
        }
    }

    /// Closes the chapter if it is stored in this session, or in any, which is about to be deleted.
    pub fn forget(self, session_id: Option<&str>) {
        let own = self.writing.plan.read_untracked().as_ref().and_then(|plan| plan.session_id.clone());
        if session_id.is_none() || session_id == own.as_deref() {
            self.close();
            self.temporary.remove(Part::Bookmark);
        }
    }

    fn close(self) {
        *self.openings.write_value() += 1;
        self.writing.reset();
        self.screens.end_reading();
    }

    fn start(self, bookmark: Bookmark, start: Start) {
        *self.openings.write_value() += 1;
        let opening = self.openings.get_value();
        self.bookmark.set_value(bookmark);
        self.stage.set(Stage::Opening);
        if self.layout.is_open() {
            self.layout.show()
        } else {
            untrack(|| self.dialog.open())
        }
        self.screens.start_reading();
        spawn_local(async move {
            let mut planned = self.plan().await;
            if let Err(error) = &planned
                && problem_of(error).code == code::ENGINE_FAILED
                && self.openings.get_value() == opening
            {
                self.reopen_book(error);
                planned = self.plan().await;
            }
            let (plan, problem) = match planned {
                Ok(plan) => (Some(plan), None),
                Err(error) => (self.stored_plan().await, Some(problem_of(&error))),
            };
            if self.openings.get_value() == opening {
                self.present(plan, problem, start);
            }
        });
    }

    /// Opens the book anew after its worker has died, and stays on this screen.
    fn reopen_book(self, error: &wasm_bindgen::JsValue) {
        let opening = self.openings.get_value();
        self.book.report(error);
        self.openings.set_value(opening);
        self.screens.start_reading();
    }

    fn present(self, plan: Option<RewritePlan>, problem: Option<Problem>, start: Start) {
        let Some(plan) = plan else {
            self.writing.reset();
            let problem = problem.filter(|problem| problem.code != "language_required");
            return self.stage.set(problem.map_or(Stage::Asking, Stage::Failed));
        };
        let is_new = plan.parts.iter().all(|part| part.turn.is_none());
        if is_new && start == Start::Asked && self.needs_introduction(&plan.whole) {
            self.writing.reset();
            return self.stage.set(Stage::Asking);
        }
        let key = Some(plan.whole.key.clone());
        let last_place = self.saved_bookmark().filter(|last| last.key == key).and_then(|last| last.place);
        self.bookmark.update_value(|bookmark| {
            bookmark.page.clone_from(&plan.whole.page);
            bookmark.language = Some(plan.whole.language.clone());
            bookmark.place = bookmark.place.or(last_place);
            bookmark.key = key;
        });
        self.save_bookmark();
        self.writing.begin(plan, start != Start::Resumed);
        if let Some(problem) = problem {
            self.writing.status.set(Status::Failed { problem, retry_at: None });
        }
        self.stage.set(Stage::Open);
    }

    /// Whether there is no background to adapt to, or the book is in that language already.
    fn needs_introduction(self, whole: &Rewrite) -> bool {
        match &whole.adapt {
            Some(adapt) => *adapt == Adapt::ToReader(true) && self.reader().background.is_empty(),
            None => {
                let info = self.book.if_open().and_then(|book| book.info());
                info.is_some_and(|info| Some(info.language) == whole.language_tag)
            }
        }
    }

    async fn plan(self) -> JsResult<RewritePlan> {
        let book = self.book.open().await?;
        let (Bookmark { page, language, adapt, key, .. }, thread) = (self.bookmark.get_value(), self.chat.thread());
        let options = RewriteOptions {
            language,
            adapt,
            key,
            reader: Some(untrack(|| self.profile.get())),
            session_id: if thread.is_temporary() { thread.session_id() } else { None },
        };
        book.plan_rewrite(&page, &options).await
    }

    async fn stored_plan(self) -> Option<RewritePlan> {
        let Bookmark { key, session_id, .. } = self.bookmark.get_value();
        let (key, session_id) = key.zip(session_id)?;
        let stored = self.book.for_history().await.ok()?.sessions().get(&session_id, None).await.ok()??;
        rewriting::stored_plan(std::iter::from_fn(|| stored.pop()).flatten().collect(), &key)
    }

    /// Catches up with the page, and with the parts that others have written.
    fn replan(self) {
        self.replans.run(async move || {
            let opening = self.openings.get_value();
            if self.stage.get_untracked() == Stage::Open {
                let planned = self.plan().await;
                if self.openings.get_value() == opening {
                    self.writing.catch_up(planned.map_err(|error| problem_of(&error)));
                }
            }
        });
    }

    /// A chapter needs a longer line than a chat. `reading.css` has the width.
    fn widen_when_shown(self) {
        let widen = move |is_shown: &bool, _: Option<&bool>, _| {
            if let Some(dialog) = self.layout.dialog.get_untracked()
                && dialog.has_attribute("data-reading") != *is_shown
            {
                dom::set_attribute(&dialog, "data-reading", is_shown.then_some(""));
                self.layout.fit();
            }
        };
        Effect::watch(move || self.screens.base.get() == Screen::Reading, widen, false);
    }

    /// Nothing leads from a temporary chat's chapter to another chat, or the other way.
    fn close_with_temporary_chat(self) {
        Effect::new(move |last: Option<Option<Key>>| {
            self.temporary.track();
            let key = self.temporary.key();
            if last.is_some_and(|last| last != key) {
                self.close();
            }
            key
        });
    }
}

impl BookListener for Reading {
    fn closed(&self) {
        self.close();
    }

    fn history_changed(&self, _: &HistoryChange) {
        if self.writing.status.get_untracked() == Status::Following {
            self.replan();
        }
    }
}
