//! Puts the stores together, and keeps them in step with the element's life in the page.

use leptos::prelude::*;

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
use crate::stores::handover::{self, Errand};
use crate::stores::history::History;
use crate::stores::labels::Labels;
use crate::stores::landing::Landing;
use crate::stores::layout::Layout;
use crate::stores::model::Model;
use crate::stores::navigation::Navigation;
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
    site: Site,
    layout: Layout,
    book: CurrentBook,
    draft: Draft,
    navigation: Navigation,
    settings: Settings,
}

impl App {
    /// Makes every store for a closed, empty chat, and provides each as context.
    pub fn new(bridge: Bridge) -> Self {
        let site = provided(Site::new(bridge));
        let labels = provided(Labels::new(site));
        let layout = provided(Layout::new(site));
        let model = provided(Model::new(site));
        let notices = provided(Notices::new(labels));
        let screens = provided(Screens::new(notices));
        let draft = provided(Draft::new(notices));
        let landing = provided(Landing::new(site, notices));
        let focus = provided(Focus::default());
        let scroll = provided(Scroll::new(focus.conversation));
        let citations = provided(Citations::new(focus));

        let book = provided(CurrentBook::new(site, model, layout, notices));
        let chat = provided(Chat::new(book, screens, citations, scroll));
        let answering = Answering::new(site, book, chat, citations, scroll, notices);
        provided(History::new(book, chat, screens, notices));
        provided(Asking { answering, draft, labels, focus });

        let settings = provided(Settings { model, book, draft, screens, focus, notices });
        let navigation = provided(Navigation { site, layout, landing, book, chat, answering, draft });
        let dialog = provided(Dialog {
            site,
            layout,
            screens,
            focus,
            scroll,
            book,
            chat,
            draft,
            citations,
            landing,
            opener: StoredValue::default(),
            offered_selection: RwSignal::default(),
        });
        Self { dialog, answering, site, layout, book, draft, navigation, settings }
    }

    /// Catches up with the element's attributes and properties, and with whether it is in a page.
    pub fn refresh(self) {
        let has_moved = self.site.refresh();
        if self.site.element().is_connected() {
            // An answer under way is finished first.
            if !self.answering.is_busy.get_untracked() {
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

    /// Acts on the note that the last page left, and on an `?ask=` link.
    fn resume(self) {
        if let Some(errand) = handover::take(self.draft) {
            self.dialog.open();
            match errand {
                Errand::Land(destination) => self.navigation.land(destination),
                Errand::FinishSignIn(sign_in) => self.settings.finish_sign_in(sign_in),
            }
        }
        if let Some(question) = address::take_parameter("ask") {
            self.draft.text.set(question);
            self.dialog.open();
        }
    }
}

fn provided<Store: Copy + Send + Sync + 'static>(store: Store) -> Store {
    provide_context(store);
    store
}
