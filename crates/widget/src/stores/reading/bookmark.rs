//! Which chapter the tab is reading, and where, for its next page.

use askbook_protocol::{Adapt, RewrittenPart};
use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use super::Reading;
use crate::browser::address;
use crate::browser::storage::Storage;
use crate::stores::screens::Screen;
use crate::stores::temporary::Part;

/// The path of the page on which the chapter is on show. On that page the loader loads the panel.
const SHOWN_KEY: &str = "askbook:reading";

/// A place in a chapter.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Place {
    /// The part at the top of the screen.
    pub part: usize,
    /// How many of its pixels are above that.
    pub offset: i32,
}

/// A page, what is made of it, and how far the reader has come.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Bookmark {
    pub page: String,
    /// By default the reader's.
    pub language: Option<String>,
    pub adapt: Option<Adapt>,
    /// The library's name for the result, once that is known.
    pub key: Option<String>,
    /// A session that has it, should the book have lost the page.
    pub session_id: Option<String>,
    /// By default, where the reader left that same chapter.
    pub place: Option<Place>,
    /// The address at which they last followed a link to the original.
    pub left_at: Option<String>,
}

impl Bookmark {
    /// The chapter that a turn of this session is a part of.
    pub fn of_part(part: RewrittenPart, session_id: String) -> Self {
        Self {
            page: part.whole.page,
            language: Some(part.whole.language),
            adapt: part.whole.adapt,
            key: Some(part.whole.key),
            session_id: Some(session_id),
            ..Self::default()
        }
    }
}

impl Reading {
    /// Notes where the reader is.
    pub fn set_place(self, place: Place) {
        self.bookmark.write_value().place = Some(place);
        self.save_bookmark();
    }

    pub fn place(self) -> Place {
        self.bookmark.read_value().place.unwrap_or_default()
    }

    /// Notes that the reader follows a link to the original, so that the browser's Back can return to the chapter.
    pub fn note_departure(self) {
        self.bookmark.write_value().left_at = Some(address::here());
        self.save_bookmark();
    }

    /// Whether this is the address at which they followed it.
    pub fn has_returned(self) -> bool {
        self.bookmark.read_value().left_at == Some(address::here())
    }

    /// Where Back leads to the chapter, if the panel has shrunk to a bar for such a link.
    fn way_back(self) -> Option<String> {
        let is_bar = self.layout.dialog.get_untracked()?.matches("[open][data-peeking]").ok()?;
        let is_reading = self.screens.base.get_untracked() == Screen::Reading;
        if is_bar && is_reading { self.bookmark.get_value().left_at } else { None }
    }

    pub(super) fn return_on_back(self) {
        self.site.listen(&window(), &["popstate"], move |event| {
            if event.is_trusted() && self.way_back() == Some(address::here()) {
                untrack(|| self.dialog.return_from_book());
            }
        });
    }

    pub(super) fn save_bookmark(self) {
        self.temporary.write(Part::Bookmark, &(self.site.bridge().user_id(), self.bookmark.get_value()));
    }

    pub(super) fn saved_bookmark(self) -> Option<Bookmark> {
        let (user, bookmark) = self.temporary.read::<(String, Bookmark)>(Part::Bookmark)?;
        (user == self.site.bridge().user_id()).then_some(bookmark)
    }

    /// The chapter that was on show when this page was left or, if `by_widget`, when the widget led here from another.
    pub fn left_open(self, by_widget: bool) -> Option<Bookmark> {
        let path = Storage::Tab.read::<String>(SHOWN_KEY)?;
        if by_widget || Some(path) == location_pathname() { self.saved_bookmark() } else { None }
    }

    /// Keeps the tab's note of whether a chapter is on show.
    pub(super) fn note_when_shown(self) {
        let is_open = move || self.layout.width.get() > 0;
        let note = move || {
            let is_shown = is_open() && self.screens.base.get() == Screen::Reading;
            // Back may have to load the page that the reader came from.
            let path = self.way_back().and_then(|url| Some(address::safe_url(&url)?.pathname()));
            is_shown && Storage::Tab.write(SHOWN_KEY, &path.or_else(location_pathname))
        };
        Effect::new(move |was_open: Option<bool>| {
            // A panel that has never opened here leaves the note to the page that it is for.
            if !note() && (is_open() || was_open == Some(true)) {
                Storage::Tab.remove(SHOWN_KEY);
            }
            is_open()
        });
        // A router may have changed the path.
        self.site.listen(&window(), &["pagehide"], move |_| _ = untrack(note));
    }
}
