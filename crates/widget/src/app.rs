//! Puts the stores together, and keeps them in step with the element's life in the page.

use leptos::prelude::*;

use crate::api::bridge::Bridge;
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
use crate::stores::navigation::Navigation;
use crate::stores::notices::Notices;
use crate::stores::prefetch::prefetch_while_typing;
use crate::stores::profile::Profile;
use crate::stores::reading::Reading;
use crate::stores::screens::Screens;
use crate::stores::scroll::Scroll;
use crate::stores::settings::Settings;
use crate::stores::site::Site;
use crate::stores::study::Study;
use crate::stores::temporary::Temporary;

/// The stores that the element drives.
#[derive(Clone, Copy)]
pub struct App {
    pub dialog: Dialog,
    pub answering: Answering,
    pub asking: Asking,
    pub book: CurrentBook,
    pub landing: Landing,
    pub navigation: Navigation,
    pub chat: Chat,
    reading: Reading,
    pub site: Site,
    pub layout: Layout,
    pub study: Study,
    pub draft: Draft,
    /// Holds the stores.
    owner: StoredValue<Owner>,
}

impl App {
    /// Provides the stores of a closed, empty chat. Each takes those that it needs from the ones before it.
    pub fn new(bridge: Bridge) -> Self {
        provide_context(Site::new(bridge));
        provide_context(Labels::new());
        provide_context(Layout::new());
        provide_context(Model::new());
        provide_context(Profile::new());
        provide_context(Scroll::default());
        provide_context(Focus::new());
        provide_context(Notices::new());
        provide_context(Screens::new());
        provide_context(Temporary::new());
        provide_context(Draft::new());
        provide_context(Citations::new());
        provide_context(Landing::new());
        provide_context(CurrentBook::new());
        provide_context(Chat::new());
        provide_context(Answering::new());
        provide_context(Asking::new());
        provide_context(Dialog::new());
        provide_context(Reading::new());
        provide_context(Study::new());
        prefetch_while_typing();
        Self {
            dialog: expect_context(),
            answering: expect_context(),
            site: expect_context(),
            layout: expect_context(),
            book: expect_context(),
            draft: expect_context(),
            landing: expect_context(),
            asking: expect_context(),
            navigation: Navigation::new(),
            chat: expect_context(),
            reading: expect_context(),
            study: expect_context(),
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

    /// Acts on the note that the last page left, and reopens a chapter that was being read.
    fn resume(self) {
        let note = handover::take();
        let reopens = note.as_ref().is_some_and(|note| !note.stays_closed);
        match self.reading.left_open(reopens) {
            // An open panel shows something that the reader has asked for since.
            Some(bookmark) if !self.layout.is_open() => self.reading.resume(bookmark),
            _ if reopens => self.dialog.open(),
            _ => {}
        }
        if let Some(Note { landing, sign_in, .. }) = note {
            // Back may have led to the chapter before the last page had found its original.
            if let Some(destination) = landing
                && !self.reading.has_returned()
            {
                self.landing.begin(destination);
            }
            if let Some(sign_in) = sign_in {
                self.owner.get_value().with(Settings::new).finish_sign_in(sign_in);
            }
        }
    }
}
