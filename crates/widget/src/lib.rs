//! The panel of the `<ask-book>` element. It knows Askbook only through its public JavaScript API.
//!
//! Each layer uses only those below it:
//!
//! | Layer | Holds |
//! | --- | --- |
//! | `ui` | Leptos components |
//! | `stores` | Signals, and the actions on them |
//! | `api`, `page` | Askbook's JavaScript API, and the page around the widget |
//! | `browser` | Conveniences over the DOM, timers and storage |
//! | `answer`, `model_choice`, `quote`, `results`, `text` | Pure logic, tested natively |
//!
//! The loader, `www/src/widget.ts`, drives it all through [`Panel`].

mod answer;
mod api;
mod app;
mod browser;
mod model_choice;
mod page;
mod quote;
mod results;
mod stores;
mod text;
mod ui;

use std::any::Any;
use std::cell::OnceCell;
use std::rc::Rc;

use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::prelude::*;
use web_sys::{HtmlDialogElement, HtmlInputElement};

use api::bridge::Bridge;
use app::App;
use quote::Quote;
use ui::search_box::show_search;
use ui::widget::Widget;

const PANEL_STYLES: &str = concat!(
    include_str!("../styles/frame.css"),
    include_str!("../styles/controls.css"),
    include_str!("../styles/chat.css"),
    include_str!("../styles/prose.css"),
    include_str!("../styles/sources.css"),
);
const PAGE_STYLES: &str = include_str!("../styles/page.css");

/// One element's chat. It lasts as long as the element, which may leave the page and come back.
#[wasm_bindgen]
pub struct Panel {
    app: App,
    /// Dropping it would remove the view, and then dispose of the stores.
    _view: Box<dyn Any>,
}

#[wasm_bindgen]
impl Panel {
    /// Draws the panel, closed, into the element's shadow root.
    #[wasm_bindgen(constructor)]
    pub fn new(bridge: Bridge) -> Self {
        bridge.add_styles(PANEL_STYLES);
        bridge.add_page_styles(PAGE_STYLES);
        let container = document().create_element("div").expect_throw("`div` is a valid name");
        _ = bridge.root().append_child(&container);
        // The stores start effects, which only work once mounting has begun.
        let made = Rc::new(OnceCell::new());
        let app = made.clone();
        let view = mount_to(container.unchecked_into(), move || {
            app.get_or_init(|| App::new(bridge));
            Widget()
        });
        Self { app: *made.get().expect_throw("mounting is done at once"), _view: Box::new(view) }
    }

    /// Catches up with the element: its attributes and properties, and whether it is in a page.
    pub fn refresh(&self) {
        self.app.refresh();
    }

    /// Opens the chat.
    pub fn open(&self) {
        self.app.dialog.open();
    }

    /// Closes the chat.
    pub fn close(&self) {
        self.app.dialog.close();
    }

    /// Asks about the selection or the focused code block if there is one, and else opens or closes the chat.
    pub fn shortcut(&self) {
        self.app.dialog.on_shortcut();
    }

    /// Attaches a code block of the page to the next question.
    #[wasm_bindgen(js_name = askAboutCode)]
    pub fn ask_about_code(&self, code: &web_sys::Element) {
        self.app.dialog.open_about_code(code);
    }

    /// Lists results for `field` in `dialog`, which has just opened.
    pub fn search(&self, dialog: HtmlDialogElement, field: HtmlInputElement) {
        let app = self.app;
        spawn_local(async move {
            if show_search(app.owner.get_value(), dialog.clone(), field).await.is_err() {
                dialog.close();
                app.admit_missing_code();
            }
        });
    }

    /// Opens the chat and asks. It resolves to the turn.
    pub fn ask(&self, question: String, selected_text: Option<String>) -> js_sys::Promise {
        self.app.dialog.open();
        let quote = selected_text.map(|text| Quote { text, ..Quote::default() });
        self.app.answering.ask(question, Vec::from_iter(quote))
    }
}
