//! Puts the stores together, and keeps them in step with the element's life in the page.

use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_split_helpers::{SplitLoaderError, wasm_split};

use crate::api::bridge::Bridge;
use crate::browser::address;
use crate::browser::timer::after_render;
use crate::stores::answering::Answering;
use crate::stores::asking::Asking;
use crate::stores::chat::Chat;
use crate::stores::citations::Citations;
use crate::stores::current_book::CurrentBook;
use crate::stores::dialog::Dialog;
use crate::stores::draft::Draft;
use crate::stores::focus::Focus;
use crate::stores::handover::{self, Note};
use crate::stores::labels::Labels;
use crate::stores::landing::Landing;
use crate::stores::layout::Layout;
use crate::stores::model::Model;
use crate::stores::notices::Notices;
use crate::stores::screens::Screens;
use crate::stores::scroll::Scroll;
use crate::stores::settings::Settings;
use crate::stores::site::Site;

/// The stores that the element drives.
#[derive(Clone, Copy)]
pub struct App {
    pub dialog: Dialog,
    pub answering: Answering,
    /// Holds the stores, for code that comes later.
    pub owner: StoredValue<Owner>,
    site: Site,
    layout: Layout,
    book: CurrentBook,
    draft: Draft,
    landing: Landing,
    notices: Notices,
}

impl App {
    /// Provides the stores of a closed, empty chat. Each takes those that it needs from the ones before it.
    pub fn new(bridge: Bridge) -> Self {
        provide_context(Site::new(bridge));
        provide_context(Labels::new());
        provide_context(Layout::new());
        provide_context(Model::new());
        provide_context(Scroll::default());
        provide_context(Focus::new());
        provide_context(Notices::new());
        provide_context(Screens::new());
        provide_context(Draft::new());
        provide_context(Citations::new());
        provide_context(Landing::new());
        provide_context(CurrentBook::new());
        provide_context(Chat::new());
        provide_context(Answering::new());
        provide_context(Asking::new());
        provide_context(Dialog::new());
        Self {
            dialog: expect_context(),
            answering: expect_context(),
            site: expect_context(),
            layout: expect_context(),
            book: expect_context(),
            draft: expect_context(),
            landing: expect_context(),
            notices: expect_context(),
            owner: StoredValue::new(Owner::current().unwrap_or_default()),
        }
    }

    /// Catches up with the element's attributes and properties, and with whether it is in a page.
    pub fn refresh(self) {
        let has_moved = self.site.refresh();
        if self.site.element().is_connected() {
            // An answer under way is finished first.
            if !self.answering.is_busy() {
                self.book.follow_element();
            }
            self.layout.fit();
            if has_moved {
                after_render(move || self.resume());
            }
        } else if has_moved {
            self.dialog.close();
            self.book.close();
        }
    }

    /// Opens the chat to say that a part of the widget did not arrive.
    pub fn admit_missing_code(self) {
        self.dialog.open();
        self.notices.warn_of_missing_code();
    }

    /// Acts on the note that the last page left, and on an `?ask=` link.
    fn resume(self) {
        if handover::is_waiting() {
            spawn_local(async move {
                if run_errand(self).await.is_err() {
                    handover::withdraw();
                    self.admit_missing_code();
                }
            });
        }
        if let Some(question) = address::take_parameter("ask") {
            self.draft.text.set(question);
            self.dialog.open();
        }
    }
}

/// Does what the last page left a note of. Few pages find one, so this code is fetched on demand.
#[wasm_split(on_demand, fallible)]
fn run_errand(app: App) -> Result<(), SplitLoaderError> {
    if let Some(Note { landing, sign_in, stays_closed, .. }) = handover::take() {
        if !stays_closed {
            app.dialog.open();
        }
        landing.into_iter().for_each(|destination| app.landing.begin(destination));
        sign_in.into_iter().for_each(|sign_in| app.owner.get_value().with(Settings::new).finish_sign_in(sign_in));
    }
    Ok(())
}
