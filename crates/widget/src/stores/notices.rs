//! What the widget tells the reader: the outcome of their last action, and words for a screen reader.

use std::time::Duration;

use askbook_protocol::Problem;
use leptos::prelude::*;

use super::labels::Labels;
use crate::browser::timer::Timer;

/// Left in place, an announcement would be met a second time by someone reading through the panel.
const ANNOUNCEMENT_LIFE: Duration = Duration::from_secs(3);

/// A message for the reader.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Notice {
    pub title: String,
    /// The library's account of cause and remedy, in English.
    pub detail: String,
    /// Whether the site has put the title in its own words.
    pub is_translated: bool,
    pub is_error: bool,
}

impl Notice {
    /// Puts a problem in words.
    pub fn explain(problem: &Problem, labels: Labels) -> Self {
        let own_key = format!("error.{}", problem.code);
        let key = if labels.get(&own_key).is_empty() { "error" } else { &own_key };
        Self {
            title: labels.get(key),
            detail: problem.message.clone(),
            is_translated: labels.is_translated(key),
            is_error: true,
        }
    }
}

/// The notice on show, and the announcement being made.
#[derive(Clone, Copy)]
pub struct Notices {
    labels: Labels,
    pub shown: RwSignal<Option<Notice>>,
    /// What a screen reader is to say next.
    pub announcement: RwSignal<String>,
    silence: Timer,
}

impl Notices {
    pub fn new() -> Self {
        Self {
            labels: expect_context(),
            shown: RwSignal::default(),
            announcement: RwSignal::default(),
            silence: Timer::default(),
        }
    }

    /// Shows a label, and announces it.
    pub fn tell(self, key: &str, values: &[(&str, &str)]) {
        let title = untrack(|| self.labels.fill(key, values));
        self.announce(title.clone());
        self.shown.set(Some(Notice { title, ..Notice::default() }));
    }

    /// Shows a label as an error, which speaks for itself as an alert.
    pub fn warn(self, key: &str, values: &[(&str, &str)]) {
        let title = untrack(|| self.labels.fill(key, values));
        self.shown.set(Some(Notice { title, is_error: true, ..Notice::default() }));
    }

    /// Says that the part of the widget which is fetched on first use did not arrive.
    pub fn warn_of_missing_code(self) {
        self.warn("partFailed", &[]);
    }

    /// Shows a problem that the library reported.
    pub fn explain(self, problem: &Problem) {
        self.shown.set(Some(untrack(|| Notice::explain(problem, self.labels))));
    }

    /// Removes the notice.
    pub fn clear(self) {
        self.shown.set(None);
    }

    /// Has a screen reader say something, once.
    pub fn announce(self, words: String) {
        self.announcement.set(words);
        self.silence.restart(ANNOUNCEMENT_LIFE, move || self.announcement.set(String::new()));
    }
}
