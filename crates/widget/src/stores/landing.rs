//! Lands on a cited passage: waits for the page to show it, scrolls to it and highlights it.
//!
//! CSS custom highlights leave the page's DOM alone, so its framework never meets a node that it did not make.

use std::time::Duration;

use askbook_protocol::Destination;
use js_sys::Array;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{MutationObserver, MutationObserverInit};

use super::layout::Layout;
use super::notices::Notices;
use super::site::Site;
use crate::answer::citation::bytes_of;
use crate::browser::address;
use crate::browser::timer::Timer;
use crate::page::passage::{self, PassageRanges};
use crate::page::reveal::reveal;

/// Changes to the page within this time lead to one search.
const BATCH: Duration = Duration::from_millis(50);
/// How long the right page may take to draw the passage before the reader is told that it is not there.
const SEARCH_TIMEOUT: Duration = Duration::from_secs(4);
/// Routers scroll to the anchor, and tabs and details take a moment to open. So the scroll is made again after this.
const SETTLE: Duration = Duration::from_millis(350);
/// A page may hide the passage again by redrawing it. One that insists is left alone.
const MAX_REVEALS: u32 = 6;

/// How far a landing has got.
#[derive(Clone, Default)]
enum Stage {
    /// The router may have yet to arrive.
    #[default]
    Travelling,
    /// The page is the right one, and does not show the passage.
    Missing,
    Landed(PassageRanges),
}

/// The landing under way, or on show.
#[derive(Clone, Copy)]
pub struct Landing {
    site: Site,
    layout: Layout,
    notices: Notices,
    destination: StoredValue<Option<Destination>>,
    stage: StoredValue<Stage>,
    observer: StoredValue<Option<MutationObserver>>,
    is_search_planned: StoredValue<bool>,
    /// How often the page may yet be opened and scrolled to the passage.
    reveals_left: StoredValue<u32>,
    timeout: Timer,
    second_scroll: Timer,
}

impl Landing {
    pub fn new() -> Self {
        Self {
            site: expect_context(),
            layout: expect_context(),
            notices: expect_context(),
            destination: StoredValue::default(),
            stage: StoredValue::default(),
            observer: StoredValue::default(),
            is_search_planned: StoredValue::default(),
            reveals_left: StoredValue::default(),
            timeout: Timer::default(),
            second_scroll: Timer::default(),
        }
    }

    /// Lands on a passage as soon as the page shows it, and highlights it anew whenever the page redraws it.
    pub fn begin(self, destination: Destination) {
        self.clear();
        self.layout.uncover(None);
        self.destination.set_value(Some(destination));
        self.reveals_left.set_value(MAX_REVEALS);
        self.observer.set_value(observe_page(move || self.plan_search()));
        self.plan_search();
    }

    /// Removes the highlight, and stops watching.
    pub fn clear(self) {
        self.destination.set_value(None);
        self.stage.set_value(Stage::Travelling);
        self.timeout.cancel();
        if let Some(observer) = self.observer.write_value().take() {
            observer.disconnect();
        }
        self.highlight(None);
    }

    /// Leaves a reader who has started to use the page where they are.
    pub fn stop_scrolling(self) {
        self.second_scroll.cancel();
        self.reveals_left.set_value(0);
    }

    fn plan_search(self) {
        if !self.is_search_planned.get_value() {
            self.is_search_planned.set_value(true);
            set_timeout(move || self.search(), BATCH);
        }
    }

    fn search(self) {
        self.is_search_planned.set_value(false);
        let Some(Destination { url, passage, target }) = self.destination.get_value() else { return };
        let stage = self.stage.get_value();
        let url = match (address::safe_url(&url).filter(|url| self.site.bridge().is_here(url)), &stage) {
            (Some(_), Stage::Landed(found)) if found.is_intact() => {
                if found.is_folded_away() {
                    self.reveal_again();
                }
                return;
            }
            (Some(url), _) => url,
            // The reader has moved on.
            (None, Stage::Landed(_)) => return self.clear(),
            (None, _) => return,
        };
        match (passage::find(&self.site.content_selector(), &passage, bytes_of(target, &passage), &url), stage) {
            (Some(found), stage) => {
                self.highlight(Some(&found));
                self.stage.set_value(Stage::Landed(found));
                self.timeout.cancel();
                if matches!(stage, Stage::Landed(_)) { self.reveal_again() } else { self.reveal() }
            }
            (None, Stage::Travelling) => {
                self.stage.set_value(Stage::Missing);
                self.timeout.restart(SEARCH_TIMEOUT, move || {
                    if self.layout.is_open() {
                        self.notices.tell("passageNotFound", &[]);
                    }
                });
            }
            (None, _) => {}
        }
    }

    fn reveal(self) {
        self.scroll();
        self.second_scroll.restart(SETTLE, move || self.scroll());
    }

    fn reveal_again(self) {
        if let Some(left) = self.reveals_left.get_value().checked_sub(1) {
            self.reveals_left.set_value(left);
            self.reveal();
        }
    }

    fn scroll(self) {
        if let Stage::Landed(found) = self.stage.get_value() {
            reveal(found.target());
            self.layout.uncover(Some(&found.target().get_bounding_client_rect()));
        }
    }

    fn highlight(self, found: Option<&PassageRanges>) {
        let bridge = self.site.bridge();
        bridge.highlight("askbook-passage", found.map(|found| &found.passage));
        bridge.highlight("askbook-sentence", found.and_then(|found| found.sentence.as_ref()));
    }
}

/// Calls `on_change` whenever the page's text may have changed, or a part of it may have been hidden.
fn observe_page(on_change: impl Fn() + 'static) -> Option<MutationObserver> {
    let observer = MutationObserver::new(Closure::<dyn Fn()>::new(on_change).into_js_value().unchecked_ref()).ok()?;
    let changes = MutationObserverInit::new();
    changes.set_subtree(true);
    changes.set_child_list(true);
    changes.set_character_data(true);
    changes.set_attribute_filter(&Array::of2(&"open".into(), &"hidden".into()));
    observer.observe_with_options(&*document().document_element()?, &changes).ok()?;
    Some(observer)
}
