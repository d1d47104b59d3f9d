//! Lands on a cited passage: waits for the page to show it, scrolls to it and highlights it.
//!
//! CSS custom highlights leave the page's DOM alone, so its framework never meets a node that it did not make.

use std::time::Duration;

use askbook_protocol::Destination;
use askbook_text::locate::{PageText, locate};
use js_sys::Array;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{MutationObserver, MutationObserverInit, Url};

use super::handover::{self, Note};
use super::layout::Layout;
use super::notices::Notices;
use super::site::Site;
use crate::answer::citation::bytes_of;
use crate::browser::timer::Timer;
use crate::browser::{address, dom};
use crate::page::passage::{self, Found, PassageRanges};
use crate::page::reveal::reveal;

/// Changes to the page within this time lead to one search.
const BATCH: Duration = Duration::from_millis(50);
/// How long the right page may take to draw the passage before the reader is told that it is not there.
const SEARCH_TIMEOUT: Duration = Duration::from_secs(4);
/// How long a router has to show a passage before the page is suspected of being out of date.
const ROUTER_PATIENCE: Duration = Duration::from_millis(1200);
/// Routers scroll to the anchor, and tabs and details take a moment to open. So the scroll is made again after this.
const SETTLE: Duration = Duration::from_millis(350);
/// A page may hide the passage again by redrawing it. One that insists is left alone.
const MAX_REVEALS: u32 = 8;

/// How far a landing has got.
#[derive(Clone, Default)]
enum Stage {
    /// The router may have yet to arrive.
    #[default]
    Travelling,
    /// The page is the right one, and does not show the passage.
    Missing,
    /// The reader has been told so.
    Reported,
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
    patience: Timer,
    second_scroll: Timer,
}

impl Landing {
    pub fn new() -> Self {
        let landing = Self {
            site: expect_context(),
            layout: expect_context(),
            notices: expect_context(),
            destination: StoredValue::default(),
            stage: StoredValue::default(),
            observer: StoredValue::default(),
            is_search_planned: StoredValue::default(),
            reveals_left: StoredValue::default(),
            timeout: Timer::default(),
            patience: Timer::default(),
            second_scroll: Timer::default(),
        };
        // A router that finds its page's code gone after a deploy loads the page in full.
        landing.site.listen(&window(), &["pagehide"], move |_| {
            if matches!(landing.stage.get_value(), Stage::Travelling | Stage::Missing) {
                landing.hand_over();
            }
        });
        landing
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
        self.patience.cancel();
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

    /// Calls `action` if this landing's router has had its time, and only the server's copy of the page has the passage.
    pub fn if_page_is_stale(self, action: impl FnOnce() + 'static) {
        let check = async move {
            if self.is_page_stale().await {
                action();
            }
        };
        self.patience.restart(ROUTER_PATIENCE, || spawn_local(check));
    }

    /// Whether the server's copy of this page has what the one on screen lacks, as in a tab that a deploy has left behind.
    async fn is_page_stale(self) -> bool {
        let Some(destination) = self.here().map(|(destination, _)| destination).filter(|_| self.is_incomplete()) else {
            return false;
        };
        let mut served = PageText::default();
        let text = JsFuture::from(self.site.bridge().served_text()).await;
        served.push(&text.ok().and_then(|text| text.as_string()).unwrap_or_default());
        let target = bytes_of(destination.target, &destination.passage);
        let found = locate(&served, &destination.passage, target.clone()).location;
        let is_still_wanted = self.here().is_some_and(|(now, _)| now == destination) && self.is_incomplete();
        is_still_wanted && found.is_some_and(|found| target.is_empty() || !found.sentence.is_empty())
    }

    /// Leaves the landing to the next page load, unless that has something else to do. Says whether it could.
    pub fn hand_over(self) -> bool {
        self.here().is_some_and(|(destination, _)| {
            let note = Note { landing: Some(destination), stays_closed: !self.layout.is_open(), ..Note::default() };
            handover::leave_if_none(note)
        })
    }

    /// The destination and its address, if that is the page's.
    fn here(self) -> Option<(Destination, Url)> {
        let destination = self.destination.get_value()?;
        let url = address::safe_url(&destination.url).filter(|url| self.site.bridge().is_here(url))?;
        Some((destination, url))
    }

    /// Whether the passage, or its sentence, has yet to be found.
    fn is_incomplete(self) -> bool {
        let has_target = self.destination.read_value().as_ref().is_some_and(|it| it.target.start < it.target.end);
        match &*self.stage.read_value() {
            Stage::Landed(found) => has_target && found.sentence.is_empty(),
            _ => true,
        }
    }

    fn plan_search(self) {
        if !self.is_search_planned.get_value() {
            self.is_search_planned.set_value(true);
            set_timeout(move || self.search(), BATCH);
        }
    }

    fn search(self) {
        self.is_search_planned.set_value(false);
        let stage = self.stage.get_value();
        let Some((Destination { passage, target, .. }, url)) = self.here() else {
            if matches!(stage, Stage::Landed(_)) {
                // The reader has moved on.
                self.clear();
            }
            return;
        };
        if let Stage::Landed(found) = &stage
            && found.is_intact()
            && !self.is_incomplete()
        {
            return self.keep_in_view(found);
        }
        let Found { ranges, tab_to_press } =
            passage::find(&self.site.content_selector(), &passage, bytes_of(target, &passage), &url);
        if let Some(tab) = tab_to_press
            && self.may_disturb_page()
        {
            dom::click(&tab);
            return self.plan_search();
        }
        match (ranges, stage) {
            (Some(found), Stage::Landed(known)) if known.is_intact() && found.sentence.is_empty() => {
                self.keep_in_view(&known)
            }
            (Some(found), stage) => {
                self.highlight(Some(&found));
                self.stage.set_value(Stage::Landed(found));
                self.timeout.cancel();
                if !matches!(stage, Stage::Landed(_)) || self.may_disturb_page() {
                    self.reveal();
                }
            }
            // A router may show the last page for a while, and that may have had the same words.
            (None, Stage::Travelling | Stage::Landed(_)) => self.miss(),
            (None, _) => {}
        }
    }

    fn miss(self) {
        self.highlight(None);
        if self.reveals_left.get_value() == 0 && matches!(self.stage.get_value(), Stage::Landed(_)) {
            // The reader has closed its tab.
            return;
        }
        self.stage.set_value(Stage::Missing);
        self.timeout.restart(SEARCH_TIMEOUT, move || {
            self.stage.set_value(Stage::Reported);
            if self.layout.is_open() && self.here().is_some() {
                self.notices.tell("passageNotFound", &[]);
            }
        });
    }

    fn keep_in_view(self, found: &PassageRanges) {
        if found.is_folded_away() && self.may_disturb_page() {
            self.reveal();
        }
    }

    /// Uses up one of the times that the page may be opened or scrolled.
    fn may_disturb_page(self) -> bool {
        let left = self.reveals_left.get_value().checked_sub(1);
        self.reveals_left.set_value(left.unwrap_or(0));
        left.is_some()
    }

    fn reveal(self) {
        self.scroll();
        self.second_scroll.restart(SETTLE, move || self.scroll());
    }

    fn scroll(self) {
        if let Stage::Landed(found) = self.stage.get_value() {
            reveal(&found.focus);
            self.layout.uncover(Some(&found.focus.get_bounding_client_rect()));
        }
    }

    fn highlight(self, found: Option<&PassageRanges>) {
        let bridge = self.site.bridge();
        bridge.highlight("askbook-passage", found.map(|found| found.passage.clone()).unwrap_or_default());
        bridge.highlight("askbook-sentence", found.map(|found| found.sentence.clone()).unwrap_or_default());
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
