//! The open book: loading it, following the element to another, and its status.

use std::cell::{Cell, RefCell};

use js_sys::Promise;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;

use super::{Live, Notice, Screen, State};
use crate::api::{Book, Status};
use crate::js;

/// How far the book has loaded.
#[derive(Default)]
pub struct Library {
    pub book: Live<Option<Book>>,
    pub status: Live<Option<Status>>,
    /// Why the book did not open.
    pub problem: Live<Option<Notice>>,
    /// The latest attempt to open it. It ends once the last conversation is back on screen.
    opening: RefCell<Option<Promise>>,
    /// Counts the books closed, so that one which opens too late is not shown.
    closings: Cell<u32>,
}

impl State {
    /// The book, opened if need be. After a failure, each call tries again.
    pub fn book(&'static self) -> impl Future<Output = Result<Book, JsValue>> {
        let opening = js::wait(self.opening());
        async move { Ok(opening.await?.unchecked_into()) }
    }

    fn opening(&'static self) -> Promise {
        let library = &self.library;
        if let Some(opening) = library.opening.borrow().clone() {
            return opening;
        }
        library.problem.set(None);
        let opened = self.bridge.open_book(&self.llm(), &js::callback(move |event, _| self.on_book_event(&event)));
        let closings = library.closings.get();
        let opening = js::promise(async move {
            let result = js::wait(opened).await.map(JsCast::unchecked_into::<Book>);
            if library.closings.get() != closings {
                // The element has moved to another book meanwhile, or has left the page.
                js::detach(result?.close());
                return if self.host.is_connected() { js::wait(self.opening()).await } else { Err(JsValue::NULL) };
            }
            let book = result.inspect_err(|error| {
                library.opening.take();
                library.problem.set(Some(self.explain(error)));
                if self.frame.is_open() {
                    self.emit("askbook:error", js::object(&[("error", error.clone())]));
                }
            })?;
            library.status.set(Some(book.status()));
            if let Err(error) = self.restore_chat(&book).await {
                self.notice.set(Some(self.explain(&error)));
            }
            library.book.set(Some(book.clone()));
            Ok(book.into())
        });
        library.opening.replace(Some(opening.clone()));
        opening
    }

    /// Opens the book for a reader who is about to ask, and starts the encoder's download.
    pub fn wake_book(&'static self) {
        self.spawn(async move {
            let book = self.book().await?;
            if self.frame.is_open() && js::string(&js::get(&self.host, "options"), "encoder") != "manual" {
                js::detach(book.load_encoder(&js::object(&[])));
            }
            Ok(())
        });
    }

    /// Downloads the encoder because the reader asked for it. A failure arrives as a status.
    pub fn force_encoder(&self) {
        if let Some(book) = self.library.book.get_untracked() {
            js::detach(book.load_encoder(&js::object(&[("force", true.into())])));
        }
    }

    /// Brings the book in line with the element. An answer under way is finished first.
    pub fn follow_book(&'static self) {
        if self.chat.busy.get_untracked() {
            return;
        }
        if self.bridge.book_changed() {
            self.close_book();
        }
        self.apply_llm();
        if self.library.opening.borrow().is_none() && self.library.problem.with_untracked(Option::is_none) {
            self.wake_book();
        }
    }

    /// Shows an error. After the library's worker has died, it also opens the book anew.
    pub fn report(&'static self, error: &JsValue) {
        // A book that does not open has a message of its own, with a way to try again.
        if self.library.problem.with_untracked(Option::is_none) {
            self.notice.set(Some(self.explain(error)));
        }
        if js::string(error, "code") == "engine_failed" && self.library.book.with_untracked(Option::is_some) {
            self.close_book();
            self.wake_book();
        }
    }

    /// Tells the book which model to use now.
    pub fn apply_llm(&self) {
        if let Some(Err(error)) = self.library.book.get_untracked().map(|book| book.set_llm(&self.llm())) {
            self.notice.set(Some(self.explain(&error)));
        }
    }

    /// Closes the book, and clears everything that came from it.
    pub fn close_book(&'static self) {
        self.clear_chat();
        self.history.sessions.set(None);
        self.frame.screen.set(Screen::Chat);
        if let Some(book) = self.library.book.get_untracked() {
            js::detach(book.close());
        }
        self.library.opening.take();
        self.library.closings.set(self.library.closings.get() + 1);
        self.library.book.set(None);
        self.library.status.set(None);
        self.library.problem.set(None);
    }

    fn on_book_event(&'static self, event: &JsValue) {
        match js::string(event, "type").as_str() {
            "status" => self.library.status.set(Some(js::get(event, "status").unchecked_into())),
            "history" if self.library.book.with_untracked(Option::is_some) => {
                if self.frame.screen.get_untracked() == Screen::History {
                    self.list_sessions();
                }
                let changed = js::string(event, "sessionId");
                let is_shown = changed.is_empty() || changed == self.chat.session_id.get_untracked();
                if is_shown && js::get(event, "otherTab").is_truthy() {
                    self.reload_chat();
                }
            }
            _ => {}
        }
    }
}
