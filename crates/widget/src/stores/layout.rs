//! The panel's place on the page: whether it shows, in what shape, and how wide.

use leptos::html::{Button, Dialog};
use leptos::prelude::*;
use web_sys::{DomRect, HtmlDialogElement};

use super::focus::focus_when_drawn;
use super::site::Site;
use crate::browser::dom;
use crate::browser::storage::Storage;
use crate::page::room::{self, Placement};

const WIDTH_KEY: &str = "askbook:width";
const WIDTH_PROPERTY: &str = "--askbook-dragged";
/// Below this no page can be read beside the panel, which is then a sheet over it. `frame.css` has the same query.
const NARROW: &str = "(max-width: 799px)";
/// What the page keeps for an article and its margins, for as long as the panel has the next width.
const PAGE_WIDTH: i32 = 600;
const USABLE_WIDTH: i32 = 340;

/// The narrowest that the panel can be dragged.
pub const MIN_WIDTH: i32 = 320;

/// The panel's `<dialog>`. Each change reaches it at once, since a closed dialog cannot take the focus.
#[derive(Clone, Copy)]
pub struct Layout {
    site: Site,
    pub dialog: NodeRef<Dialog>,
    pub peek_button: NodeRef<Button>,
    is_open: StoredValue<bool>,
    /// The panel has shrunk to a bar so that a passage under it can be seen.
    is_peeking: StoredValue<bool>,
    /// The page may have something over the sheet, which a modal one would make inert.
    is_yielding: StoredValue<bool>,
    /// As drawn, in pixels.
    pub width: RwSignal<i32>,
    /// The widest that it can be now.
    pub max_width: RwSignal<i32>,
}

impl Layout {
    pub fn new() -> Self {
        Self {
            site: expect_context(),
            dialog: NodeRef::new(),
            peek_button: NodeRef::new(),
            is_open: StoredValue::default(),
            is_peeking: StoredValue::default(),
            is_yielding: StoredValue::default(),
            width: RwSignal::default(),
            max_width: RwSignal::new(USABLE_WIDTH),
        }
    }

    /// Whether the chat is open.
    pub fn is_open(self) -> bool {
        self.is_open.get_value()
    }

    /// Whether the focus is inside the panel.
    pub fn has_focus(self) -> bool {
        self.dialog.get_untracked().is_some_and(|dialog| dom::matches(&dialog, ":focus-within"))
    }

    /// Shows the panel in full.
    pub fn show(self) {
        self.is_open.set_value(true);
        self.is_peeking.set_value(false);
        self.fit();
    }

    /// Ends the animation with which it arrives.
    pub fn skip_entrance(self) {
        if let Some(dialog) = self.dialog.get_untracked() {
            dom::set_attribute(&dialog, "data-still", Some(""));
        }
    }

    /// Hides it.
    pub fn hide(self) {
        self.is_open.set_value(false);
        self.dialog.get_untracked().inspect(|dialog| dom::set_attribute(dialog, "data-still", None));
        self.fit();
    }

    /// Shrinks the panel to a bar if it lies over `passage`, or over the whole page while that is yet to be found.
    pub fn uncover(self, passage: Option<&DomRect>) {
        if !self.is_open() {
            return;
        }
        let Some(dialog) = self.dialog.get_untracked() else { return };
        let panel = dialog.get_bounding_client_rect();
        let is_under = |passage: &DomRect| passage.left() < panel.right() && panel.left() < passage.right();
        if !self.is_peeking.get_value() && (dom::media(NARROW) || (self.is_overlay() && passage.is_some_and(is_under)))
        {
            self.is_peeking.set_value(true);
            self.fit();
            focus_when_drawn(self.peek_button);
        }
    }

    /// Lets the reader use what the page shows over the sheet, such as a bot check's box, or ends that.
    pub fn yield_to_page(self, is_yielding: bool) {
        self.is_yielding.set_value(is_yielding);
        if self.is_open() {
            let focused = self.site.root().active_element();
            self.skip_entrance();
            self.fit();
            focused.inspect(dom::force_focus);
        }
    }

    fn is_overlay(self) -> bool {
        self.site.element().has_attribute("overlay")
    }

    /// Sets the reader's own width.
    pub fn resize(self, width: i32) {
        let width = width.clamp(MIN_WIDTH, self.max_width.get_untracked());
        Storage::Device.write(WIDTH_KEY, &width);
        dom::set_pixels(&self.site.element(), WIDTH_PROPERTY, width.into());
        self.fit();
    }

    /// Goes back to the site's width.
    pub fn reset_width(self) {
        Storage::Device.remove(WIDTH_KEY);
        dom::remove_style(&self.site.element(), WIDTH_PROPERTY);
        self.fit();
    }

    /// Fits the panel to the viewport, and the page to the panel.
    pub fn fit(self) {
        let Some(dialog) = self.dialog.get_untracked() else { return };
        let element = self.site.element();
        let (is_open, was_open) = (self.is_open(), element.has_attribute("open"));
        let placement = match (dom::media(NARROW), self.is_overlay()) {
            (false, false) => Placement::Beside,
            _ if self.is_peeking.get_value() => Placement::Peek,
            (true, _) => Placement::Sheet,
            (false, true) => Placement::Over,
        };
        dom::set_attribute(&element, "open", is_open.then_some(""));
        dom::set_attribute(&dialog, "data-peeking", (placement == Placement::Peek).then_some(""));
        set_open(&dialog, is_open, placement == Placement::Sheet && !self.is_yielding.get_value());
        if let Some(width) = Storage::Device.read(WIDTH_KEY) {
            dom::set_pixels(&element, WIDTH_PROPERTY, width);
        }
        let max_width =
            (dom::viewport_width() - if self.is_overlay() { 64 } else { PAGE_WIDTH }).clamp(USABLE_WIDTH, 960);
        dom::set_pixels(&dialog, "--widest", max_width.into());
        self.max_width.set(max_width);
        stay_above_keyboard(&dialog);
        let width = if is_open { dialog.offset_width() } else { 0 };
        let mut fit_page = || {
            if is_open {
                room::make(placement, width);
            } else if was_open {
                // Otherwise the room may be another `<ask-book>`'s.
                room::release();
            }
        };
        if width == self.width.get_untracked() {
            fit_page()
        } else {
            self.site.bridge().keep_place(None, &mut fit_page)
        }
        self.width.set(width);
    }
}

fn set_open(dialog: &HtmlDialogElement, is_open: bool, is_modal: bool) {
    if dialog.open() && (!is_open || dom::matches(dialog, ":modal") != is_modal) {
        dialog.close();
    }
    if is_open && !dialog.open() {
        if is_modal { _ = dialog.show_modal() } else { dialog.show() }
    }
}

/// The on-screen keyboard shrinks the visual viewport alone, so `dvh` would leave the field beneath it.
fn stay_above_keyboard(dialog: &HtmlDialogElement) {
    if let Some(viewport) = window().visual_viewport() {
        let is_zoomed = viewport.scale() > 1.01;
        dom::set_pixels(dialog, "--visible-height", viewport.height() * viewport.scale());
        dom::set_pixels(dialog, "--visible-top", if is_zoomed { 0.0 } else { viewport.offset_top() });
    }
}
