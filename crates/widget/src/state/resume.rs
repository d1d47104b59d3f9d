//! Carries the chat across a full page load: to a cited page, back from a sign-in, or in from an `?ask=` link.

use js_sys::{Array, Date};
use leptos::prelude::*;
use wasm_bindgen::JsValue;

use super::{Quote, State};
use crate::page::landing::{self, Landing};
use crate::storage::Store;
use crate::{dom, js};

/// The loader looks for this key, and loads the panel if it is there.
const NOTE_KEY: &str = "askbook:resume";
/// An older note was meant for a page that had no widget, or for a sign-in that has lapsed.
const NOTE_LIFE_MS: f64 = 15.0 * 60_000.0;

impl State {
    /// Leaves the draft, and one thing to do, for the next page of this tab. It says whether that worked.
    pub(super) fn leave_note(&self, task: &str, details: JsValue) -> bool {
        let quotes: Array = self.quotes.get_untracked().iter().map(Quote::to_js).collect();
        let draft = self.draft.get_untracked().into();
        let note =
            js::object(&[("at", Date::now().into()), ("draft", draft), ("quotes", quotes.into()), (task, details)]);
        Store::Tab.write(NOTE_KEY, &note)
    }

    pub(super) fn open_in_new_tab(&self, place: &Landing, is_this_site: bool) {
        if is_this_site {
            // The new tab starts with a copy of this one's storage, and so finds the note.
            self.leave_note("landing", place.to_js());
            _ = window().open_with_url_and_target_and_features(&place.url, "_blank", "");
            Store::Tab.take(NOTE_KEY);
        } else {
            _ = window().open_with_url_and_target_and_features(&place.url, "_blank", "noopener,noreferrer");
        }
    }

    /// Acts on the note that the last page left, and on `?ask=`.
    pub(super) fn resume(&'static self) {
        let is_fresh = |note: &JsValue| js::get(note, "at").as_f64().is_some_and(|at| Date::now() - at < NOTE_LIFE_MS);
        if let Some(note) = Store::Tab.take(NOTE_KEY).filter(is_fresh) {
            self.draft.set(js::string(&note, "draft"));
            self.quotes.set(js::items(&js::get(&note, "quotes")).iter().map(Quote::from_js).collect());
            self.open(None);
            if let Some(place) = Landing::from_js(&js::get(&note, "landing")) {
                self.peek();
                landing::begin(self, place);
            } else {
                self.finish_sign_in(js::get(&note, "signIn"));
            }
        }
        if let Some(question) = dom::take_parameter("ask") {
            self.draft.set(question);
            self.open(None);
        }
    }
}
