//! Everything that the panel shows, as signals, and the actions that change it. Each submodule adds its own.

mod asking;
mod book;
mod chat;
mod citation;
mod frame;
mod history;
mod quotes;
mod resume;
mod settings;

use std::cell::{Cell, RefCell};
use std::pin::Pin;

use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{CustomEvent, Element, HtmlElement, ShadowRoot};

pub use chat::Entry;
pub use citation::Citation;
pub use frame::{Frame, Screen};
pub use quotes::Quote;
pub use settings::{PROVIDERS, Settings, Way};

use crate::api::Bridge;
use crate::{dom, js, page, text};

/// The handle that views and callbacks copy.
pub type App = &'static State;

/// A reactive value that no scope owns, so that a late callback can never find it disposed.
pub type Live<T> = ArcRwSignal<T>;

/// A message for the reader.
#[derive(Clone, Default)]
pub struct Notice {
    pub title: String,
    /// The library's account of cause and remedy, in English.
    pub detail: String,
    /// Whether the site has put the title in its own words.
    pub translated: bool,
    pub is_error: bool,
}

/// The state of one element.
pub struct State {
    pub bridge: Bridge,
    pub host: HtmlElement,
    pub root: ShadowRoot,
    english: JsValue,
    labels: RefCell<JsValue>,
    /// Changes when the site's labels or suggestions do, which draws the panel anew.
    pub wording: Live<String>,
    pub frame: frame::Frame,
    pub library: book::Library,
    pub chat: chat::Chat,
    pub history: history::History,
    pub settings: Live<Settings>,
    pub draft: Live<String>,
    pub quotes: Live<Vec<Quote>>,
    pub notice: Live<Option<Notice>>,
    /// What a screen reader is to say next.
    pub announcement: Live<String>,
    announcement_timer: Cell<i32>,
    /// The source that is open beneath the conversation.
    pub passage: Live<Option<Citation>>,
    /// The source whose badge is under the pointer or has the focus.
    pub preview: Live<Option<Citation>>,
    pub selection: page::selection::Watch,
    pub landing: page::landing::Watch,
    /// Removes the listeners on the page. It is there while the element is connected.
    connection: RefCell<Option<web_sys::AbortController>>,
}

impl State {
    /// The state of a closed, empty chat.
    pub fn new(bridge: Bridge) -> Self {
        Self {
            host: bridge.host(),
            root: bridge.root(),
            bridge,
            english: js_sys::JSON::parse(include_str!("../../labels.json")).unwrap_throw(),
            labels: RefCell::default(),
            wording: Live::default(),
            frame: frame::Frame::default(),
            library: book::Library::default(),
            chat: chat::Chat::default(),
            history: history::History::default(),
            settings: Live::new(Settings::load()),
            draft: Live::default(),
            quotes: Live::default(),
            notice: Live::default(),
            announcement: Live::default(),
            announcement_timer: Cell::default(),
            passage: Live::default(),
            preview: Live::default(),
            selection: page::selection::Watch::default(),
            landing: page::landing::Watch::default(),
            connection: RefCell::default(),
        }
    }

    /// Catches up with the element's attributes and properties, and with whether it is in a page.
    pub fn refresh(&'static self) {
        if !self.host.is_connected() {
            if let Some(connection) = self.connection.take() {
                connection.abort();
                self.close();
                self.close_book();
            }
            return;
        }
        self.labels.replace(self.bridge.labels());
        self.wording.set(js::to_json(&self.labels.borrow()) + &js::to_json(&js::get(&self.host, "suggestions")));
        self.follow_book();
        self.lay_out();
        if self.connection.borrow().is_none() {
            let connection = web_sys::AbortController::new().unwrap_throw();
            page::listen(self, &connection.signal());
            self.connection.replace(Some(connection));
            js::after(0, move || self.resume());
        }
    }

    /// A label, in the site's words or else in English. An unknown key gives an empty string.
    pub fn label(&self, key: &str) -> String {
        let own = js::string(&self.labels.borrow(), key);
        if own.is_empty() { js::string(&self.english, key) } else { own }
    }

    /// A label with its `{names}` filled in.
    pub fn fill(&self, key: &str, values: &[(&str, &str)]) -> String {
        text::fill(&self.label(key), values)
    }

    /// Puts an error or a `Problem` in words.
    pub fn explain(&self, error: &JsValue) -> Notice {
        let own_key = format!("error.{}", js::string(error, "code"));
        let key = if self.label(&own_key).is_empty() { "error" } else { &own_key };
        let title = self.label(key);
        let translated = title != js::string(&self.english, key);
        Notice { title, detail: js::string(error, "message"), translated, is_error: true }
    }

    /// Shows a message. An error speaks for itself, as an alert.
    pub fn tell(&'static self, title: String, is_error: bool) {
        if !is_error {
            self.announce(title.clone());
        }
        self.notice.set(Some(Notice { title, is_error, ..Notice::default() }));
    }

    /// Runs a task, and shows its error if it fails.
    pub fn spawn(&'static self, task: impl Future<Output = Result<(), JsValue>> + 'static) {
        self.spawn_erased(Box::pin(task));
    }

    fn spawn_erased(&'static self, task: Pin<Box<dyn Future<Output = Result<(), JsValue>>>>) {
        js::detach(js::promise(async move {
            _ = task.await.inspect_err(|error| self.report(error));
            Ok(JsValue::UNDEFINED)
        }));
    }

    /// Has a screen reader say something, once.
    pub fn announce(&'static self, message: String) {
        self.announcement.set(message);
        // Left in place, it would be met a second time by someone reading through the panel.
        js::cancel(self.announcement_timer.replace(js::after(3000, move || self.announcement.set(String::new()))));
    }

    /// Fires an event on the element, and says whether the page let it pass uncancelled.
    pub fn emit(&self, name: &str, detail: JsValue) -> bool {
        let cancelable = (name == "askbook:navigate").into();
        let flags =
            [("bubbles", true.into()), ("composed", true.into()), ("cancelable", cancelable), ("detail", detail)];
        CustomEvent::new_with_event_init_dict(name, js::object(&flags).unchecked_ref())
            .and_then(|event| self.host.dispatch_event(&event))
            .unwrap_or(true)
    }

    /// An element of the widget.
    pub fn find(&self, selector: &str) -> Option<Element> {
        dom::find(&self.root, selector)
    }

    /// Moves the focus to an element of the widget, once it has been drawn.
    pub fn focus(&'static self, selector: &str) {
        let selector = selector.to_owned();
        js::after(0, move || _ = self.find(&selector).inspect(dom::focus));
    }

    /// Copies text, and shows on `button` that it did.
    pub fn copy(&'static self, text: String, button: Element) {
        self.spawn(async move {
            // Pages without HTTPS have no clipboard at all.
            let clipboard = window().navigator().clipboard();
            if clipboard.is_undefined() || js::wait(clipboard.write_text(&text)).await.is_err() {
                self.tell(self.label("copyFailed"), true);
                return Ok(());
            }
            self.announce(self.label("copied"));
            dom::set_attribute(&button, "data-done", Some(&self.label("copied")));
            js::after(1500, move || dom::set_attribute(&button, "data-done", None));
            Ok(())
        });
    }
}
