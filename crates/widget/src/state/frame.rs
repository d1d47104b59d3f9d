//! Opening and closing the panel, its size, and where the focus goes.

use std::cell::{Cell, RefCell};

use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{Element, HtmlDialogElement};

use super::{Live, State};
use crate::storage::Store;
use crate::{dom, js, page};

const WIDTH_KEY: &str = "askbook:width";
/// Below this the panel is a sheet over the whole page. `frame.css` has the same query.
const PHONE: &str = "(max-width: 640px)";
/// The least that the page keeps beside the panel. With less, the panel lies over it.
const MIN_PAGE_WIDTH: f64 = 560.0;

/// What fills the panel.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Screen {
    #[default]
    Chat,
    History,
    Settings,
}

/// The panel's place on the page.
#[derive(Default)]
pub struct Frame {
    pub screen: Live<Screen>,
    /// On a phone, the sheet has shrunk to a bar so that a passage in the page can be seen.
    pub peeking: Live<bool>,
    /// As drawn, in pixels.
    pub width: Live<i32>,
    pub offline: Live<bool>,
    /// Whether the reader is at the end of the conversation, and so follows the stream.
    pub following: Live<bool>,
    is_open: Cell<bool>,
    opener: RefCell<Option<Element>>,
}

impl Frame {
    /// The narrowest that the panel can be dragged.
    pub const MIN_WIDTH: i32 = 320;

    /// The widest.
    pub fn max_width() -> i32 {
        (dom::viewport().0 as i32 - 64).clamp(Self::MIN_WIDTH, 960)
    }

    /// Whether the chat is open.
    pub fn is_open(&self) -> bool {
        self.is_open.get()
    }
}

impl State {
    /// Opens the chat. On closing, the focus goes to `origin`, or else to where it is now.
    pub fn open(&'static self, origin: Option<Element>) {
        let focused = self.root.active_element().or_else(|| document().active_element());
        if let Some(opener) = origin.or(focused.filter(|_| !self.has_focus())) {
            self.frame.opener.replace(Some(opener));
        }
        let was_open = self.frame.is_open.replace(true);
        self.frame.peeking.set(false);
        self.frame.screen.set(Screen::Chat);
        self.lay_out();
        // At once, for keys that are already on their way, and again in case the field has yet to be drawn.
        self.find("textarea").inspect(dom::focus);
        self.focus("textarea");
        if !was_open {
            self.frame.following.set(true);
            self.wake_book();
            self.emit("askbook:open", JsValue::UNDEFINED);
        }
    }

    /// Closes the chat. An answer under way runs on.
    pub fn close(&'static self) {
        if !self.frame.is_open.replace(false) {
            return;
        }
        let had_focus = self.has_focus() || document().active_element().is_some_and(|at| dom::matches(&at, "body"));
        self.preview.set(None);
        self.lay_out();
        page::landing::clear(self);
        let opener = self.frame.opener.take().filter(|opener| opener.is_connected() && !dom::matches(opener, "body"));
        if let Some(opener) = opener.or_else(|| self.find(".launcher")).filter(|_| had_focus) {
            page::give_focus(&opener);
        }
        self.end_session();
        self.emit("askbook:close", JsValue::UNDEFINED);
    }

    /// Undoes the last thing that was opened: a preview, another screen, a passage, or the chat itself.
    pub fn escape(&'static self) {
        if self.preview.with_untracked(Option::is_some) {
            self.preview.set(None);
        } else if self.frame.screen.get_untracked() != Screen::Chat {
            self.show(Screen::Chat);
        } else if self.passage.with_untracked(Option::is_some) {
            self.close_passage();
        } else {
            self.close();
        }
    }

    /// Changes the screen. Going back to the chat returns the focus to the button that left it.
    pub fn show(&'static self, screen: Screen) {
        let previous = self.frame.screen.get_untracked();
        self.frame.screen.set(screen);
        self.notice.set(None);
        self.focus(match (screen, previous) {
            (Screen::History, _) => "[type=search]",
            (Screen::Settings, _) => ":checked",
            (Screen::Chat, Screen::History) => ".to-history",
            (Screen::Chat, _) => ".to-settings",
        });
        if screen == Screen::History {
            self.list_sessions();
        }
    }

    /// Puts the caret in the question field. On a touch screen the conversation takes the focus,
    /// or the keyboard would cover the answer.
    pub fn focus_field(&'static self) {
        self.focus(if dom::media("(pointer: coarse)") { ".scroller" } else { "textarea" });
    }

    /// Whether the focus is inside the panel.
    pub fn has_focus(&self) -> bool {
        self.find("dialog:focus-within").is_some()
    }

    /// On a phone, shrinks the sheet to a bar so that the page shows.
    pub fn peek(&'static self) {
        if dom::media(PHONE) {
            self.frame.peeking.set(true);
            self.lay_out();
            self.focus(".peek");
        }
    }

    /// Sets the reader's own width, or goes back to the site's.
    pub fn resize(&'static self, width: Option<i32>) {
        match width.map(|width| width.clamp(Frame::MIN_WIDTH, Frame::max_width())) {
            Some(width) => {
                Store::Device.write(WIDTH_KEY, &width.into());
                dom::set_pixels(&self.host, "--askbook-dragged", width.into());
            }
            None => {
                Store::Device.take(WIDTH_KEY);
                _ = self.host.style().remove_property("--askbook-dragged");
            }
        }
        self.lay_out();
    }

    /// Fits the panel to the viewport and the page to the panel.
    pub fn lay_out(&'static self) {
        let Some(dialog) = self.find("dialog").map(JsCast::unchecked_into::<HtmlDialogElement>) else { return };
        let (is_open, is_phone) = (self.frame.is_open(), dom::media(PHONE));
        let is_modal = is_open && is_phone && !self.frame.peeking.get_untracked();
        let was_open = self.host.has_attribute("open");
        dom::set_attribute(&self.host, "open", is_open.then_some(""));
        if dialog.open() && (!is_open || dom::matches(&dialog, ":modal") != is_modal) {
            dialog.close();
        }
        if is_open && !dialog.open() {
            if is_modal { _ = dialog.show_modal() } else { dialog.show() }
        }
        if let Some(width) = Store::Device.read(WIDTH_KEY).and_then(|width| width.as_f64()) {
            dom::set_pixels(&self.host, "--askbook-dragged", width);
        }
        // The on-screen keyboard shrinks the visual viewport alone, so `dvh` would leave the field beneath it.
        if let Some(viewport) = window().visual_viewport() {
            dom::set_pixels(&dialog, "--visible-height", viewport.height() * viewport.scale());
            dom::set_pixels(
                &dialog,
                "--visible-top",
                if viewport.scale() > 1.01 { 0.0 } else { viewport.offset_top() },
            );
        }
        let width = if is_open { dialog.offset_width() } else { 0 };
        self.frame.width.set(width);

        // Another `<ask-book>` may be the one that is open.
        if is_open || was_open {
            self.make_room(width, is_phone, is_modal);
        }
        self.frame.offline.set(js::get(&window().navigator(), "onLine") == false);
    }

    /// Tells `page.css` where the panel is.
    fn make_room(&self, width: i32, is_phone: bool, is_modal: bool) {
        let is_open = self.frame.is_open();
        let has_room = dom::viewport().0 - f64::from(width) >= MIN_PAGE_WIDTH && !self.host.has_attribute("overlay");
        let layout = match (is_open, is_phone) {
            (false, _) => None,
            (true, true) => Some(if is_modal { "sheet" } else { "peek" }),
            (true, false) => Some(if has_room { "beside" } else { "over" }),
        };
        dom::set_attribute(&dom::html(), "data-askbook", layout);
        if is_open {
            dom::set_pixels(&dom::html(), "--askbook-inset", if is_phone { 0.0 } else { width.into() });
        } else {
            _ = dom::html().unchecked_ref::<web_sys::HtmlElement>().style().remove_property("--askbook-inset");
        }
    }
}
