//! The panel of the `<ask-book>` element. It knows Askbook only through its public JavaScript API.
//!
//! `text` is pure logic, `state` holds the signals and every action on them, `ui` draws them with Leptos,
//! and `page` reads and marks the host page. The loader, `www/src/widget.ts`, drives it all through [`Panel`].

mod api;
mod dom;
mod js;
mod page;
mod state;
mod storage;
mod text;
mod ui;

use leptos::prelude::*;
use wasm_bindgen::prelude::*;

use state::{App, Quote, State};

const PANEL_STYLES: &str = concat!(
    include_str!("../styles/frame.css"),
    include_str!("../styles/controls.css"),
    include_str!("../styles/chat.css"),
    include_str!("../styles/prose.css"),
    include_str!("../styles/sources.css"),
    include_str!("../styles/screens.css"),
);

/// One element's chat.
#[wasm_bindgen]
pub struct Panel(App);

#[wasm_bindgen]
impl Panel {
    /// Draws the panel, closed, into the element's shadow root.
    #[wasm_bindgen(constructor)]
    pub fn new(bridge: api::Bridge) -> Self {
        bridge.add_styles(PANEL_STYLES, include_str!("../styles/page.css"));
        // The state is never freed: an element that leaves the page may come back, and answers may be under way.
        let app: App = Box::leak(Box::new(State::new(bridge)));
        let container = dom::create("div");
        _ = app.root.append_child(&container);
        mount_to(container.unchecked_into(), move || ui::widget(app).view()).forget();
        Self(app)
    }

    /// Catches up with the element: its attributes and properties, and whether it is in a page.
    pub fn refresh(&self) {
        self.0.refresh();
    }

    /// Opens the chat.
    pub fn open(&self) {
        self.0.open(None);
    }

    /// Closes the chat.
    pub fn close(&self) {
        self.0.close();
    }

    /// Asks about the selection or the focused code block if there is one, and else opens or closes the chat.
    pub fn shortcut(&self) {
        let app = self.0;
        if app.has_focus() {
            app.close();
        } else if let Some(range) = page::selection::current(app) {
            page::selection::ask_about(app, &range);
        } else if let Some(code) = document().active_element().and_then(|focused| dom::closest(&focused, "pre")) {
            self.ask_about_code(&code);
        } else {
            app.open(None);
        }
    }

    /// Attaches a code block of the page to the next question.
    #[wasm_bindgen(js_name = askAboutCode)]
    pub fn ask_about_code(&self, code: &web_sys::Element) {
        if let Ok(range) = document().create_range() {
            _ = range.select_node_contents(code);
            page::selection::ask_about(self.0, &range);
        }
    }

    /// Opens the chat and asks. It resolves to the turn.
    pub fn ask(&self, question: String, selected_text: Option<String>) -> js_sys::Promise {
        self.0.open(None);
        self.0.ask(question, selected_text.into_iter().map(|text| Quote { text, ..Quote::default() }).collect())
    }
}
