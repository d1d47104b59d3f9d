//! What the widget tells the reader: the outcome of their last action, and words for a screen reader.

use std::time::Duration;

use askbook_protocol::{Problem, code};
use js_sys::Reflect;
use leptos::prelude::*;

use super::labels::Labels;
use super::model::Model;
use super::site::Site;
use crate::answer::remedy::{self, Models};
use crate::browser::address;
use crate::browser::timer::Timer;
use crate::model_choice::Way;

/// Left in place, an announcement would be met a second time by someone reading through the panel.
const ANNOUNCEMENT_LIFE: Duration = Duration::from_secs(3);

/// A message for the reader.
#[derive(Clone, Default, PartialEq)]
pub struct Notice {
    pub title: String,
    /// What the reader's own server or provider said.
    pub reason: String,
    /// What the reader can do.
    pub remedy: String,
    /// The library's account of cause and remedy, in English.
    pub detail: String,
    /// Whether the detail is folded away, being for the site's author or in another language than the title.
    pub folds_detail: bool,
    pub offers_settings: bool,
    pub is_error: bool,
}

/// The notice on show, and the announcement being made.
#[derive(Clone, Copy)]
pub struct Notices {
    site: Site,
    labels: Labels,
    model: Model,
    pub shown: RwSignal<Option<Notice>>,
    /// What a screen reader is to say next.
    pub announcement: RwSignal<String>,
    silence: Timer,
}

impl Notices {
    pub fn new() -> Self {
        Self {
            site: expect_context(),
            labels: expect_context(),
            model: expect_context(),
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

    /// Shows why the library did not do what the reader asked.
    pub fn explain(self, problem: &Problem) {
        // The site's options were checked as the book opened, so what is refused now is what the reader entered.
        let code = if problem.code == code::INVALID_OPTION { "invalid_input" } else { &problem.code };
        self.shown.set(Some(untrack(|| self.word(&Problem::new(code, &problem.message), None))));
    }

    /// Puts a problem in words for the reader. `retry_at` is when it will end.
    pub fn word(self, problem: &Problem, retry_at: Option<u64>) -> Notice {
        let way = untrack(|| self.way_of(problem));
        let own_key = remedy::title(&problem.code, way);
        let key = if self.labels.get(&own_key).is_empty() { "error" } else { &own_key };
        let wait = retry_at.and_then(|time| self.site.bridge().format_wait(time as f64));
        let reason = remedy::reason(problem).filter(|_| way != Way::Site);
        let remedy = remedy::remedy(&problem.code, way, wait.is_some());
        let values = [("origin", &*address::origin()), ("wait", &*wait.unwrap_or_default())];
        Notice {
            title: self.labels.get(key),
            reason: reason.unwrap_or_default().into(),
            remedy: self.labels.fill(remedy.map_or("", |it| it.label), &values),
            detail: problem.message.clone(),
            folds_detail: remedy.is_some() || self.labels.is_translated(key),
            offers_settings: remedy.is_some_and(|it| it.is_in_settings),
            is_error: true,
        }
    }

    fn way_of(self, problem: &Problem) -> Way {
        let (choice, site_llm) = (self.model.choice.get(), self.site.bridge().site_llm());
        let resolved = |endpoint: Option<String>| endpoint.and_then(|it| address::safe_link(&it)).unwrap_or_default();
        let chosen = resolved(choice.endpoint().map(|server| server.endpoint));
        let site = resolved(Reflect::get(&site_llm, &"endpoint".into()).ok().and_then(|it| it.as_string()));
        Models { way: choice.way, chosen: &chosen, site: &site, is_site_function: site_llm.is_function() }
            .way_of(problem)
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
